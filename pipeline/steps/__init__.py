"""The way of a file. Start at `driver`."""
