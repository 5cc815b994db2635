from collections import Counter
from math import log

import pytest
from support import CONLLU

from wsdbatch.errors import FileFormatError
from wsdbatch.inventories.words import Word
from wsdbatch.spaces.vectors import read_vectors
from wsdbatch.text.conllu import read_conllu
from wsdbatch.thesauri.dependencies import lin_thesaurus, triples
from wsdbatch.thesauri.reading import read_thesaurus

LIN = '(car (desc 3.5) (sims\n"Motor Car"\t0.25\nbus\t0.5\n))\n'


def read(path):
    return {entry.word: list(entry.weighted()) for entry in read_thesaurus([path])}


@pytest.mark.parametrize(
    "content",
    [
        LIN,
        "car\tmotor car\t0.25\ncar\tbus\t0.5\n",
        "Score,Note,Word,Neighbor\n0.25,,car,motor car\n0.5,checked,car,bus",
        "source,target,weight\ncar,motor car,0.25\ncar,bus,0.5",
        "car motor_car 0.25\ncar bus 5e-1\ncar bus 0.1",
        '\ufeffMy list;;\r\nword;neighbour;weight\r\n;;\r\nCar;"Motor Car";0,25\r\ncar;bus;0,5\r\n',
    ],
)
def test_weighted_formats(write, content):
    assert read(write("t.txt", content)) == {("car", ""): [("bus", 0.5), ("motor_car", 0.25)]}


def test_lins_file_names_give_the_part_of_speech(write):
    assert set(read(write("simA.lsp", LIN))) == {("car", "a"), ("car", "r")}


def test_a_moby_line_belongs_to_its_first_word(write):
    moby = write("m.txt", "My thesaurus\r\nairship,car\r\ncar,auto,,car,motor car,\r\nCar,tram\r\n")
    assert read(moby) == {
        ("airship", ""): [("car", 1)],
        ("car", ""): [("auto", 1), ("motor_car", 1), ("tram", 1)],
    }


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "no line has"),
        (LIN[:-4], "ends inside"),
        (LIN.replace("0.5", "high"), "line 3"),
        ("car,bus,0.5\ncar,van\n", "line 2"),
        ("car\tauto\t0.5x\ndog\tcat\tNA\nbank\tshore\t0.4", "line 1"),
        ("word,weight\ncar,0.5", "line 1: .*no neighbour"),
        ("0.5,bus,car\n0.25,van,car", "line 1"),
        ("car,bus,90%", "line 1"),
        ("car,bus,-1\n", "line 1"),
        ('car,bus,"1,200"\ncar,van,3', "line 1: the weight '1,200' could be 1200 or 1.200"),
        ("word,neighbour,count\ncar,bus,1,200", "line 2: it has more than 3 cells"),
        ("word,neighbour,distance\ncar,bus,0.5", "line 1: .*'distance'"),
        ("headword,sense,definition\nbank,1,river edge", "line 1: it is a dictionary"),
        ("word\tdefinition\nbank\tshore", "line 1: it is a dictionary"),
        ("bank: a financial institution\ndog: an animal that barks", "dictionary"),
        ("bank\t1\tsloping land, especially beside a body of water", "dictionary"),
        ("wort,art,nachbar\nrun,n,trip\nrun,v,jog", "line 1: 'art' is no noun"),
        ("car\tbus\t\ncar\tvan\t0.5", "line 1"),
        ("bank - a financial institution\ndog - a pet that barks, often", "dictionary"),
        ("t0,bank%1:14:00::", "line 1: it has sense keys"),
        ("car,van,high\ncar,bus,0.5\n", "line 1"),
    ],
)
def test_bad_thesauri(write, content, message):
    with pytest.raises(FileFormatError, match=message):
        read(write("t.txt", content))


@pytest.mark.parametrize(
    "content",
    [
        "car\tauto, bus",
        'word,synonyms\ncar,"auto, bus"',
        "car: auto, bus",
        "word,synonym1,synonym2\ncar,auto,bus",
        "```\ncar,auto,bus\n```",
    ],
)
def test_other_ways_to_list_words(write, content):
    assert read(write("m.txt", content)) == {("car", ""): [("auto", 1), ("bus", 1)]}


def test_a_column_for_the_part_of_speech(write):
    rows = "word,pos,neighbour,weight\nrun,noun,trip,2\nrun,v,jog,3"
    assert read(write("t.csv", rows)) == {("run", "n"): [("trip", 2)], ("run", "v"): [("jog", 3)]}


