"""The tagger as a service: trained once, through a killed worker, and moved to another machine."""

import os
import re
import subprocess
import sys
import zipfile

import pytest
from support import eventually, small_encoder

from wsdbatch.encoders import extra

PLACES = {"money": "got a loan from the", "water": "swam to the muddy"}
IS_TRAINING = "select holder from chunks join stages using (job_id) where number = stage"
IS_TRAINING += " and name = 'train' and state = 'running' and progress > 0"
CHECKPOINTS = "select count(*) from artifact_parts join artifacts on id = artifact_id"
CHECKPOINTS += " where kind = 'checkpoint'"


def sample(days):
    contexts = (
        f'<instance id="{label}{day}"><answer senseid="{label}"/>'
        f"<context>On day {day} they {words} <head>bank</head>.</context></instance>"
        for label, words in PLACES.items()
        for day in days
    )
    return f'<corpus><lexelt item="bank.n">{"".join(contexts)}</lexelt></corpus>'


@pytest.fixture(scope="module")
def files(tmp_path_factory):
    folder = tmp_path_factory.mktemp("tagger files")
    small_encoder(folder / "encoder", layers=1)
    small_encoder(folder / "glosses", layers=1, width=24)  # it has all of WordNet to read
    for name, days in ("mine", range(60)), ("test", range(60, 70)), ("more", range(70, 75)):
        (folder / f"{name}.xml").write_text(sample(days))
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("WSDBATCH_LEASE_SECONDS", "10")
        patch.setenv("WSDBATCH_TRAINING_THREADS", "1")
        yield folder


@pytest.fixture(scope="module")
def settings(files):
    return ["train=mine", f"model={files / 'encoder'}", f"gloss_model={files / 'glosses'}"]


@pytest.fixture(scope="module")
def trained(copy_of_new_home, files, settings):
    """Two jobs ask for the same tagger at once, and the worker that trains it is killed."""
    wsd = copy_of_new_home(files / "home")
    try:
        wsd("up", "--workers", "0")
        for name in "mine", "test", "more":
            wsd("dataset", "import", name, files / f"{name}.xml")
        for name in "test", "more":
            wsd("submit", name, "tagger", *settings)
        wsd("up", "--workers", "2")
        eventually(lambda: wsd.value(CHECKPOINTS), seconds=600)
        wsd.trainers = eventually(lambda: _trainers(wsd))
        wsd.waiting = wsd.value("select max(waiting_for) from jobs")
        for worker in wsd.private.workers.process().children():
            worker.kill()
        wsd.runs = [wsd.rows("resume", job, "--wait")[0] for job in (1, 2)]
        yield wsd
    finally:
        wsd("down")


def _trainers(wsd):
    return wsd.value(f"select array_agg(holder) from ({IS_TRAINING}) as training")


def test_one_worker_trains_for_all_and_its_death_loses_no_job(trained):
    assert len(trained.trainers) == 1
    assert "is making the same" in trained.waiting
    assert [(run["total"], run["f1"]) for run in trained.runs] == [(20, 1), (10, 1)]
    models = trained.rows("model", "list")
    (name,) = (model["name"] for model in models if model["kind"] == "trained")
    assert name.startswith("tagger-quick-mine-")
    for run in trained.runs:
        assert run["params"]["trained"] == name
        assert run["params"]["dtype"] in extra.NUMBER_FORMATS
    assert trained.value(CHECKPOINTS) == 0
    assert trained.value("select min(confidence) from instance_results") > 0.5
    assert trained.rows("explain", trained.runs[0]["run_id"], "water60")[0]["evidence"]["context"]


def test_later_runs_share_the_tagger_and_record_their_format(trained, settings):
    runs = trained.rows("submit", "test", "tagger", *settings, "prior=0,1", "dtype=int8", "--wait")
    assert [(run["f1"], run["params"]["dtype"]) for run in runs] == [(1, "int8")] * 2
    assert {run["params"]["trained"] for run in runs} == {trained.runs[0]["params"]["trained"]}
    assert trained.run("test", "tagger", *settings)["params"] == trained.runs[0]["params"]


def test_it_is_not_scored_on_what_it_has_learnt(trained):
    name = trained.runs[0]["params"]["trained"]
    assert "has learnt" in trained("submit", "mine", "tagger", f"trained={name}", status=2).err


