"""The method that tags a user's text when none is named."""

from collections.abc import Callable, Mapping, Sequence
from functools import cache

from wsdbatch.common.progress import notice
from wsdbatch.inventories.base import Feature, Inventory
from wsdbatch.inventories.language_codes import ENGLISH
from wsdbatch.methods.parameters import expand, parameters_of
from wsdbatch.methods.tagger.method import Tagger

_notice_once = cache(notice)
Grid = Mapping[str, Sequence[str]]


def method_to_use(
    method: str | None, grid: Grid, inventory: Inventory, is_trained: Callable[[str], bool]
) -> tuple[str, Grid]:
    """The tagger once it is trained, and until then `lesk`, with frequencies if there are any."""
    could_be_tagger = grid.keys() <= parameters_of(Tagger).keys() and "backoff" not in grid
    could_be_tagger &= Feature.LINKS in inventory.features and grid.get("prior") not in (
        ["none"],
        ["wordnet"],
    )
    if method is None and could_be_tagger and not Tagger.missing():
        values, *_ = expand(Tagger, grid)
        name = Tagger.for_inventory(inventory, values).offline().trained
        if is_trained(name) or grid:
            return "tagger", {**grid, "trained": [name]} if is_trained(name) else grid
    if method:
        return method.lower(), grid
    if could_be_tagger:
        command = (
            "make neural"
            if inventory.language == ENGLISH
            else "wsdbatch submit semeval2015-it tagger"
        )
        _notice_once(f"Using lesk. The tagger is far more accurate, and `{command}` trains it once")
    has_prior = {Feature.FREQUENCIES, Feature.SENSE_ORDER} <= inventory.features
    return "lesk", {"prior": ["wordnet" if has_prior else "none"], **grid}