@pytest.mark.parametrize(
    "content",
    [
        "word,pos,neighbour\nrun,n,trip\nrun,v,jog\nrun,v,trot",
        "Neighbour;POS;Word;Note\ntrip;NOUN;run;\njog;VERB;run;sure\ntrot;VERB;run;",
        "word,pos,neighbour,rank\nrun,n,trip,1\nrun,v,trot,2\nrun,v,jog,1",
        "headword,POS,alike\nrun,n.,trip\nrun,v.,jog\nrun,v.,trot",
        "run,n,trip\nrun,v,jog,trot",
        "run\ttrip\tn\nrun\tjog\tv\nrun\ttrot\tv",
        "run n trip 1\nrun v jog 1\nrun v trot 1",
    ],
)
def test_a_part_of_speech_is_no_neighbour(write, content):
    expected = {("run", "n"): [("trip", 1)], ("run", "v"): [("jog", 1), ("trot", 1)]}
    assert read(write("t.csv", content)) == expected


@pytest.mark.parametrize(
    ("header", "written", "weights"),
    [
        ("count", ["1,200", "3"], [1200, 3]),
        ("frequency", ["1.200", "3"], [1200, 3]),
        ("weight", ["1,200", "0.5"], [1200, 0.5]),
        ("weight", ["1,200,000", "1,200"], [1_200_000, 1200]),
        ("weight", ["1,250", "0,5"], [1.25, 0.5]),
        ("weight", ["1.200,5", "1.200"], [1200.5, 1200]),
        ("weight", ["1 200", "1.250"], [1200, 1.25]),
    ],
)
def test_thousands_and_decimals(write, header, written, weights):
    content = f'word,neighbour,{header}\ncar,bus,"{written[0]}"\ncar,van,"{written[1]}"'
    assert [weight for _, weight in read(write("t.csv", content))["car", ""]] == weights


@pytest.mark.parametrize("content", ["car,bus,0.5\ncar,tea,-0.1", LIN.replace("0.25", "-0.1")])
def test_a_negative_weight_is_no_neighbour(write, capsys, content):
    assert read(write("t.txt", content)) == {("car", ""): [("bus", 0.5)]}
    assert "1 neighbour with a negative weight" in capsys.readouterr().err


def test_a_number_among_words_is_a_word(write):
    assert len(read(write("m.txt", "car,auto,motor,wheels\nbank,shore\ndozen,twelve,12"))) == 3


def test_triples(write):
    (sentence,) = read_conllu(write("a.conllu", CONLLU))
    assert set(triples(sentence.nodes)) == {
        (("eat", "v"), "nsubj", "cat"),
        (("cat", "n"), "nsubj-of", "eat"),
        (("eat", "v"), "obj", "mouse"),
        (("mouse", "n"), "obj-of", "eat"),
    }


def test_lins_similarity_by_hand():
    pairs = ["tea drink", "tea brew", "milk drink", "book read", "book read"]
    counts = Counter((Word(noun, "n"), "obj-of", verb) for noun, verb in map(str.split, pairs))
    tea_drink, tea_brew, milk_drink = log(5 / (2 * 2)), log(5 / (2 * 1)), log(5 / (1 * 2))
    expected = pytest.approx((tea_drink + milk_drink) / (tea_drink + tea_brew + milk_drink))
    assert {e.word.lemma: list(e.weighted()) for e in lin_thesaurus(counts, 1, 10)} == {
        "tea": [("milk", expected)],
        "milk": [("tea", expected)],
    }


def test_a_full_stop_ends_a_list_but_not_an_abbreviation(write):
    entries = read_thesaurus([write("typed", "car: auto, tram.\nstates: America, U.S.\n")])
    assert [entry.neighbours for entry in entries] == [["auto", "tram"], ["america", "u.s."]]


@pytest.mark.parametrize("tagged", ["{}-n", "{}_NOUN", "{}/NN", "{}#n"])
def test_words_may_carry_their_part_of_speech(write, tagged):
    dog, cat = tagged.format("dog"), tagged.format("cat")
    rows = f"{dog}\t{cat}\t0.5\n{dog}\tbark-v\t0.9\n"
    assert read(write("t.tsv", rows)) == {("dog", "n"): [("cat", 0.5)]}
    vectors = write("v.txt", f"{dog} 1 0\ndog_VERB 0 1\n{cat} 1 1")
    assert read_vectors(vectors).matrix.tolist() == [[1, 0], [1, 1]]
