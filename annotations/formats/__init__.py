"""File formats: reading files into tables, parsing their cells, and writing exports."""
