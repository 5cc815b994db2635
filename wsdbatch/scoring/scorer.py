"""The SENSEVAL scoring rules."""

from collections.abc import Collection


def credit(answer: str | None, gold: Collection[str]) -> float:
    """Several gold senses are alternatives: any one of them is right."""
    return float(answer in gold)
