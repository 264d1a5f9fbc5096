"""Results as sentences, formatted numbers and charts."""
