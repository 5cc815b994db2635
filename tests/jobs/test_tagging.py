"""`tag`: from files to tagged text, which other people's readers can read."""

import csv
import io
import json
import os
import subprocess
import sys
from collections import Counter

import conllu
import pytest
import spacy
from lxml import etree
from support import CONLLU, TINY_KEY, TINY_XML, eventually

from wsdbatch import api
from wsdbatch.text.passages import PASSAGE

TEXT = 'She turned the radio off. "The tracked\nvehicles <b> & café\x07," =he said.\n\nBye.\n'
RADIO = {"sense": "radio%1:10:00::", "synset": "06277135-n", "supersense": "noun.communication"}
FIRST = "--method", "first-sense"
LONG = "The dog barked at the bank. It rained!\n\n" * (5 * PASSAGE // 40)


@pytest.fixture(scope="module")
def story(tmp_path_factory):
    (path := tmp_path_factory.mktemp("corpus") / 'a "story".txt').write_text(TEXT)
    return path


def written(wsd, path, suffix, *options):
    wsd("tag", path, "-o", output := path.with_name(f"tagged.{suffix}"), *(options or FIRST))
    return output


def test_conllu_has_every_word(wsd, story):
    sentences = conllu.parse(written(wsd, story, "conllu").read_text())
    assert sentences[0].metadata["newdoc id"] == story.name
    assert sentences[0].metadata["text"] == "She turned the radio off."
    forms = "".join(word["form"] for sentence in sentences for word in sentence)
    assert forms == "".join(TEXT.replace("\x07", "\N{REPLACEMENT CHARACTER}").split())
    _, turned, _, radio, off, _ = sentences[0]
    assert {name.lower(): value for name, value in radio["misc"].items()} == RADIO
    assert turned["misc"]["Sense"].startswith("turn_off%2")
    assert off["misc"] == {"Expression": "turn_off", "SpaceAfter": "No"}


def test_conllu_input_keeps_its_columns_however_often_it_is_tagged(wsd, write):
    given = CONLLU.replace("nsubj\t_\t_", "nsubj\t_\tMine=1")
    once = written(wsd, write("in.conllu", given), "conllu").read_text()
    assert [line.split("\t")[:9] for line in once.strip().split("\n")] == [
        line.split("\t")[:9] for line in given.splitlines()
    ]
    assert "Mine=1|Sense=cat%1:05:00::" in once
    assert written(wsd, write("again.conllu", once), "conllu").read_text() == once


def test_offsets_lead_back_to_the_text_across_passages(wsd, write):
    lines = written(wsd, write("long.txt", LONG), "jsonl").read_text().splitlines()
    sentences = list(map(json.loads, lines))
    assert [one["sentence"] for one in sentences] == list(range(2 * LONG.count("dog")))
    parts = [part for one in sentences for part in [one, *one["tokens"]]]
    assert all(LONG[part["start"] : part["end"]] == part["text"] for part in parts)
    rows = wsd.rows("tag", write("long.txt", LONG), *FIRST)
    assert len({row["instance"] for row in rows}) == len(rows) == 4 * LONG.count("dog")
    assert all(LONG[row["char_start"] : row["char_end"]] == row["word"] for row in rows)
    assert (rows[-1]["sentence"], rows[-1]["instance"]) == (
        "It rained!",
        f"d000.s{len(sentences) - 1}.t001",
    )
    assert (
        wsd.rows("explain", rows[-1]["run_id"], rows[-1]["instance"])[0]["sense"]
        == rows[-1]["answer"]
    )


def test_vertical_text_is_well_formed_with_equal_rows(wsd, story):
    text = etree.fromstring(written(wsd, story, "vrt").read_bytes())
    rows = [line.split("\t") for sentence in text for line in sentence.text.strip().split("\n")]
    assert (text.get("name"), {len(row) for row in rows}) == (story.name, {7})
    assert ["radio", "radio", "NOUN", *RADIO.values(), "_"] in rows


def test_csv_keeps_text_from_being_a_formula(wsd, story):
    rows = list(
        csv.DictReader(io.StringIO(written(wsd, story, "csv", "--method", "lesk").read_text()))
    )
    assert "'=" in [row["text"] for row in rows]
    assert all(0 < float(row["confidence"]) <= 1 for row in rows if row["sense"])


def test_xml_and_its_key_are_a_data_set(wsd, story):
    wsd("dataset", "import", "tagged-story", written(wsd, story, "data.xml"))
    run = wsd.run("tagged-story", "first-sense")
    assert (run["total"], run["f1"]) == (len(wsd.rows("tag", story, *FIRST)), 1)


def test_any_finished_run_can_be_written(wsd, write):
    wsd("dataset", "import", "to-write", write("t.xml", TINY_XML), "--key", write("k", TINY_KEY))
    run_id = wsd.run("to-write", "first-sense")["run_id"]
    export = "dataset", "export", "to-write", "--run", run_id
    first, second = conllu.parse(wsd(*export).out)
    assert (first.metadata["text"], second[0]["misc"]["Sense"]) == (
        "She deposited money bank",
        "dog%1:05:00::",
    )
    wsd(*export, "-o", path := write("out.xml", ""))
    assert path.with_suffix(".key").read_text() == wsd("answers", "export", run_id).out
    assert wsd.rows("concordance", run_id, "dog")[0]["right"] == "bark bing aardvark"
    assert "is not on" in wsd("dataset", "export", "semcor-sample", "--run", run_id, status=2).err


def test_the_senses_of_a_word_are_listed_and_counted(wsd, write):
    text = "The bank lent money at high interest.\n\nWe fished from the banks of the river."
    rows = wsd.rows("tag", write("banks.txt", text), "--method", "lesk", "sentences=0")
    run_id, senses = rows[0]["run_id"], [row["answer"] for row in rows if row["lemma"] == "bank"]
    money, river = wsd.rows("concordance", run_id, "Banks", "--width", "8")
    assert [river[side] for side in ("left", "word", "right")] == ["from the", "banks", "of the r"]
    assert [money["sense"], river["sense"]] == senses == ["bank%1:14:00::", "bank%1:17:01::"]
    for name in senses[0], "bank.n.02", "noun.group":
        assert wsd.rows("concordance", run_id, "bank", "--sense", name, "--width", "8") == [money]
    job_id = wsd.value(f"select job_id from run_scores where run_id = {run_id}")
    counts = wsd.rows("results", job_id, "--by", "sense")
    assert {one["sense"]: one["answered"] for one in counts} == Counter(
        row["answer"] for row in rows
    )
    assert [one["share"] for one in counts if one["lemma"] == "bank"] == [0.5, 0.5]
    best = f"select sense from candidate_scores where run_id = {run_id} and sense like 'bank%%'"
    assert wsd.value(f"{best} order by instance, score desc limit 1") == senses[0]


def test_two_runs_have_an_agreement_and_a_report(wsd, write):
    text = write("two.txt", "The <i>aardvark</i> sat.\n\nThe bank lent money at high interest.")
    first, second = (wsd.rows("tag", text, "--method", one) for one in ("first-sense", "lesk"))
    same = sum(one["answer"] == other["answer"] for one, other in zip(first, second, strict=True))
    runs = first[0]["run_id"], second[0]["run_id"]
    (row,) = wsd.rows("compare", *runs)
    assert (row["total"], row["agreed"], row["disputed"]["bank.n"]) == (len(first), same, 1)
    assert row["agreement_on_ambiguous"] < row["agreement"] == same / row["both_answered"]
    assert "agreement" in wsd("compare", *runs).out

    job_id = wsd.value(f"select job_id from run_scores where run_id = {runs[1]}")
    wsd("report", job_id, "-o", page := text.with_suffix(".html"))
    tree = etree.HTML(page.read_text())
    assert "<i>aardvark</i>" in "".join(tree.find(".//div[@class='scroll tagged']").itertext())
    assert "financial institution" in tree.xpath("//abbr[text()='bank']/@title")[0]


def test_mistakes_are_refused_before_any_work(wsd, write):
    text, jobs = write("a.txt", "A dog."), "select count(*) from jobs"
    before = wsd.value(jobs)
    for arguments, problem in (
        (["-o", text], "is the text to tag"),
        (["-o", "out.docx"], "--format"),
        (["-o", text.with_name("no") / "a.csv"], "no folder"),
        (["window=1,2", "--method", "lesk"], "one value"),
        (["--method", "lvq", "train=nothing"], "unknown data set"),
        (["missing.txt"], "no file or folder"),
    ):
        assert problem in wsd("tag", text, *arguments, status=2).err
    assert (wsd.value(jobs), text.read_text()) == (before, "A dog.")


@pytest.mark.parametrize("suffix", ["conllu", "vrt", "jsonl", "xml", "csv", "json"])
def test_an_earlier_output_is_no_part_of_the_corpus(wsd, write, suffix):
    folder = write("corpus/a.txt", "A dog.").parent
    for _ in range(2):
        wsd("tag", folder, "-o", folder / f"out.{suffix}", *FIRST)
    assert [row["document"] for row in wsd.rows("tag", folder, *FIRST)] == ["a.txt"]


def test_no_text_or_key_is_written_over(wsd, write):
    text, key = write("corpus/a.txt", "A dog."), write("corpus/b.key", "gold")
    for output in text, key.with_suffix(".xml"):
        assert "name another file" in wsd("tag", text.parent, "-o", output, status=2).err
    assert (text.read_text(), key.read_text()) == ("A dog.", "gold")


def test_a_contraction_keeps_its_words_and_tags(wsd, write):
    rows = ["1-2 wanna _ _", "1 want want VERB", "2 to to ADP", "3 it it PRON"]
    lines = ["# text = wanna it", *("\t".join([*row.split(), *"______"]) for row in rows)]
    vertical = written(wsd, write("in.conllu", "\n".join(lines)), "vrt").read_text()
    assert [line.split("\t")[:3] for line in vertical.splitlines()[2:5]] == [
        row.split()[1:] for row in rows[1:]
    ]


def test_text_with_no_target_is_still_written(wsd, write):
    tagged = wsd("tag", write("a.txt", "Of the zorp."), *FIRST)
    assert ("3\tzorp" in tagged.out, "no word that is in wn30" in tagged.err) == (True, True)


def test_standard_input(wsd):
    command = [sys.executable, "-m", "wsdbatch", "tag", "--format", "vertical", *FIRST]
    options = {"env": os.environ | wsd.environment, "capture_output": True, "text": True}
    assert "dog%1:05:00::" in subprocess.run(command, input="A dog.", **options).stdout


def test_the_same_command_goes_on_where_it_stopped(own_wsd, write):
    wsd, folder = own_wsd, write("corpus/long.txt", LONG).parent
    command = "tag", folder, "-o", folder / "tagged.conllu", *FIRST
    wsd("up", "--workers", "0")
    with wsd.spawn(*command) as interrupted:
        eventually(lambda: wsd.value("select count(*) from jobs"))
        interrupted.kill()
    wsd("up", "--workers", "1")
    wsd(*command)
    first = (folder / "tagged.conllu").read_text()
    wsd(*command)
    assert (folder / "tagged.conllu").read_text() == first
    assert first.count("Sense=dog") == LONG.count("dog")
    assert wsd.value("select count(*) from jobs") == 2  # the import, and the run


def test_python_tags_each_text_only_when_asked(offline, wsd, story, monkeypatch):
    lines = written(wsd, story, "jsonl").read_text().splitlines()
    monkeypatch.setenv("WSDBATCH_HOME", str(offline.home))
    texts = iter([TEXT, None, "never read"])
    tagged = api.tag(texts, "first-sense")
    assert next(tagged) == [word for line in lines for word in json.loads(line)["tokens"]]
    assert (next(tagged), list(texts)) == ([], ["never read"])


def test_spacy_gets_senses_on_its_own_tokens(lexicon):
    nlp = spacy.blank("en")
    nlp.add_pipe("wsdbatch", config={"method": "first-sense"})
    the, radio, *_ = nlp("The radio isn't on.")
    assert (the._.sense, {name: radio._.get(name) for name in RADIO}) == (None, RADIO)
