"""Refuses what Transformers loads without complaint, but would give meaningless vectors."""

from collections.abc import Collection, Mapping
from typing import Any

from wsdbatch.errors import WsdError

MAX_SPARE_EMBEDDINGS = 1024  # some models round their vocabulary's size up, for speed
COMMON_WORDS = "the water is in the house"


def check_weights(loading_report: Mapping[str, Any]) -> None:
    """Transformers fills in with random numbers, which would differ on each worker."""
    missing = _used_weights(loading_report["missing_keys"])
    if missing:
        raise WsdError(
            f"the model's files lack {len(missing)} of its weights, such as {missing[0]}"
        )
    misshapen = _used_weights([name for name, *_ in loading_report["mismatched_keys"]])
    if misshapen:
        raise WsdError(
            f"{len(misshapen)} weights do not have the shape that config.json gives them, "
            f"such as {misshapen[0]}"
        )


def _used_weights(names: Collection[str]) -> list[str]:
    """The pooler comes after the layers that vectors are taken from."""
    return sorted(name for name in names if "pooler" not in name.split("."))


def check_tokenizer(tokenizer: Any, embedding_count: int) -> None:
    """Without its files, a tokenizer loads all the same, and knows only its special tokens."""
    special_ids = set(tokenizer.all_special_ids)
    ids = tokenizer(COMMON_WORDS, add_special_tokens=False)["input_ids"]
    if special_ids.issuperset(ids):
        raise WsdError("the tokenizer knows no common words; its vocabulary is missing or empty")
    # A special token without an embedding does no harm, as text is never read as one.
    token_count = max(set(tokenizer.get_vocab().values()) - special_ids) + 1
    if token_count > embedding_count or embedding_count - len(tokenizer) > MAX_SPARE_EMBEDDINGS:
        raise WsdError(
            f"the tokenizer does not fit the model: it has {len(tokenizer):,} tokens, "
            f"and the model {embedding_count:,}"
        )
