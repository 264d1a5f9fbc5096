"""The background jobs, and the workers that run them."""
