"""Jobs on another language, another version of WordNet, and a user's own labels."""

import pytest
from support import MINILM, TINY_KEY, TINY_XML, small_encoder

DICTIONARY = """headword,sense,definition
vape,1,an electronic device with a battery and a tank
vape,2,a cloud of smoke in the air
mouse,1,a small animal that cats hunt
mouse,2,a device with buttons for a computer
"""
EXAMPLES = """text,word,sense
The cat caught a mouse in the barn.,mouse,1
Owls hunt mice in the fields.,mouse,1
A mouse ate the grain and ran to its hole.,mouse,1
Click the left button of the mouse.,mouse,2
My computer has a wireless mouse.,mouse,2
Plug the mouse and the keyboard into the laptop.,mouse,2
"""
TESTS = """text,word,sense
Our cat hunts a mouse in the barn.,mouse,1
Click with the mouse on the computer.,mouse,2
"""
STORY = "The cat caught a mouse in the barn. An aardvark watched. Her vape has a new battery."
SPANISH = """text,word,sense
El banco me prestó dinero.,banco,08420278-n
Los bancos suben los intereses del crédito.,banco,08420278-n
Me senté en un banco del parque.,banco,02828884-n
Pintaron los bancos de madera del jardín.,banco,02828884-n
"""
SPANISH_TESTS = """text,word,sense
El banco presta dinero a crédito.,banco,bank.n.02
Nos sentamos en un banco de madera.,banco,02828884-n
"""


@pytest.fixture(scope="module")
def wsd(copy_of_new_home, tmp_path_factory):
    folder = tmp_path_factory.mktemp("inventories")
    wsd = copy_of_new_home(folder / "home")

    def store(kind, name, content, *options):
        (path := folder / name).write_text(content)
        return wsd(kind, "import", name, path, *options)

    wsd.store = store
    try:
        store("inventory", "dictionary", DICTIONARY)
        for name, content in ("examples", EXAMPLES), ("tests", TESTS), ("story", STORY):
            store("dataset", name, content)
            store("dataset", f"d-{name}", content, "--inventory", "dictionary")
        yield wsd
    finally:
        wsd.discard()


def answers(wsd, run):
    columns = f"word, answer, gloss from instance_results where run_id = {run['run_id']}"
    return {row["word"]: (row["answer"], row["gloss"]) for row in wsd.sql(f"select {columns}")}


def test_lesk_needs_only_definitions(wsd):
    assert wsd.run("d-tests", "lesk")["f1"] == 1
    run = wsd.run("d-story", "lesk")
    assert answers(wsd, run) == {
        "mouse": ("1", "a small animal that cats hunt"),
        "vape": ("1", "an electronic device with a battery and a tank"),
    }
    best, _ = wsd.rows("explain", run["run_id"], "d000.s002.t001")
    assert (best["gloss"].split()[-1], next(iter(best["evidence"]))) == ("tank", "battery")
    (row,) = wsd.rows("disambiguate", "A cloud of vape", "--inventory", "dictionary")
    assert row["gloss"] == "a cloud of smoke in the air"


@pytest.mark.parametrize(
    ("method", "cause"),
    [
        (["first-sense"], "sense order"),
        (["lesk", "backoff=first-sense"], "sense order"),
        (["lesk", "measure=jcn"], "relations between senses"),
        (["vote"], "words of a whole language"),
    ],
)
def test_a_method_is_refused_what_a_dictionary_lacks(wsd, method, cause):
    assert cause in wsd("submit", "d-tests", *method, status=2).err


@pytest.fixture(scope="module")
def options(tmp_path_factory):
    encoder = small_encoder(tmp_path_factory.mktemp("encoder"), layers=2)
    return {
        "lvq": [],
        "encoder": [f"model={encoder}"],
        "tagger": [f"model={encoder}", f"gloss_model={MINILM}"],
    }


@pytest.mark.parametrize("method", ["lvq", "encoder", "tagger"])
def test_learners_answer_in_the_users_labels_alone(wsd, options, method):
    assert wsd.run("tests", method, "train=examples", *options[method])["f1"] == 1
    assert wsd.run("d-tests", method, "train=d-examples", *options[method])["f1"] == 1
    tagged = answers(wsd, wsd.run("story", method, "train=examples", *options[method]))
    assert "aardvark" in tagged
    assert {word: label for word, (label, _) in tagged.items() if label} == {"mouse": "1"}


