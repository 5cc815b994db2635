"""wsdbatch in a spaCy pipeline: `nlp.add_pipe("wsdbatch")`."""

from typing import Any

from spacy.language import Language
from spacy.tokens import Doc, Token

from wsdbatch.analysis.disambiguation import text_tagger

ATTRIBUTES = "sense", "synset", "supersense", "confidence"


@Language.factory("wsdbatch", default_config={"method": None, "inventory": None, "params": {}})
class SenseTagger:
    """Gives each token `._.sense`, `._.synset`, `._.supersense` and `._.confidence`."""

    def __init__(
        self,
        nlp: Language,
        name: str,
        method: str | None,
        inventory: str | None,
        params: dict[str, Any],
    ) -> None:
        for attribute in ATTRIBUTES:
            Token.set_extension(attribute, default=None, force=True)
        grid = {parameter: [str(value)] for parameter, value in params.items()}
        self._tag = text_tagger(method, grid, inventory, None if inventory else nlp.lang)

    def __call__(self, doc: Doc) -> Doc:
        """The two cut text differently, so a sense goes to the token in which its word starts."""
        for word in self._tag(doc.text):
            if word.sense and (
                span := doc.char_span(word.start, word.end, alignment_mode="expand")
            ):
                for attribute in ATTRIBUTES:
                    span[0]._.set(attribute, getattr(word, attribute))
        return doc
