"""The trained model: it reads a document with none of the rules, and says what each word is. See docs/model.md."""
