"""Which column of a table is read, how labels are matched, and which files are refused."""

import csv

import pytest
from hypothesis import given
from hypothesis import strategies as st

from wsdbatch.errors import FileFormatError
from wsdbatch.inventories.key_files import plain_label
from wsdbatch.scoring.answer_files import format_answer
from wsdbatch.scoring.answer_key import AnswerKey, GoldInstance
from wsdbatch.scoring.files import read_key
from wsdbatch.scoring.marking import mark_answers

GOLD = ["bank%1:14:00::", "dog%1:05:00::"]
PREDICTED = ["bank%1:14:00::", "dog%1:18:01::"]
KEY = f"t0 {GOLD[0]}\nt1 {GOLD[1]}\n"
CELLS = {
    "i": ["t0", "t1"],
    "g": GOLD,
    "p": PREDICTED,
    "n": ["0", "1"],
    "t": ['"The bank, he said;\n\n# ""wow!!"""', "A dog; a cat!! Well"],
}


def table(header, columns, separator=","):
    """`columns` has a letter of CELLS for each."""
    rows = zip(*(CELLS[letter] for letter in columns), strict=True)
    return "\n".join([header.replace(",", separator), *map(separator.join, rows)])


def key_of(path):
    return AnswerKey([GoldInstance(*line[1:]) for line in read_key(path)], {})


@pytest.fixture
def mark(write):
    return lambda answers, key=KEY: mark_answers(write("a", answers), key_of(write("k", key)))


BOTH_IN_ONE_TABLE = [
    ("id,label,prediction", "igp"),
    ("id,sense,prediction", "igp"),
    ("id,gold,pred", "igp"),
    ("id,prediction,label", "ipg"),
    ("id,answer,prediction", "igp"),
    ("id,label,answer", "igp"),
    ("id,gold,sense", "igp"),
    ("id,gold,bert", "igp"),
    ("id,correct,system", "igp"),
    ("example,y_true,y_pred", "igp"),
    ("# id,labels,predictions", "igp"),
    ("PredictedSense,GoldKey,token_id", "pgi"),
    ("id,instance,answer,gold,correct", "nipgn"),
    ("id,true_label,pred_score,predicted_label", "ignp"),
]


@pytest.mark.parametrize("separator", ",;\t ")
@pytest.mark.parametrize(("header", "columns"), BOTH_IN_ONE_TABLE)
def test_one_table_serves_as_both_key_and_answers(mark, header, columns, separator):
    content = table(header, columns, separator)
    for marking in mark(content), mark(content, content):
        assert [instance.senses for instance in marking.answers] == [(sense,) for sense in GOLD]
        assert [a.weights for a in marking.answers.values()] == [{p: 1} for p in PREDICTED]


@pytest.mark.parametrize(
    ("header", "columns"),
    [("id,text,sense", "itp"), ("text,id,sense", "tip"), (",id,label,pred,text", "nigpt")],
)
def test_a_column_of_text_is_passed_over(mark, header, columns):
    assert mark(table(header, columns)).scores("fine")[1:3] == (2, 1)


@pytest.mark.parametrize(
    ("answers", "message"),
    [
        (table("id,sense,label", "igp"), "could be in the column 'sense' or 'label'"),
        (table("id,label,bert", "igp"), "could be in the column 'label' or 'bert'"),
        (table("id,pred1,pred2", "ipp"), "could be in the column"),
        (table("name,human,bert", "igp"), "could be in the column 'human' or 'bert'"),
        (table("id,gold", "ig"), "only gold senses in 'gold'"),
        (f"id,text,sense\nt0,Well, a bank,{GOLD[0]}", "line 2: it has 4 cells"),
        (f"id gold pred\nt1 {GOLD[1]} {PREDICTED[1]} {GOLD[1]}", "line 2: it has 4 cells"),
        (f'id,text,sense\nt0,"A bank,{GOLD[0]}\nt1,A dog,{GOLD[1]}', "line 2: a quote opens"),
        (f"id,sense,score\nt1,{PREDICTED[1]},0.1\nt1,{GOLD[1]},0.9", "line 3: .*several rows"),
    ],
)
def test_tables_that_could_be_read_two_ways(mark, answers, message):
    with pytest.raises(FileFormatError, match=message):
        mark(answers)


@pytest.mark.parametrize("separator", " ,")
@pytest.mark.parametrize("word", ["sense", "key", "instance", "system"])
@pytest.mark.parametrize("label", ["{}%1:09:00::", "{}1"])
def test_a_word_that_is_also_a_columns_name_is_data(write, word, label, separator):
    rows = [(word, f"{word}.{n}", label.format(word).replace("1", str(n), 1)) for n in (1, 2)]
    key = read_key(write("key", "\n".join(map(separator.join, rows))))
    assert [(line.item, line.id, *line.tags) for line in key] == rows