def test_it_moves_as_one_file_and_needs_no_service(trained, own_wsd, files, settings, tmp_path):
    name, file = trained.runs[0]["params"]["trained"], tmp_path / "my.tagger"
    trained("model", "export", name, "-o", file)
    wsd = own_wsd
    wsd("up", "--workers", "1")
    wsd("model", "import", file)
    wsd("dataset", "import", "test", files / "test.xml")
    assert wsd.answers(wsd.run("test", "tagger", f"trained={name}")) == trained.answers(
        trained.runs[0]
    )
    wsd("dataset", "import", "mine", files / "mine.xml")
    assert wsd.run("test", "tagger", *settings)["params"]["trained"] == name
    assert wsd.rows("artifact", "list") == []  # so nothing was trained again
    wsd("down")

    command = [sys.executable, "-X", "importtime", "-m", "wsdbatch", "disambiguate"]
    for home in wsd.home, trained.home:
        done = subprocess.run(
            [
                *command,
                "We swam to a muddy bank",
                "--word",
                "bank",
                "--method",
                "tagger",
                *settings,
            ],
            env=os.environ | {"WSDBATCH_HOME": str(home), "HF_HUB_OFFLINE": "1"},
            capture_output=True,
            text=True,
        )
        assert "water" in done.stdout, done.stderr[-500:]
        assert not re.search(r"\| +(torch|sqlalchemy)$", done.stderr, re.MULTILINE)

    wsd("model", "remove", name)
    gone = wsd("disambiguate", "a bank", "--method", "tagger", *settings, status=2)
    assert "has not been trained" in gone.err


def test_a_damaged_file_is_refused_whole(trained, tmp_path):
    name, file = trained.runs[0]["params"]["trained"], tmp_path / "good"
    trained("model", "export", name, "-o", file)
    before = trained.rows("model", "list")

    def refusal(content, *added):
        (bad := tmp_path / "bad").write_bytes(content)
        for member in added:
            with zipfile.ZipFile(bad, "a") as archive:
                archive.writestr(member, "{}")
        return trained("model", "import", bad, "--name", "other", status=1).err

    content = file.read_bytes()
    assert "damaged" in refusal(content[: len(content) // 2])
    assert "damaged" in refusal(content[:100_000] + b"changed" + content[100_007:])
    assert "no file such as" in refusal(content, "pytorch_model.bin")
    assert "have changed" in refusal(content, "more.json")
    assert trained.rows("model", "list") == before


def test_an_untrained_tagger_says_how_to_get_one(lexicon, files, offline):
    assert "make neural" in offline("disambiguate", "a bank", "--method", "tagger", status=2).err


def test_a_short_sentence_that_two_texts_share_is_no_reason_to_train_again(trained, files, write):
    def imported(name, *sentences):
        target = '<instance id="t{}" lemma="bank" pos="NOUN">bank</instance>'
        xml = "".join(
            f"<sentence>{words} {target.format(number)}</sentence>"
            for number, words in enumerate(sentences)
        )
        key = "".join(f"t{number} bank%1:14:00::\n" for number in range(len(sentences)))
        path = write(f"{name}.xml", f'<corpus><text id="d">{xml}</text></corpus>')
        trained("dataset", "import", name, path, "--key", write(f"{name}.key", key))

    def leaves_out(name):
        (run,) = trained.rows("submit", name, "tagger", "train=known", *models)
        trained("cancel", run["job_id"])
        signed = trained.value(f"select signed from runs where id = {run['run_id']}")
        return "left_out_of_training" in signed

    short, long = "I went to the", "Before it got dark we all had to go to the"
    models = [f"model={files / 'encoder'}", f"gloss_model={files / 'glosses'}"]
    others = [f"See branch {number} of the" for number in range(300)]
    trained("up", "--workers", "0")
    imported("known", short, long, "One", "Two", "Three")
    imported("chance", short, *others)
    imported("copy", long, *others)
    imported("small", short, *others[:5])
    assert list(map(leaves_out, ["chance", "copy", "small"])) == [False, True, True]


def test_it_learns_from_a_sample_of_joined_sets(trained, settings):
    wsd, sample = trained, ("train=mine+more", "examples=20", *settings[1:])
    wsd("up", "--workers", "2")
    run = wsd.run("test", "tagger", *sample)
    assert run["params"]["trained"].startswith("tagger-quick-mine+more-")
    assert run["attempted"] == run["total"]
    reused = f"trained={run['params']['trained']}"
    assert "has learnt from more" in wsd("submit", "more", "tagger", reused, status=2).err
    assert (
        "already trained" in wsd("submit", "test", "tagger", reused, "fraction=0.5", status=2).err
    )
