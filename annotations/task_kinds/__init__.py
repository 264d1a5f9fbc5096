"""What a label, a prediction and an error are, for each kind of task."""
