"""Whole jobs, through the real queue and database."""

import csv
import io

import pytest
from support import TINY_KEY, TINY_XML

VOTE = ("senseval2", "vote", "source=lin", "context=none", "--pos", "n")


@pytest.fixture(scope="module")
def tiny(wsd, tmp_path_factory):
    folder = tmp_path_factory.mktemp("tiny")
    (folder / "tiny.data.xml").write_text(TINY_XML)
    (folder / "tiny.gold.key.txt").write_text(TINY_KEY)
    (row,) = wsd.rows("dataset", "import", "Tiny", folder)
    assert (row["instances"], row["unreachable_keys"]) == (5, 1)
    return "tiny"


def test_scores_by_hand(wsd, tiny):
    run = wsd.run(tiny, "first-sense", "--pos", "n")
    assert (run["total"], run["attempted"], run["correct"]) == (4, 3, 2)
    assert (run["precision"], run["recall"], run["f1"]) == pytest.approx((2 / 3, 1 / 2, 4 / 7))
    words = {row["lemma"]: row for row in wsd.rows("results", "--by", "word")}
    assert (words["bing"]["precision"], words["bing"]["recall"]) == (None, 0)
    assert [row["pos"] for row in wsd.rows("results", "--by", "pos")] == ["n"]
    instances = wsd.rows("results", run["job_id"], "--by", "instance")
    assert [row["correct"] for row in instances] == [0, 1, 0, 1]


def test_first_sense_gives_the_published_answers(wsd, mirror):
    run = wsd.run("ALL", "first-sense")
    assert round(run["f1"], 3) == 0.652
    published = (mirror / "unified/system-outputs/WNFirstsense.key").read_text().splitlines()
    assert {row["instance"]: row["answer"] for row in wsd.answers(run)} == dict(
        map(str.split, published)
    )
    assert round(wsd.run("senseval2", "first-sense", "--pos", "n")["f1"], 3) == 0.720


def test_voting_with_lin(wsd, mirror):
    run = wsd.run(*VOTE, "k=50")
    assert run["total"] == 1066
    assert run["precision"] >= 0.66
    assert run["attempted"] >= 0.95 * 1066
    words = wsd.rows("results", run["job_id"], "--by", "word")
    for count in "total", "attempted", "correct":
        assert sum(word[count] for word in words) == run[count]
    entries = "select neighbour, weight from thesaurus_entries where thesaurus = 'lin'"
    assert wsd.sql(f"{entries} and lemma = 'car' and pos = 'n' and rank <= 2") == [
        {"neighbour": "vehicle", "weight": 0.310717},
        {"neighbour": "truck", "weight": 0.278104},
    ]


def test_answers_depend_on_no_chunking_sweep_or_cache(wsd, mirror):
    def scores(run):
        of_run = f"from candidate_scores where run_id = {run['run_id']}"
        return wsd.answers(run), wsd.sql(f"select instance, sense, score {of_run} order by 1, 2")

    def chunks(run):
        return wsd.value(f"select count(*) from chunks where job_id = {run['job_id']}")

    wsd("cache", "clear")
    cold = wsd.run(*VOTE, "k=20", "--chunk-size", "7", "--fresh")
    cached = wsd.rows("cache", "list")
    warm = wsd.run(*VOTE, "k=20", "--fresh")
    assert wsd.rows("cache", "list") == cached != []  # so the second run computed no similarity
    wsd("cache", "clear")
    swept, wider = wsd.rows("submit", *VOTE, "k=20,200", "--wait", "--fresh")
    assert chunks(cold) > 10 * chunks(warm) > 0
    assert cold["signature"] == warm["signature"] == swept["signature"] != wider["signature"]
    assert scores(cold) == scores(warm) == scores(swept) != scores(wider)
    assert cold["attempted"] > 1000


def test_a_repeated_run_gets_copies_of_the_answers(wsd, tiny):
    first = wsd.run(tiny, "random", "seed=7")
    expected = wsd.answers(first)
    (second,) = wsd.rows("submit", tiny, "random", "seed=7")
    assert second["state"] == "done"
    wsd("job", "remove", first["job_id"])
    swept = wsd.rows("submit", tiny, "random", "seed=7,8", "--wait")
    assert wsd.answers(second) == wsd.answers(swept[0]) == expected != wsd.answers(swept[1])


def test_cached_similarities_are_readable_by_key(wsd, tiny, write):
    wsd("thesaurus", "import", "one-line", write("one-line", "bank,money"))
    wsd.run(tiny, "vote", "source=one-line", "measure=lesk")
    pair = "bank%1:14:00::", "money%1:21:00::"
    where = "measure = 'lesk' and key1 = '{}' and key2 = '{}'".format(*pair)
    cached = wsd.sql(f"select key1, key2, score from sense_similarities where {where}")
    assert cached == wsd.rows("similarity", *pair, "--measure", "lesk")


def test_most_frequent_learns_from_another_set(wsd, tiny, write):
    xml = write("other.xml", TINY_XML.replace(">She<", ">He<").replace(">Dogs<", ">Dog<"))
    key = write("other.key", TINY_KEY.replace("bark%2:32:00::", "bark%2:99:00::"))
    wsd("dataset", "import", "other", xml, "--key", key)
    run = wsd.run(tiny, "most-frequent", "train=other")
    assert run["uses"] == ["tagged text"]
    assert [(row["answer"], row["tied"]) for row in wsd.answers(run)][:3] == [
        ("bank%1:14:00::", False),
        ("dog%1:05:00::", True),
        (None, False),
    ]


