"""Small pieces of English for messages."""


def counted(count: int, noun: str) -> str:
    """`1 line`, or `1,200 lines`."""
    return f"{count:,} {noun}{'' if count == 1 else 's'}"
