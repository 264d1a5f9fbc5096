"""What workers compute. An analysis reads and returns a result, and an action saves it."""