def test_labels_of_ones_own_can_be_learnt(wsd, write):
    xml = write("own.xml", TINY_XML.replace("aardvark", "dog"))
    wsd("dataset", "import", "labels", xml, "--key", write("k", "t0 A\nt1 PET\nt2 B\nt3 C\nt4 PET"))
    assert wsd.run("labels", "most-frequent", "folds=2")["correct"] == 2


def test_imported_answers_go_through_a_data_sets_keymap(wsd, write):
    key, keymap = write("k", "t0 MONEY\nt1 PET\nt2 B\nt3 C\nt4 D"), "bank%1:14:00:: MONEY"
    files = write("coarse.xml", TINY_XML), "--key", key, "--keymap", write("map", keymap)
    wsd("dataset", "import", "coarse", *files)
    answers = write("a", "t0 bank%1:14:00::\nt1 PET")
    assert wsd.rows("answers", "import", "coarse", answers, "--name", "keys")[0]["correct"] == 2


def test_most_frequent_from_semcor(wsd, mirror):
    assert wsd.run("all", "most-frequent")["f1"] == pytest.approx(0.648, abs=0.003)  # published
    semcor = next(row for row in wsd.rows("dataset", "list") if row["name"] == "semcor")
    assert semcor["instances"] == 234_136
    assert 8000 < semcor["unreachable_keys"] < 8300


def test_a_method_never_trains_on_what_it_is_scored_on(wsd, tiny, write):
    renamed = write("copy.xml", TINY_XML.replace('id="t', 'id="u'))
    wsd(
        "dataset",
        "import",
        "copy",
        renamed,
        "--key",
        write("k", f"\n{TINY_KEY}".replace("\nt", "\nu")),
    )
    wsd("dataset", "import", "bags", write("bags", wsd("dataset", "export", tiny).out))
    for train in tiny, "copy", "bags":
        refusal = wsd("submit", tiny, "most-frequent", f"train={train}", status=2)
        assert "would see their answers" in refusal.err


def test_shared_instances_are_left_out_of_training(wsd, tiny, write):
    xml = write("part.xml", TINY_XML.replace(">Dogs<", ">Dog<"))  # only `bank` keeps its sentence
    wsd("dataset", "import", "part", xml, "--key", write("part.key", TINY_KEY))
    bank, dog, *_ = wsd.answers(wsd.run(tiny, "most-frequent", "train=part"))
    assert (bank["answer"], dog["answer"]) == (None, "dog%1:05:00::")


@pytest.mark.parametrize(
    ("arguments", "choice"),
    [
        (["nope", "lesk"], "semeval2007"),
        (["tiny", "nope"], "first-sense"),
        (["tiny", "vote", "kk=1"], "source"),
        (["tiny", "vote", "source=lin,nope"], "moby"),
        (["tiny", "vote", "source=none"], "moby"),
        (["tiny", "most-frequent", "train=none"], "semcor"),
        (["tiny", "lesk", "--pos", "q"], "n, v, a, r"),
        (["tiny", "lesk", "--pos", "r"], "no instances"),
    ],
)
def test_a_wrong_call_queues_nothing(wsd, tiny, arguments, choice):
    before = wsd.value("select count(*) from jobs")
    assert choice in wsd("submit", *arguments, status=2).err
    assert wsd.value("select count(*) from jobs") == before


def test_a_bad_file_stores_nothing(wsd, write):
    xml, key = write("bad.xml", TINY_XML), write("bad.key", TINY_KEY + "t9 x%1:05:00::\n")
    assert "bad.key, line 6" in wsd("dataset", "import", "bad", xml, "--key", key, status=1).err
    assert "bad" not in [row["name"] for row in wsd.rows("dataset", "list")]


def test_names_keep_their_meaning(wsd, write):
    files = write("a.xml", TINY_XML), "--key", write("a.key", TINY_KEY)
    assert "built-in" in wsd("dataset", "import", "semcor", *files, status=2).err
    wsd("dataset", "import", "kept", *files)
    unreadable = write("cut.xml", TINY_XML[:99])  # so the name must be refused before it is read
    assert "exists" in wsd("dataset", "import", "KEPT", unreadable, status=2).err
    assert "cannot be a name" in wsd("dataset", "import", "a b", unreadable, status=2).err
    job_id = wsd.run("kept", "random")["job_id"]
    assert f"job remove {job_id}" in wsd("dataset", "remove", "kept", status=1).err
    wsd("job", "remove", job_id)
    wsd("dataset", "remove", "kept")
    wsd("dataset", "import", "kept", *files)


@pytest.mark.parametrize(
    "query",
    [
        "delete from jobs",
        "select 1; commit; delete from jobs",
        "with gone as (delete from jobs returning 1) select * from gone",
        "select * into other from jobs",
        "select nextval('jobs_id_seq')",
        "select set_config('transaction_read_only', 'off', false)",
    ],
)
def test_sql_cannot_write(wsd, tiny, query):
    wsd.run(tiny, "random")
    assert "only reads" in wsd("sql", query, status=2).err
    assert wsd.value("select count(*) from jobs") > 0


def test_output_keeps_text_as_text_and_numbers_as_numbers(wsd):
    query = "select '=1+1' as a, -1.5 as b, 'x%:y' || chr(27) as c, 2 as b, null as d;"
    assert wsd.sql(query) == [{"a": "=1+1", "b": -1.5, "c": "x%:y\x1b", "b_2": 2, "d": None}]
    _, row = csv.reader(io.StringIO(wsd("sql", query, "--format", "csv").out))
    assert row[:2] == ["'=1+1", "-1.5"]
    assert "\x1b" not in wsd("sql", query).out
