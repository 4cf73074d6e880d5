"""Small pieces of English that messages share."""


def counted(count: int, noun: str, plural: str | None = None) -> str:
    """As in 1 photo, or 1,200 photos."""
    return f"{count:,} {noun if count == 1 else plural or noun + 's'}"
