"""`answers import` gives what `score` gives, and knows each instance's word as well."""

import csv

import pytest
from support import TINY_KEY, TINY_XML

from wsdbatch.catalogue.built_in import DATASETS
from wsdbatch.datasets.answers import KeyedInstance, mark_for_dataset
from wsdbatch.datasets.reading import read_dataset
from wsdbatch.errors import FileFormatError


@pytest.fixture
def mark(lexicon):
    def mark_file(path, dataset):
        keyed = [KeyedInstance(t.item, t.id, t.word, t.gold) for t in dataset.targets]
        return mark_for_dataset(path, keyed, dataset.label_map, lexicon.inventory, "utf-8")

    return mark_file


@pytest.mark.parametrize(("name", "task"), [("aw", "all-words"), ("ls", "lexical-sample")])
def test_every_senseval_2_submission(mark, lexicon, mirror, name, task):
    dataset, folder = DATASETS[f"senseval2-{name}"](lexicon), mirror / f"senseval2-{task}"
    with (folder / "official-scores.tsv").open() as stream:
        published = list(csv.DictReader(stream, delimiter="\t"))
    assert published
    for row in published:
        answers = mark(folder / "answers" / row["system"], dataset).values()
        assert len(answers) == int(row["documented_attempted"])
        correct = sum(answer.credits[0] for answer in answers)
        assert correct == pytest.approx(float(row["documented_fine_correct"]), abs=1e-4)


def test_keys_that_the_inventory_lacks(mark, lexicon, write):
    dataset = read_dataset([write("t.xml", TINY_XML)], lexicon, [write("key", TINY_KEY)])
    with pytest.raises(FileFormatError, match="2 of 2 answers are not senses"):
        mark(write("answers", "t0 bank%1:99:00::\nt1 hot_dog%1:13:01::"), dataset)


def test_both_commands_take_any_spelling_of_a_satellite(wsd, mirror, write):
    key = mirror / "unified/semeval2015/semeval2015.gold.key.txt"
    answers = write("answers", key.read_text().replace("%5", "%3"))
    (imported,) = wsd.rows("answers", "import", "semeval2015", answers, "--name", "respelled")
    assert imported["f1"] == wsd.rows("score", answers, key)[0]["f1"] == pytest.approx(1)


def test_both_commands_refuse_the_answers_for_another_set(wsd, mirror):
    answers = mirror / "unified/senseval2/senseval2.gold.key.txt"
    key = mirror / "unified/semeval2007/semeval2007.gold.key.txt"
    importing = "answers", "import", "semeval2007", answers, "--name", "misplaced"
    for command in importing, ("score", answers, key):
        assert "not senses of their words" in wsd(*command, status=1).err
    assert wsd.value("select count(*) from runs where method = 'misplaced'") == 0


def test_labels_with_spaces_survive_export_and_import(wsd, write):
    labels = ["1 a", "1 a", "1 a", "1 a", "river, edge of"]
    instances = "".join(
        f'<instance id="b {n}"><answer senseid="{label}"/>'
        f"<context>word{n} <head>bank</head></context></instance>"
        for n, label in enumerate(labels)
    )
    sample = write("sample.xml", f'<lexelt item="bank.n">{instances}</lexelt>')
    wsd("dataset", "import", "spaced", sample)
    run = wsd.run("spaced", "most-frequent", "folds=5")
    exported = write("answers", wsd("answers", "export", run["run_id"]).out)
    (imported,) = wsd.rows("answers", "import", "spaced", exported, "--name", "again")
    key = write("key", "id,sense\n" + "".join(f'b {n},"{s}"\n' for n, s in enumerate(labels)))
    assert run["f1"] == imported["f1"] == wsd.rows("score", exported, key)[0]["f1"] == 0.8
