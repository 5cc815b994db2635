"""The groups of instances that a significance test can take to be independent."""

from enum import StrEnum


class Grouping(StrEnum):
    INSTANCE = "instance"
    SENTENCE = "sentence"  # in a lexical sample, a context has one sentence with a target
    DOCUMENT = "document"
    WORD = "word"


SUPERSENSE = "supersense"  # a grain, and a split by the class of the gold sense
