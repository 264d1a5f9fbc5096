"""Turn a table and the import options into predictions, or refuse with a question."""
