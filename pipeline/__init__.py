"""Pseudonymise Russian documents, and restore the names in a model's answer."""
