"""Organisations: by legal form, by the NER, by their place in a resume, and then by their bare names."""
