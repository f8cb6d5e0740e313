"""From words at their places on a page to paragraphs and tables in reading order."""
