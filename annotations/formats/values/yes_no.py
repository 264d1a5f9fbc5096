"""The ways that people write yes and no in a cell."""

YES = ["1", "1.0", "x", "✓", "✔", "☑", "✅", "y", "yes", "true", "t", "correct", "pass"]
NO = ["0", "0.0", "n", "no", "false", "f", "-", "✗", "☐", "incorrect", "wrong", "fail"]


def yes_or_no(text: str) -> bool | None:
    """Return None for an empty cell, and raise ValueError for any other unknown word."""
    word = text.strip().lower().rstrip("\ufe0f")
    if word and word not in YES and word not in NO:
        raise ValueError(text)
    return word in YES if word else None
