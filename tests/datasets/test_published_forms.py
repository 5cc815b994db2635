"""Data sets in the forms in which they were first published, and folders of them."""

import gzip
import os
import re

import pytest
from support import TINY_KEY, TINY_XML

from wsdbatch.datasets.formats.vectors import vector_line
from wsdbatch.datasets.labels import OWN_TEXT
from wsdbatch.datasets.reading import read_dataset
from wsdbatch.downloads.nltk_data import nltk_part
from wsdbatch.errors import FileFormatError
from wsdbatch.files.reading import MAX_HELD
from wsdbatch.text.instances import Example
from wsdbatch.thesauri.reading import read_thesaurus

LEXELT = """<lexelt item="{0}">
<instance id="{0}.1"><answer instance="{0}.1" senseid="{1}"/>
<context>AT&T will <head>bank</head> it</context></instance>
</lexelt>
"""
ALL_WORDS = """<corpus><text id="d0">The
<answer head="d0.s0.t0" senseid=""/>
<head id="d0.s0.t0">dogs</head> barked</text></corpus>"""
UFSAC = """<corpus><document id="d1"><paragraph><sentence>
<word surface_form="The" pos="DT"/>
<word surface_form="dogs" lemma="dog" pos="NNS" wn30_key="dog%1:05:00::;dog%1:18:01::"/>
<word surface_form="bark" pos="NN" wn30_key="bark%2:32:00::" id="own"/>
<word surface_form="loudly" pos="RB" wn16_key="loudly%4:02:00::"/>
</sentence></paragraph><paragraph><sentence><word surface_form="Yes"/></sentence></paragraph>
</document></corpus>"""


def facts(dataset):
    return [(target.id, *target.word, *target.gold) for target in dataset.targets]


@pytest.mark.parametrize("start", ["", '<?xml version="1.0"?>\n<!-- <a> -->\n'])
def test_lexelts_with_no_root(lexicon, write, start):
    content = start + LEXELT.format("bank.n", "1 a") + start + LEXELT.format("bank.v", "2")
    folder = write("set/EnglishLS.train", content).parent
    assert facts(read_dataset([folder], lexicon)) == [
        ("bank.n.1", "bank", "n", "1 a"),
        ("bank.v.1", "bank", "v", "2"),
    ]
    with pytest.raises(FileFormatError, match="not well-formed"):
        read_dataset([write("cut", content[:-12])], lexicon)


def test_an_item_with_no_part_of_speech_has_that_of_its_keys(lexicon, write):
    dataset = read_dataset([write("a.xml", LEXELT.format("bank", "bank%2:40:00::"))], lexicon)
    assert dataset.targets[0].word == ("bank", "v")
    assert dataset.summary(lexicon.inventory)["unreachable_keys"] == 0


@pytest.mark.parametrize("key_name", ["aw.key", "aw.gold.key.txt", "EnglishAW.test.key", "key"])
def test_placeholders_with_a_key_beside_them(lexicon, write, capsys, key_name):
    write(f"set/{key_name}", "d0 d0.s0.t0 dog%1:05:00::")
    write("set/README", "About these files")
    dataset = read_dataset([write("set/aw.xml", ALL_WORDS).parent], lexicon)
    assert facts(dataset) == [("d0.s0.t0", "dog", "n", "dog%1:05:00::")]
    assert "Passed over 1 other file in the folder: 'README'" in capsys.readouterr().err


def test_an_answer_for_no_head(lexicon, write):
    stray = ALL_WORDS.replace('head="d0.s0.t0" senseid=""', 'head="x" senseid="U"')
    with pytest.raises(FileFormatError, match="line 2: 'x' names no <head>"):
        read_dataset([write("aw.xml", stray)], lexicon)


