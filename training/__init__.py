"""The model's data, generator and training. Not part of the package; see docs/model.md."""

import pipeline.model  # noqa: F401  It switches onnxruntime's telemetry off, before anything here loads that.
