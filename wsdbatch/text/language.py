"""What the package needs to know about a language."""

from abc import ABC, abstractmethod
from collections.abc import Sequence


class Language(ABC):
    """It finds lemmas in one inventory, which it is given when it is made."""

    @property
    @abstractmethod
    def stop_words(self) -> frozenset[str]: ...

    @property
    def gloss_stop_words(self) -> frozenset[str]:
        """Those that the measure `lesk` leaves out of glosses."""
        return self.stop_words

    @abstractmethod
    def lemmas(self, form: str, pos: str) -> list[str]:
        """Every lemma of the inventory that a word or phrase may be a form of, itself first."""

    @abstractmethod
    def lemma(self, form: str, pos: str = "") -> str:
        """The likeliest lemma of a form, or the form itself where the inventory has none."""

    @abstractmethod
    def tags(self, forms: Sequence[str]) -> Sequence[str]:
        """The Penn Treebank tag of each word of a sentence."""

    def content_lemma(self, form: str) -> str | None:
        """The lemma of a word of untagged text, in lower case; None for a stop word."""
        lemma = self.lemma(form)
        is_content = len(form) > 1 and form not in self.stop_words and lemma not in self.stop_words
        return lemma if is_content else None
