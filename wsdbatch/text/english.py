"""English: WordNet's morphology, NLTK's tagger, and two lists of stop words."""

import json
from collections.abc import Callable, Sequence
from functools import cached_property, lru_cache
from pathlib import Path

from wsdbatch.inventories.base import Inventory
from wsdbatch.text.language import Language
from wsdbatch.text.morphology import Morphology


class English(Language):
    """`folder` has the stop lists and the tagger's weights."""

    def __init__(self, inventory: Inventory, folder: Path) -> None:
        self._inventory = inventory
        self._folder = folder

    @cached_property
    def gloss_stop_words(self) -> frozenset[str]:
        """The stop list of WordNet::Similarity."""
        return self._word_list("stoplist.txt")

    @cached_property
    def stop_words(self) -> frozenset[str]:
        """That list and NLTK's English one together."""
        # NLTK's releases differ in the contractions that they list; the parts are in all of them.
        plain = {word for word in self._word_list("english") if "'" not in word}
        return self.gloss_stop_words | plain

    def lemmas(self, form: str, pos: str) -> list[str]:
        return self._morphology.lemmas(form, pos)

    def lemma(self, form: str, pos: str = "") -> str:
        return self._morphology.lemma(form, pos)

    def tags(self, forms: Sequence[str]) -> Sequence[str]:
        return self._tagger(tuple(form or "-" for form in forms))

    @cached_property
    def _morphology(self) -> Morphology:
        return Morphology(self._inventory)

    @cached_property
    def _tagger(self) -> Callable[[tuple[str, ...]], list[str]]:
        from nltk.tag import PerceptronTagger  # slow to import

        weights = json.loads((self._folder / "tagger.json").read_bytes())
        tagger = PerceptronTagger.decode_json_obj(weights)
        # Cross-validation and sweeps tag the same words again and again.
        return lru_cache(maxsize=2**15)(lambda forms: [tag for _, tag in tagger.tag(list(forms))])

    def _word_list(self, name: str) -> frozenset[str]:
        return frozenset((self._folder / name).read_text("utf-8").split())
