"""The package as others install it: from a wheel or a git URL, and run outside the checkout."""

import os
import shutil
import subprocess
import sys
from contextlib import contextmanager
from functools import partial
from pathlib import Path

import pytest
from test_docs import examples, follow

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


@pytest.fixture(scope="module")
def from_git(tmp_path_factory):
    folder = tmp_path_factory.mktemp("git")
    copy = folder / "repository"
    shutil.copytree(CHECKOUT, copy, ignore=shutil.ignore_patterns(".*", "__pycache__"))
    git = "git", "-C", copy, "-c", "user.name=test", "-c", "user.email=test@example.org"
    for step in ["init"], ["add", "."], ["commit", "-m", "All"]:
        run(*git, *step)
    pip("install", "--no-compile", "--target", folder / "site", f"git+{copy.as_uri()}")
    return folder / "site"


def test_a_git_url_installs_what_the_wheel_does(from_git, from_wheel):
    assert files(from_git) == files(from_wheel)
    assert {path.name for path in from_wheel.iterdir() if not path.suffix} == {"bin", "wsdbatch"}


@pytest.fixture(scope="module")
def elsewhere(programs, lexicon, tmp_path_factory):
    """An empty folder. Both installations have their home there, so the second demo is quick."""
    return tmp_path_factory.mktemp("elsewhere")


@contextmanager
def command_of(site, folder):
    settings = {"PYTHONPATH": str(site), "WSDBATCH_HOME": str(folder / "home")}
    options = {"env": os.environ | settings, "cwd": folder}
    where = "from wsdbatch.store.database import MIGRATIONS; print(MIGRATIONS)"
    assert run(sys.executable, "-c", where, **options).startswith(str(site))
    command = partial(run, site / "bin/wsdbatch", **options)
    try:
        yield command
    finally:
        command("down")


def check_demo(wsdbatch, folder):
    demo = wsdbatch("demo")
    assert "interest_rate%1:21:00::" in demo
    assert demo.count("just now") == 3
    assert "UKB" in demo or "flatters" in demo  # the latter where `all` cannot be downloaded
    (report,) = folder.glob("demo-report*.html")
    assert "first-sense" in report.read_text()
    report.unlink()


def check_tag(wsdbatch, folder, text):
    (folder / "story.txt").write_text(text)
    assert "Sense=bank%1:14:00::" in wsdbatch("tag", "story.txt", "--method", "lesk")


def test_the_wheel_runs_the_demo_and_then_the_readme(from_wheel, elsewhere, request):
    with command_of(from_wheel, elsewhere) as wsdbatch:
        check_demo(wsdbatch, elsewhere)
        request.getfixturevalue("mirror")  # only what follows needs it
        follow(examples("../README.md", "console"), wsdbatch)


def test_the_wheel_tags(from_wheel, elsewhere):
    with command_of(from_wheel, elsewhere) as wsdbatch:
        check_tag(wsdbatch, elsewhere, "Banks lend money.")


def test_the_git_installation_runs_the_demo_and_tags(from_git, elsewhere):
    with command_of(from_git, elsewhere) as wsdbatch:
        check_demo(wsdbatch, elsewhere)
        check_tag(wsdbatch, elsewhere, "The bank lends money.")