def test_labels_with_no_part_of_speech_hold_for_each(wsd):
    rows = "They fish.,fish,act\nThe fish swam.,fish,animal\nA fish died.,fish,animal\n"
    wsd.store("dataset", "fish", f"text,word,sense\n{rows}")
    wsd.store("dataset", "fishing", "text,word,pos\nWe fished.,fish,v\nOne fish.,fish,n\n")
    run = wsd.run("fishing", "most-frequent", "train=fish")
    assert {label for label, _ in answers(wsd, run).values()} == {"animal"}


def test_labelled_sentences_are_an_inventory_for_words_that_wordnet_lacks(wsd):
    labelled = "text,word,sense\nMy vape needs a battery.,vape,pen\nSweet vape rose.,vape,cloud\n"
    wsd.store("dataset", "vapes", labelled)
    assert "wn30 lacks vape" in wsd("submit", "story", "lvq", "train=vapes").err
    wsd.store("inventory", "vapes", labelled)
    wsd.store("dataset", "v-story", STORY, "--inventory", "vapes")
    assert answers(wsd, wsd.run("v-story", "lvq", "train=vapes"))["vape"][0] == "pen"


def test_a_sentence_in_both_tables_is_left_out_of_training(wsd):
    wsd.store("dataset", "overlapping", f"{TESTS}{EXAMPLES.splitlines()[1]}")
    submitted = wsd("submit", "overlapping", "lvq", "train=examples")
    assert (
        "1 instances of the training set examples are in overlapping, and are left" in submitted.err
    )


def test_an_inventory_goes_whole_once_nothing_needs_it(wsd):
    wsd.store("inventory", "brief", DICTIONARY)
    wsd.store("dataset", "brief", TESTS, "--inventory", "brief")
    assert "dataset remove brief" in wsd("inventory", "remove", "brief", status=1).err
    senses = "select count(*) from word_senses where inventory = 'brief'"
    assert wsd.value(senses) == 4
    wsd("dataset", "remove", "brief")
    wsd("inventory", "remove", "brief")
    wsd.store("inventory", "brief", DICTIONARY.rpartition("mouse")[0])
    assert wsd.value(senses) == 3
    assert "rests on it" in wsd("inventory", "remove", "wn30", status=2).err


def test_examples_carry_over_to_another_version_of_wordnet(wsd, write):
    key = "--key", write("k", TINY_KEY)
    wsd.store("dataset", "tiny", TINY_XML, *key)
    wsd.store("inventory", "offsets", "08420278-n bank\n09213565-n bank\n", "--language", "en")
    later = "text,word,sense\nThe bank failed.,bank,bank%1:14:00::\n"
    wsd.store("dataset", "later", later, "--inventory", "offsets")
    run = wsd.run("later", "most-frequent", "train=tiny")
    assert (run["f1"], answers(wsd, run)["bank"][0]) == (1, "08420278-n")
    assert "not of dictionary" in wsd("submit", "d-tests", "lvq", "train=tiny", status=2).err


def test_both_papers_methods_run_on_spanish(wsd, mirror, write):
    for name, content in ("es", SPANISH), ("es-tests", SPANISH_TESTS):
        wsd.store("dataset", name, content, "--language", "es")
    assert wsd.run("es-tests", "lvq", "train=es")["f1"] == 1
    assert "is in en" in wsd("submit", "es-tests", "vote", status=2).err
    assert "is in en" in wsd("submit", "es-tests", "lvq", "train=examples", status=2).err

    lines = [f"Se sentaron en los {seat} de madera del parque" for seat in ("bancos", "asientos")]
    corpus = write("corpus.txt", "\n".join([*lines, "El río lleva mucha agua hasta el mar"]))
    assert "--language" in wsd("space", "build", "parks", corpus, status=2).err
    wsd("space", "build", "parks", corpus, "--language", "es")
    related = wsd.rows("related", "bancos", "--source", "parks", "--inventory", "mcr-es")
    assert related[0]["word"] == "asiento"
    run = wsd.run("es-tests", "vote", "source=parks", "k=1", "context=none")
    assert answers(wsd, run)["banco"][0] == "02828884-n"


def test_a_benchmark_has_its_own_candidates_and_no_first_sense(wsd, mirror, tmp_path):
    run, drawn = wsd.run("semeval2015-it", "lesk"), wsd.run("semeval2015-it", "random")
    assert (run["inventory"], run["total"], drawn["attempted"]) == ("mwsd-it", 1007, 1007)
    assert run["f1"] > drawn["f1"] + 0.05
    assert "no sense order" in wsd("results", run["job_id"], "--by", "first", status=2).err
    wsd("report", run["job_id"], "-o", page := tmp_path / "report.html")
    assert "Random, expected" in page.read_text()
    assert "First sense" not in page.read_text()
