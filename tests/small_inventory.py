"""An inventory that fits in one's head, and a language to go with it.

Methods that pass their tests on these know nothing of WordNet or of English.

    thing ─┬─ land ─┬─ bank (of a river)
           │        └─ shore
           ├─ company ── bank, lender
           └─ river; money; loan
"""

from wsdbatch.inventories.base import Feature, Inventory, Pointer, Sense, Synset
from wsdbatch.inventories.words import Word
from wsdbatch.text.language import Language
from wsdbatch.text.lexicon import Lexicon

RIVER, MONEY = "bank/river", "bank/money"
# Each synset's name, hypernym, lemmas with their frequencies, and gloss. A word's senses are
# numbered in this order, so the river's bank is the first.
NOUNS = [
    ("thing", None, {"thing": 1}, "anything"),
    ("land", "thing", {"land": 1}, "dry ground"),
    ("company", "thing", {"company": 1}, "people in trade"),
    ("river", "land", {"bank": 3}, 'ground beside water; "a muddy bank"'),
    ("money", "company", {"bank": 2, "lender": 1}, "it keeps cash and gives credit"),
    ("shore", "land", {"shore": 1}, "ground beside the sea"),
    ("stream", "thing", {"river": 1}, "flowing water"),
    ("cash", "thing", {"money": 1}, "cash or coins"),
    ("credit", "thing", {"loan": 1}, "cash on credit"),
]


class SmallInventory(Inventory):
    def __init__(self, features=Feature):
        super().__init__("small", "xx", features)
        ids = {name: number for number, (name, *_) in enumerate(NOUNS)}
        self._synsets, self._senses = [], []
        for name, hypernym, lemmas, gloss in NOUNS:
            pointers = [Pointer("hypernym", ids[hypernym])] if hypernym else []
            pointers += [Pointer("hyponym", ids[row[0]]) for row in NOUNS if row[1] == name]
            self._synsets.append(Synset(ids[name], "n", tuple(lemmas), tuple(pointers), gloss))
            for lemma, frequency in lemmas.items():
                word = Word(lemma, "n")
                number = len(self.senses(word)) + 1
                self._senses.append(Sense(f"{lemma}/{name}", word, ids[name], number, frequency))

    def senses(self, word):
        of_lemma = [sense for sense in self._senses if sense.word.lemma == word.lemma]
        return of_lemma if word.pos in ("", "n") else []

    def sense(self, label):
        return next((sense for sense in self._senses if sense.key == label), None)

    def synset(self, synset):
        return self._synsets[synset]

    def all_senses(self):
        return iter(self._senses)

    def all_synsets(self):
        return iter(self._synsets)


class SmallLanguage(Language):
    """It has no inflection, and every word that is no stop word is a noun."""

    stop_words = frozenset(["a", "and", "in", "it", "my", "of", "on", "or", "the"])

    def __init__(self, inventory, _folder=None):
        self._inventory = inventory

    def lemmas(self, form, pos):
        return [form.lower()] if self._inventory.polysemy(form.lower(), pos) else []

    def lemma(self, form, pos=""):
        return form.lower()

    def tags(self, forms):
        return ["DT" if form in self.stop_words else "NN" for form in forms]


def small_lexicon(folder, features=Feature):
    inventory = SmallInventory(features)
    return Lexicon(inventory, SmallLanguage(inventory), folder)
