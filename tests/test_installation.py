"""The package as others install it: from a wheel or a git URL, and run outside the checkout."""

import os
import shutil
import subprocess
import sys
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


def test_the_wheel_runs_the_demo(from_wheel, programs, lexicon, tmp_path):
    settings = {"PYTHONPATH": str(from_wheel), "WSDBATCH_HOME": str(tmp_path / "home")}
    options = {"env": os.environ | settings, "cwd": tmp_path}
    where = "from wsdbatch.store.database import MIGRATIONS; print(MIGRATIONS)"
    assert run(sys.executable, "-c", where, **options).startswith(str(from_wheel))
    try:
        out = run(from_wheel / "bin/wsdbatch", "demo", **options)
    finally:
        run(from_wheel / "bin/wsdbatch", "down", **options)
    assert "flattered" in out
    assert "from word_scores" in out
    assert any(line.startswith("person ") for line in out.splitlines())
