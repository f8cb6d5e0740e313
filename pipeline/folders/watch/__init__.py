"""The daemon: the batch, for files as they arrive."""
