"""The processes that run the steps, on this machine or on Dask, and their one protocol."""
