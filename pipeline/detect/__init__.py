"""Find personal data in a document. A pure function of the document and the policy."""
