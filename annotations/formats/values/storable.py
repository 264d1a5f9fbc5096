def storable(text: str) -> str:
    """Replace NUL and lone surrogates, which PostgreSQL cannot store."""
    return text.encode(errors="replace").decode().replace("\0", "\ufffd")
