"""Readers: bytes in, one `Document` out. They know nothing of personal data."""