def test_predictions_are_no_key(write):
    with pytest.raises(FileFormatError, match="only predictions in 'prediction'"):
        read_key(write("key", table("id,prediction", "ip")))


def test_a_gold_column_with_no_header(mark):
    key = "".join(f"t{n} {GOLD[1]}\n" for n in range(20))
    with pytest.raises(FileFormatError, match="one column holds the gold senses"):
        mark(key.replace("\n", f" {PREDICTED[1]}\n"), key)


@pytest.mark.parametrize("cell", ["", "NA", "nan", "None"])
def test_an_empty_prediction_is_no_attempt(mark, cell):
    marking = mark(f"id,label,prediction\nt0,{GOLD[0]},{GOLD[0]}\nt1,{GOLD[1]},{cell}")
    assert (marking.scores("fine").attempted, marking.empty) == (1, 1)


@pytest.mark.parametrize(
    ("cell", "senses"),
    [
        ("1 a", ("1 a",)),
        ("river bank", ("river bank",)),
        ("cafe\u0301\u00a0side", ("café side",)),
        ("50% off", ("50% off",)),
        ("HARD1 HARD2", ("HARD1", "HARD2")),
        ("HARD1;HARD2", ("HARD1", "HARD2")),
        ("cord phone", ("cord", "phone")),
        (f"\"['{GOLD[0]}', '{GOLD[1]}']\"", tuple(GOLD)),
    ],
)
def test_the_labels_in_a_cell(write, cell, senses):
    assert read_key(write("key", f"id,sense\nt0,{cell}\nt1,cord\nt2,phone"))[0].tags == senses


own_labels = st.text(' a1/,;"!#é', min_size=1, max_size=5).map(plain_label).filter(bool)


@given(st.lists(st.lists(own_labels, min_size=1, max_size=2, unique=True), min_size=1, max_size=4))
def test_any_labels_survive_an_answer_file(tmp_path_factory, label_lists):
    gold = [GoldInstance("w", f"t{n}", tuple(labels)) for n, labels in enumerate(label_lists)]
    weights = [dict.fromkeys(labels, 1 / len(labels)) for labels in label_lists]
    path = tmp_path_factory.mktemp("exported") / "answers"
    path.write_text("\n".join(format_answer(["w", f"t{n}"], w) for n, w in enumerate(weights)))
    marking = mark_answers(path, AnswerKey(gold, {}))
    assert [answer.weights for answer in marking.answers.values()] == weights


def test_only_sensevals_keys_are_exact_strings(mark):
    key, answers = "t0 vital%5:00:00:alive:01\n", "t0 Vital%3:00:00:alive(p):01"
    assert mark(answers, key).scores("fine").correct == 1
    assert mark(answers, f"{key}t1 U").scores("fine").correct == 0


def test_items_tell_instances_with_one_id_apart(mark):
    marking = mark("band 1 B\naccident 1 A\n", "accident-n 1 A\naccident-n 2 A\n")
    assert (marking.scores("fine").correct, marking.unmatched) == (1, 1)


@pytest.mark.parametrize(
    ("answers", "key"),
    [
        (f"t0 {GOLD[1]}\nt1 {GOLD[0]}", KEY),
        ("t0 bank%2:40:00::\nt1 dog%2:38:00::", KEY),
        ("t0 bank.n.02\nt1 dog.n.01", KEY),
        ("t0 2\nt1 1", KEY),
        (KEY, "t0 MONEY\nt1 ANIMAL"),
        ("".join(f"t{n} x\n" for n in range(20)), "".join(f"t{n} y\n" for n in range(20))),
    ],
)
def test_answers_that_are_not_senses_of_their_words(mark, answers, key):
    with pytest.raises(FileFormatError, match=r"line 1: .*not senses of their words"):
        mark(answers, key)


def test_a_few_such_answers_are_wrong_and_counted(mark):
    marking = mark(f"t0 {GOLD[0]}\nt1 cat%1:05:00::")
    assert marking.scores("fine").f1 == 0.5
    assert marking.remarks() == ["1 answer line had no sense of the instance's word"]


def test_published_outputs_by_the_key_of_each_part(mirror):
    folder = mirror / "unified"
    with (folder / "system-outputs/scores.tsv").open() as stream:
        published = list(csv.DictReader(stream, delimiter="\t"))
    names = {row["dataset"] for row in published}
    keys = {name: key_of(folder / name / f"{name}.gold.key.txt") for name in names}
    assert len(published) == 54
    for row in published:
        marking = mark_answers(folder / f"system-outputs/{row['system']}.key", keys[row["dataset"]])
        assert marking.scores("fine")[1:3] == (int(row["attempted"]), int(row["correct"]))
