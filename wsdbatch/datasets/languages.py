"""Keeps text in another language out of a data set, where it would get meaningless senses."""

from pathlib import Path

from wsdbatch.common.progress import notice
from wsdbatch.common.wording import counted
from wsdbatch.datasets.dataset import Dataset
from wsdbatch.text.identification import is_foreign, refuse
from wsdbatch.text.lexicon import Lexicon

SENTENCES_JUDGED = 200


class LanguageCheck:
    """With `is_on` false, it takes the user's word for the language."""

    def __init__(self, lexicon: Lexicon, is_on: bool) -> None:
        self._lexicon, self._is_on = lexicon, is_on
        self._foreign: list[str] = []  # the names of documents
        self._documents = self._characters = 0  # by how many the foreign ones are ahead

    def admits(self, name: str, text: str) -> bool:
        is_left_out = self._is_on and is_foreign(text, self._lexicon)
        if is_left_out:
            self._foreign.append(name)
        self._documents += 1 if is_left_out else -1
        self._characters += len(text) if is_left_out else -len(text)
        return not is_left_out

    def finish_documents(self) -> None:
        """A few foreign documents are passed over. If most are foreign, that is a mistake."""
        if not self._foreign:
            return
        if self._documents > 0 and self._characters > 0:
            refuse(self._foreign[0], self._lexicon)
        notice(
            f"Passed over {counted(len(self._foreign), 'document')} in another language, the first "
            f"being {self._foreign[0]}; --language {self._lexicon.inventory.language} keeps them"
        )

    def check_whole(self, dataset: Dataset, path: Path) -> None:
        """For a data set whose targets are given, so that none of them may be left out."""
        sample = dataset.sentences[:: len(dataset.sentences) // SENTENCES_JUDGED + 1]
        text = " ".join(token.text for sentence in sample for token in sentence.tokens)
        if self._is_on and is_foreign(text.replace('"', ""), self._lexicon):
            refuse(str(path), self._lexicon)
