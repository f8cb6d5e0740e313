"""`pii-mask serve`: an HTTP API and a page on 127.0.0.1. It needs the `server` extra."""
