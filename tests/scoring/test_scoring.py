import csv

import pytest

from wsdbatch.errors import FileFormatError
from wsdbatch.scoring.files import read_key, read_sensemap
from wsdbatch.scoring.scorer import credits


@pytest.mark.parametrize(("task", "systems"), [("lexical-sample", 37), ("all-words", 21)])
@pytest.mark.parametrize("grain", ["fine", "coarse"])
def test_every_senseval_2_submission(offline, mirror, task, systems, grain):
    folder = mirror / f"senseval2-{task}"
    with (folder / "official-scores.tsv").open() as stream:
        expected = list(csv.DictReader(stream, delimiter="\t"))
    assert len(expected) == systems
    for row in expected:
        files = (
            folder / "answers" / row["system"],
            folder / "key",
            "--sensemap",
            folder / "sensemap",
        )
        (scores,) = offline.rows("score", *files, "--grain", grain)
        assert scores["attempted"] == int(row["documented_attempted"]), row["system"]
        for name, error in ("correct", 1e-4), ("precision", 1e-6), ("recall", 1e-6):
            documented = float(row[f"documented_{grain}_{name}"])
            assert scores[name] == pytest.approx(documented, abs=error), row["system"]


GROUPS = {"1.1": ("1", 2), "1.2": ("1", 2)} | {f"2.{n}": ("2", 5) for n in range(1, 6)}


@pytest.mark.parametrize(
    ("gold", "answer", "fine_coarse_mixed"),
    [
        ("1 3", {"1": 1}, [1, 1, 1]),
        ("1.1", {"1.2": 1}, [0, 1, 0]),
        ("1", {"1.1": 1}, [0, 1, 1]),
        ("1.1", {"1": 1}, [0, 1, 0.5]),
        ("1.1 1.2", {"1": 1}, [0, 1, 1]),
        ("2.1 2.2", {"2": 1}, [0, 1, 0.4]),
        ("2", {"1": 0.6, "2": 0.4}, [0.4, 0.4, 0.4]),
        # Rosenzweig's table prints other values for these two, against its own rules.
        ("1", {"1.1": 0.6, "2": 0.4}, [0, 0.6, 0.6]),
        ("1.1", {"1": 0.6, "2": 0.4}, [0, 0.6, 0.3]),
    ],
)
def test_grains(gold, answer, fine_coarse_mixed):
    assert credits(answer, gold.split(), GROUPS) == pytest.approx(fine_coarse_mixed)


def test_groups_two_levels_deep(write):
    groups = read_sensemap(write("map", "a 2 b 3 c\nlone\n"))
    assert credits({"c": 1}, ["a"], groups) == pytest.approx([0, 1, 1 / 6])


KEY = "w t1 a%1:00:00::\nw t2 b%1:00:00:: U\n"


@pytest.mark.parametrize(
    "answers",
    [
        "w t1 a%1:00:00::/3 c/1\nw t2 U !! sure\nw t2 c\n",
        "\ufeffMy run\r\nitem;id;answer\r\nw;t1;a%1:00:00::/0,75;c/0,25\r\n;;\r\nw;t2;U;",
        "run,instance,answer,score\n1,t1,a%1:00:00::/3 c/1,0.9\n1,t2,U,0.1",
        "w.n t1 a%1:00:00::/3 c/1\nw.n t2 U",
        "t2\tU\nt1\ta%1:00:00::/0.3\tc/0.1",
        "w t1 a%1:00:00::/0,75 c/0,25\nw t2 U\n",
        "w t1\nw t1 a%1:00:00:: a%1:00:00::/9 a%1:00:00:: c\nw t2 U",
    ],
)
def test_answer_files_as_people_write_them(offline, write, answers):
    (scores,) = offline.rows("score", write("answers", answers), write("key", KEY))
    assert (scores["attempted"], scores["correct"]) == (2, pytest.approx(1.75))


def test_answers_outside_the_key_are_counted_aloud(offline, write):
    files = write("answers", "t1 a\nt2 a"), write("key", "t1 a")
    assert "1 answer line had no instance in the key" in offline("score", *files).err
    assert offline.rows("score", *files) == [
        {"total": 1, "attempted": 1, "correct": 1, "precision": 1, "recall": 1, "f1": 1}
    ]


def test_wrong_calls(offline, write):
    key = write("key", KEY)
    assert "no line answers" in offline("score", write("a", "x y z"), key, status=1).err
    assert "line 1: weights" in offline("score", write("a", "w t1 a/0"), key, status=1).err
    assert "no line answers" in offline("score", write("a", "a%1:00:00:: t1"), key, status=1).err
    assert "sense/weight" in offline("score", write("a", "t1,a%1:00:00::,0.9"), key, status=1).err
    assert "name the columns" in offline("score", write("a", "t1,a,a%1:00:00::"), key, status=1).err
    assert "not senses" in offline("score", write("a", "t1 a%1:0"), key, status=1).err
    assert "--sensemap" in offline("score", key, key, "--grain", "coarse", status=2).err


@pytest.mark.parametrize(
    ("key", "first"),
    [
        ("art art.1 U\nart art.2 art%1:06:00::", ("art", "art.1", ("U",))),
        ("t1 a%1:00:00:: b%1:00:00::", (None, "t1", ("a%1:00:00::", "b%1:00:00::"))),
        ("a,1 x%1:00:00::\nb x%1:00:00::\nc y%1:00:00::", (None, "a,1", ("x%1:00:00::",))),
        ("Gold key for hard\nhard h1 HARD1\nhard h2 HARD2", ("hard", "h1", ("HARD1",))),
        ("Instance ID,Note,Sense key\nh1,,HARD1", (None, "h1", ("HARD1",))),
        ("t1\ta%1:00:00::, b%1:00:00::", (None, "t1", ("a%1:00:00::", "b%1:00:00::"))),
        ("hard h1 HARD1\nhard h2 HARD2", ("hard", "h1", ("HARD1",))),
        ("id,sense\nh1,HARD1,HARD2\nh2,HARD2", (None, "h1", ("HARD1", "HARD2"))),
    ],
)
def test_the_form_of_a_key(write, key, first):
    assert read_key(write("key", key))[0][1:] == first


@pytest.mark.parametrize("content", ["a 2 b\nb 2 a", "a 2 b\nc 2", "a 2 b\nc two d"])
def test_bad_sense_maps(write, content):
    with pytest.raises(FileFormatError, match="line 2"):
        read_sensemap(write("map", content))


def test_a_column_of_remarks_is_not_taken_for_senses(write):
    with pytest.raises(FileFormatError, match="name the columns"):
        read_key(write("key", "t0,dog%1:05:00::,sure\nt1,cat%1:05:00::,check this\n"))
