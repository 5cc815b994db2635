"""Fixtures on the real parts: WordNet, PostgreSQL, Valkey and workers.

What cannot be downloaded skips the tests that need it, except in CI, where it fails them.
"""

import os
import subprocess

# One thread each, as in the workers: two processes of tests would fight over the cores.
os.environ |= {f"{library}_NUM_THREADS": "1" for library in ("OMP", "OPENBLAS", "MKL")}

import pytest
from hypothesis import settings as hypothesis_settings
from small_inventory import small_lexicon
from support import CHECKOUT, TINY_KEY, TINY_XML, Cli, fetched, unavailable

from wsdbatch.catalogue.lexicon import local_lexicon
from wsdbatch.catalogue.loading import ensure_lexicon
from wsdbatch.common import settings
from wsdbatch.downloads.nltk_data import PARTS, nltk_part
from wsdbatch.services.programs import program

hypothesis_settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
hypothesis_settings.load_profile("seeded")


def pytest_collection_modifyitems(items):
    for item in items:
        if "programs" in item.fixturenames:
            item.add_marker("service")


@pytest.fixture(scope="session", autouse=True)
def never_the_users_own_services(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.delenv("WSDBATCH_DATABASE_URL", raising=False)
        patch.delenv("WSDBATCH_BROKER_URL", raising=False)
        patch.setenv("WSDBATCH_HOME", str(tmp_path_factory.mktemp("unused")))
        yield


@pytest.fixture(scope="session")
def lexicon():
    fetched(lambda: list(map(nltk_part, PARTS)), "NLTK's data")
    return local_lexicon()


@pytest.fixture(scope="session")
def mirror():
    folder = settings.mirror()
    if not (folder and folder.is_dir()):
        unavailable("WSDBATCH_MIRROR does not name the folder of benchmark data")
    return folder


@pytest.fixture(scope="session")
def programs():
    fetched(lambda: program("postgres"), "PostgreSQL and Valkey")


@pytest.fixture(scope="session")
def copy_of_new_home(programs, lexicon, tmp_path_factory):
    """Creating a database and loading WordNet take seconds; copying the result does not."""
    template = Cli(tmp_path_factory.mktemp("template") / "home")
    template("up", "--workers", "0")
    ensure_lexicon(template.service.engine)
    template("down")

    def copy(home):
        subprocess.run(["cp", "-Rp", template.home, home], check=True)
        return Cli(home)

    return copy


@pytest.fixture(scope="session")
def wsd(programs, lexicon, tmp_path_factory):
    """The command line, on services that the tests share."""
    cli = Cli(tmp_path_factory.mktemp("shared") / "a home with spaces")
    yield cli
    cli("down")


@pytest.fixture
def own_wsd(copy_of_new_home, tmp_path):
    """The command line, on services that the test may break."""
    cli = copy_of_new_home(tmp_path / ("a long way down " * 8))
    yield cli
    cli("down")


@pytest.fixture
def with_plugins(own_wsd, write, monkeypatch):
    """The same with the methods of `tests/plugin`, and the data set `tiny`."""
    plugins = str(CHECKOUT / "tests/plugin")
    monkeypatch.syspath_prepend(plugins)
    own_wsd.environment["PYTHONPATH"] = os.pathsep.join([plugins, str(CHECKOUT / "tests")])
    own_wsd("dataset", "import", "tiny", write("t.xml", TINY_XML), "--key", write("k", TINY_KEY))
    return own_wsd


@pytest.fixture(scope="session")
def small(tmp_path_factory):
    """A lexicon that fits in one's head."""
    return small_lexicon(tmp_path_factory.mktemp("small"))


@pytest.fixture
def offline(tmp_path):
    """The command line, for commands that must start no services."""
    cli = Cli(tmp_path / "home")
    yield cli
    started = cli.home.exists()
    cli("down")
    assert not started


@pytest.fixture
def write(tmp_path):
    def write_file(name, content):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    return write_file
