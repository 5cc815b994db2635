"""Jobs that go from one database to another in a file."""

import json
import zipfile

import pytest
from support import TINY_KEY, TINY_XML

MANIFEST = "wsdbatch-jobs.json"


def add_tiny(wsd, folder, name="tiny", key=TINY_KEY):
    (folder / "t.xml").write_text(TINY_XML)
    (folder / "t.key").write_text(key)
    wsd("dataset", "import", name, folder / "t.xml", "--key", folder / "t.key")


@pytest.fixture(scope="module")
def sent(copy_of_new_home, tmp_path_factory, request):
    """The sender's command line, and the file."""
    folder = tmp_path_factory.mktemp("sender")
    wsd = copy_of_new_home(folder / "home")
    request.addfinalizer(wsd.discard)
    add_tiny(wsd, folder)
    (folder / "a").write_text("t0 bank%1:14:00::/1 bank%1:17:01::/3\nt1 dog%1:05:00::")
    wsd("answers", "import", "tiny", folder / "a", "--name", "weighted")
    wsd("submit", "tiny", "random", "seed=1,2", "--name", "ours", "--wait")
    wsd("submit", "tiny", "ensemble", "runs=weighted+ours", "rule=scores", "--wait")
    wsd("job", "export", 1, 2, 3, "-o", folder / "jobs")
    return wsd, folder / "jobs"


def contents(wsd, first_run=1):
    def rows(columns, view):
        query = f"select {columns} from {view} where run_id >= {first_run} order by run_id, 1, 2"
        return wsd.sql(query)

    return (
        rows("name, method, signature, uses, state, f1", "run_scores"),
        rows("instance, answer, correct, tied, details, confidence, reason", "instance_results"),
        rows("instance, sense, score", "candidate_scores"),
    )


def test_a_file_joins_a_database_in_use_once(sent, own_wsd, tmp_path):
    (sender, file), wsd = sent, own_wsd
    assert "tiny, which is not here" in wsd("job", "import", file, status=1).err
    add_tiny(wsd, tmp_path, key=TINY_KEY.replace("14:00", "17:01"))
    assert "another version of tiny" in wsd("job", "import", file, status=1).err
    add_tiny(wsd, tmp_path, "theirs")
    wsd.run("theirs", "first-sense")

    runs = wsd.rows("job", "import", file)
    assert contents(wsd, first_run=2) == contents(sender)
    assert (runs[-1]["dataset"], runs[-1]["params"]["runs"]) == ("theirs", "2+3+4")
    assert "run 2" in wsd("explain", runs[-1]["run_id"], "t0").out
    assert wsd.rows("job", "import", file) == runs
    assert len(wsd.rows("status")) == 4
    assert "Added 0 jobs" in sender("job", "import", file).err
    assert "reuse" not in wsd("submit", "theirs", "random", "seed=1", "--wait").err

    wsd("job", "remove", 2, 3, 4)
    wsd.run("theirs", "first-sense", "--name", "ours")
    assert "--prefix" in wsd("job", "import", file, status=2).err
    names = [run["name"] for run in wsd.rows("job", "import", file, "--prefix", "ana-")]
    assert names == ["ana-weighted", "ana-ours", "ana-ours", "ana-ensemble"]


def test_an_ensemble_may_come_without_its_runs(sent, tmp_path):
    wsd, _ = sent
    wsd("job", "export", 3, "-o", tmp_path / "alone")
    with zipfile.ZipFile(tmp_path / "alone") as archive:
        (job,) = json.loads(archive.read(MANIFEST))["jobs"]
        assert b"deposited" not in b"".join(map(archive.read, archive.namelist()))
    assert job["runs"][0]["signed"]["params"]["runs"] == [
        run["signature"] for run in wsd.rows("results", 1, 2)
    ]


@pytest.mark.parametrize(
    ("member", "old", "new", "problem"),
    [
        ("run-4.jsonl", b'"t1"', b'"t0"', "run-4.jsonl, line 4: 't0' comes twice"),
        ("run-4.jsonl", b'"t1"', b"1", "run-4.jsonl, line 4: Expected `str`"),
        ("run-4.jsonl", b'"label":"dog', b'"label":"\\u0000', "cannot hold a NUL"),
        ("run-4.jsonl", None, b"", "5 instances missing"),
        ("run-1.jsonl", b"0.25", b"1", "do not add up to 1"),
        (MANIFEST, b'"seed":2', b'"seed":3', "does not match"),
        (MANIFEST, b'"format":1', b'"format":2', "a newer wsdbatch"),
    ],
)
def test_a_damaged_file_leaves_nothing(sent, tmp_path, member, old, new, problem):
    wsd, file = sent
    with zipfile.ZipFile(file) as whole, zipfile.ZipFile(tmp_path / "bad", "w") as damaged:
        for name in whole.namelist():
            content = whole.read(name)
            if name == member:
                content = content.replace(old, new) if old else new
            damaged.writestr(name, content)
    assert problem in wsd("job", "import", tmp_path / "bad", "--prefix", "x", status=1).err
    assert len(wsd.rows("status")) == 3


def test_other_files_are_refused(sent, write):
    wsd, file = sent
    for content in b"", b"t0 bank%1:14:00::", file.read_bytes()[:-100]:
        assert "not a file that" in wsd("job", "import", write("x", content), status=1).err
