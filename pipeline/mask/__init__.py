"""Give labels, replace values with them, render the result, and restore the values."""
