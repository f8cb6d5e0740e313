"""People: which words are names, and which mentions are one person."""
