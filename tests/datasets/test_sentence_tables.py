"""Labelled sentences from a spreadsheet."""

import pytest

from wsdbatch.catalogue.inventories import keep_lexicon
from wsdbatch.datasets.labels import OWN_TEXT
from wsdbatch.datasets.reading import read_dataset
from wsdbatch.errors import FileFormatError
from wsdbatch.inventories.reading import read_inventory

DICTIONARY = "headword,sense,definition,pos\nvape,1 a,a device,n\nvape,2,to inhale,v\n"


@pytest.fixture
def dictionary(lexicon, write):
    return keep_lexicon(
        "mine", read_inventory([write("d", DICTIONARY)], lexicon.inventory), lexicon
    )


@pytest.mark.parametrize(
    ("text", "word", "lemma", "written"),
    [
        ("Mice ate it. A mouse ran.", "mouse", "mouse", "mouse"),
        ("It rained. The Mice ran.", "mouse", "mouse", "Mice"),
        ("The banks were shut", "Banks", "bank", "banks"),
        ("He was vaping", "vape", "vape", "vaping"),
        ("She vlogged daily", "vlog", "vlog", "vlogged"),
        ("Two hot dogs and a bank account", "hot dog", "hot_dog", "hot dogs"),
        ("Two hot dogs and a bank account", "bank", "bank", "bank"),
        ("She turned it off", "turn off", "turn_off", "turned"),
    ],
)
def test_the_word_is_found_in_any_form(lexicon, write, text, word, lemma, written):
    dataset = read_dataset([write("t.csv", f"text,word,sense\n{text},{word},my sense\n")], lexicon)
    (target,), (place,) = dataset.targets, dataset.offsets.values()
    assert (target.word.lemma, target.gold) == (lemma, ("my sense",))
    assert text[place.start : place.stop] == written
    assert dataset.sentences[target.sentence].tokens[target.position].text == written


def test_the_header_tells_the_separator_whatever_the_text_has(lexicon, write):
    rows = (
        "Sense;ID;Word;Start;Sentence\nRiver;a;bank;10.0;A bank, a bank\nriver;b;bank;;So, a bank"
    )
    dataset = read_dataset([write("t.txt", rows)], lexicon)
    assert [(one.id, one.gold) for one in dataset.targets] == [("a", ("River",)), ("b", ("River",))]
    assert dataset.offsets["a"].start == 10


def test_with_no_senses_it_is_text_to_tag(lexicon, write):
    for rows in "text,word\nA bank,bank", "text,word,sense\nA bank,bank,":
        assert read_dataset([write("t.csv", rows)], lexicon).label_map.style == OWN_TEXT


def test_a_dictionarys_label_tells_the_part_of_speech(dictionary, write):
    rows = "text,word,sense\nThe vape,vape,2\nThey vape,vape,1  A"
    targets = read_dataset([write("t.csv", rows)], dictionary).targets
    assert [(one.word.pos, one.gold) for one in targets] == [("v", ("2",)), ("n", ("1 a",))]


def test_a_label_may_be_any_name_of_a_wordnet_sense(lexicon, write):
    rows = "".join(f"A bank,bank,{name}\n" for name in ["bank.n.02", "08420278-n", "i81364"])
    targets = read_dataset([write("t.csv", f"text,word,sense\n{rows}")], lexicon).targets
    assert {target.gold for target in targets} == {("bank%1:14:00::",)}


@pytest.mark.parametrize(
    ("row", "problem"),
    [
        ("He smokes,vape,2,", "the word 'vape' is not in its sentence"),
        ("The vapour rose,vape,2,", "not in its sentence"),
        ("They vape,vape,3,", "'3' is no sense of vape in mine, which has '1 a', '2'"),
        ("They bank,bank,2,", "no such headword"),
        ("They vape,vape,2,6", "starts at 5, not at 6"),
        ("They vape,vape,,", "no gold sense"),
        (",vape,2,", "no text"),
    ],
)
def test_a_bad_row_is_named(dictionary, write, row, problem):
    with pytest.raises(FileFormatError, match=f"t.csv, line 3: .*{problem}"):
        read_dataset([write("t.csv", f"text,word,sense,start\nWe vape,vape,2,\n{row}")], dictionary)