def test_semcor_as_first_distributed(lexicon, write):
    files = sorted(nltk_part("semcor").glob("brown1/tagfiles/br-[ae]01.xml"))
    for file in files:
        sgml = re.sub(r'="([^" ]+)"', r"=\1", file.read_text()).replace("&amp;", "&")
        folder = write(f"semcor/tagfiles/{file.stem}", sgml).parents[1]
    assert read_dataset([folder], lexicon) == read_dataset(files, lexicon)


def test_ufsac(lexicon, write, capsys):
    dataset = read_dataset([write("u.xml", UFSAC)], lexicon)
    assert facts(dataset) == [
        ("d1.s000.t001", "dog", "n", "dog%1:05:00::", "dog%1:18:01::"),
        ("own", "bark", "v", "bark%2:32:00::"),
    ]
    assert next(dataset.instances(reach=1)).after == ()
    assert "with no wn30_key (1 time)" in capsys.readouterr().err
    with pytest.raises(FileFormatError, match=r"line 3: .*another version"):
        read_dataset([write("u.xml", UFSAC.replace("wn30", "wn21"))], lexicon)


@pytest.mark.parametrize(
    ("content", "lemmas"),
    [
        (TINY_XML, "bank dog bark bing aardvark"),
        (ALL_WORDS, "dog"),
        (LEXELT.format("bank.v", ""), "bank"),
        (re.sub(r' (wn\d+_key|id)="[^"]*"', "", UFSAC).replace("Yes", "!"), "dog bark loudly"),
    ],
)
def test_xml_with_no_key_is_text_to_tag(lexicon, write, capsys, content, lemmas):
    dataset = read_dataset([write("a.xml", content)], lexicon)
    assert [target.word.lemma for target in dataset.targets] == lemmas.split()
    assert dataset.label_map.style == OWN_TEXT
    assert "name a --key" in capsys.readouterr().err


def test_a_job_tags_xml_with_no_key(wsd, write):
    wsd("dataset", "import", "unkeyed", write("a.xml", TINY_XML))
    run = wsd.run("unkeyed", "first-sense")
    assert run["f1"] is None
    assert wsd("answers", "export", run["run_id"]).out.startswith("t0 bank%1:17:01::\n")


def test_any_label_survives_a_vector_file(lexicon, write):
    labels = "1 a", "edge, of\\river"
    (instance,) = read_dataset([write("a.xml", LEXELT.format("bank.n", "U"))], lexicon).instances()
    path = write("vectors", vector_line(Example(instance, labels), lexicon.inventory))
    assert read_dataset([path], lexicon).targets[0].gold == labels


@pytest.mark.parametrize("place", ["paths", "keys", "keymaps", "sensemap", "thesaurus"])
def test_a_file_past_its_limit_is_refused_before_any_other_is_read(lexicon, write, place):
    damaged, key = write("set/a.xml", TINY_XML[:-30]), write("key", TINY_KEY)
    huge = write("set/z.txt", "The dog barked.\n" * 1000)
    os.truncate(huge, MAX_HELD + 1)
    arguments = {"paths": [damaged], "keys": [key]} | {
        "paths": {"paths": [damaged, huge]},
        "sensemap": {"sensemap": huge},
    }.get(place, {place: [huge]})
    with pytest.raises(FileFormatError, match=r"z\.txt: it is larger than the limit"):
        if place == "thesaurus":
            read_thesaurus([huge.parent])
        else:
            read_dataset(lexicon=lexicon, **arguments)


def test_so_is_one_that_unpacks_past_it(lexicon, write, monkeypatch):
    monkeypatch.setattr("wsdbatch.files.reading.MAX_HELD", 50 * 10**6)
    write("set/a.txt", b"\x89PNG\0")
    megabyte = gzip.compress((os.urandom(10_000).hex() + "\n").encode() * 50)
    folder = write("set/z.txt.gz", megabyte * 51).parent
    with pytest.raises(FileFormatError, match=r"z\.txt\.gz: it unpacks past the limit"):
        read_dataset([folder], lexicon)
