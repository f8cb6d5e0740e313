"""Policies and word lists, and their loader."""
