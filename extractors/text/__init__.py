"""Readers of the formats that are text: each takes the decoded file."""
