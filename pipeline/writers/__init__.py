"""The masked document as a file: Markdown, or the source's own format."""
