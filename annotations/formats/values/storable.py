def storable(text: str) -> str:
    """PostgreSQL holds neither NUL nor half a surrogate pair, so no database is given them."""
    return text.encode(errors="replace").decode().replace("\0", "\ufffd")
