"""The trained model: it reads a document with none of the rules, and says what each word is. See docs/model.md."""

import os

# Unless this is set before it loads, onnxruntime keeps a device's id and reports to its maker. Its own switch comes too
# late for that.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"
