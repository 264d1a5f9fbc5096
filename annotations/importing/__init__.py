"""A table and the import options in, predictions or a question out."""
