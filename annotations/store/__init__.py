"""Prediction tables and media, in Django's default storage. A saved file never changes."""
