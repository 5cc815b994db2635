"""The package as others install it: from a wheel or a git URL, and run outside the checkout."""

import os
import re
import shlex
import shutil
import subprocess
import sys
from functools import partial
from pathlib import Path

import pytest

CHECKOUT = Path(__file__).parents[1]


def run(*command, **options):
    result = subprocess.run(list(map(str, command)), capture_output=True, text=True, **options)
    assert result.returncode == 0, result.stderr
    return result.stdout


def pip(command, *arguments):
    run(sys.executable, "-m", "pip", command, "--no-deps", "--no-build-isolation", *arguments)


def files(site):
    found = (path for path in (site / "wsdbatch").rglob("*") if "__pycache__" not in path.parts)
    return {path.relative_to(site): path.read_bytes() for path in found if path.is_file()}


@pytest.fixture(scope="module")
def from_wheel(tmp_path_factory):
    folder = tmp_path_factory.mktemp("wheel")
    pip("wheel", "--wheel-dir", folder, CHECKOUT)
    pip("install", "--no-compile", "--target", folder / "site", *folder.glob("*.whl"))
    return folder / "site"


def test_a_git_url_installs_what_the_wheel_does(from_wheel, tmp_path):
    copy = tmp_path / "repository"
    shutil.copytree(CHECKOUT, copy, ignore=shutil.ignore_patterns(".*", "__pycache__"))
    git = "git", "-C", copy, "-c", "user.name=test", "-c", "user.email=test@example.org"
    for step in ["init"], ["add", "."], ["commit", "-m", "All"]:
        run(*git, *step)
    pip("install", "--no-compile", "--target", tmp_path / "site", f"git+{copy.as_uri()}")
    assert files(tmp_path / "site") == files(from_wheel)
    assert {path.name for path in from_wheel.iterdir() if not path.suffix} == {"bin", "wsdbatch"}


@pytest.fixture(scope="module")
def installed(from_wheel, programs, lexicon, tmp_path_factory):
    """Runs the wheel's command in an empty folder, with a home of its own."""
    folder = tmp_path_factory.mktemp("elsewhere")
    settings = {"PYTHONPATH": str(from_wheel), "WSDBATCH_HOME": str(folder / "home")}
    options = {"env": os.environ | settings, "cwd": folder}
    where = "from wsdbatch.store.database import MIGRATIONS; print(MIGRATIONS)"
    assert run(sys.executable, "-c", where, **options).startswith(str(from_wheel))
    command = partial(run, from_wheel / "bin/wsdbatch", **options)
    yield command
    command("down")


@pytest.fixture(scope="module")
def demo(installed):
    return installed("demo")


def test_the_wheel_runs_the_demo(demo):
    assert "flattered" in demo
    assert "from word_scores" in demo
    assert any(line.startswith("person ") for line in demo.splitlines())


def test_the_readmes_commands_follow_it(installed, demo, mirror):
    lines = re.findall(r"^wsdbatch (.*)", (CHECKOUT / "README.md").read_text(), re.MULTILINE)
    tagged, runs, words, *_ = [installed(*shlex.split(line)) for line in lines]
    assert "tracked_vehicle%1:06:00::" in tagged
    assert runs.count(" done ") == 6
    assert words.splitlines()[2].startswith("gene ")  # the commonest noun of senseval2
