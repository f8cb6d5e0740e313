"""The model's data, generator and training. Not part of the package; see docs/model.md."""
