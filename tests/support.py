"""Helpers that tests share."""

import io
import json
import os
import shutil
import subprocess
import sys
import time
from contextlib import redirect_stderr, redirect_stdout
from pathlib import Path
from typing import NamedTuple
from unittest import mock

import pytest

from wsdbatch.cli.main import main
from wsdbatch.common import settings
from wsdbatch.downloads.encoders import encoder_files
from wsdbatch.encoders import extra
from wsdbatch.errors import DownloadError
from wsdbatch.inventories.words import Word
from wsdbatch.services.connection import Service
from wsdbatch.services.private import PrivateServices
from wsdbatch.text.instances import Instance, Token

CHECKOUT = Path(__file__).parents[1]
MINILM = "sentence-transformers/all-MiniLM-L6-v2"
TINY_XML = """<?xml version="1.0" encoding="UTF-8"?>
<corpus lang="en" source="tiny">
<text id="d0">
<sentence id="d0.s0">
<wf lemma="she" pos="PRON">She</wf>
<wf lemma="deposit" pos="VERB">deposited</wf>
<wf lemma="money" pos="NOUN">money</wf>
<instance id="t0" lemma="bank" pos="NOUN">bank</instance>
</sentence>
<sentence id="d0.s1">
<instance id="t1" lemma="dog" pos="NOUN">Dogs</instance>
<instance id="t2" lemma="bark" pos="VERB">bark</instance>
<instance id="t3" lemma="bing" pos="NOUN">bing</instance>
<instance id="t4" lemma="aardvark" pos="NOUN">aardvark</instance>
</sentence>
</text>
</corpus>
"""
TINY_KEY = """t0 bank%1:14:00::
t1 dog%1:05:00:: dog%1:18:01::
t2 bark%2:32:00::
t3 bing%1:13:00::
t4 aardvark%1:05:00::
"""
VERBS = {"have": 19, "be": 13, "break": 59, "make": 49, "run": 41, "cut": 41}  # with their senses
CONLLU = """# text = The cats ate mice
1\tThe\tthe\tDET\t_\t_\t2\tdet\t_\t_
2\tcats\tcat\tNOUN\t_\t_\t3\tnsubj\t_\t_
3\tate\teat\tVERB\t_\t_\t0\troot\t_\t_
3.1\tgone\tgo\tVERB\t_\t_\t_\t_\t_\t_
4\tmice\tmouse\tNOUN\t_\t_\t3\tobj\t_\t_
"""


def unavailable(reason):
    if os.getenv("WSDBATCH_TEST_EVERYTHING"):
        pytest.fail(reason)
    pytest.skip(reason)


def needs_root(what):
    if not (settings.is_root() and sys.platform == "linux"):
        unavailable(f"{what} needs root on Linux")


def fetched(fetch, what):
    try:
        return fetch()
    except DownloadError:
        unavailable(f"{what} could not be downloaded")


def small_encoder(folder, layers, width=None):
    """The first layers of MiniLM or, with a width, an untrained model with its tokenizer."""
    if problem := extra.missing():
        unavailable(problem)
    import transformers

    source = fetched(lambda: encoder_files(MINILM), MINILM)[0].parent
    model = transformers.AutoModel.from_pretrained(source, num_hidden_layers=layers)
    if width:
        transformers.set_seed(0)
        sizes = {"hidden_size": width, "intermediate_size": width, "num_attention_heads": 1}
        model.config.update(sizes)
        model = transformers.AutoModel.from_config(model.config)
    model.save_pretrained(folder)
    transformers.AutoTokenizer.from_pretrained(source).save_pretrained(folder)
    return folder


class Outcome(NamedTuple):
    out: str
    err: str


class Cli:
    """Runs commands as the shell would, but in this process, which saves importing each time."""

    def __init__(self, home):
        self.home = home
        self.environment = {"WSDBATCH_HOME": str(home)}
        self.private = PrivateServices(home.resolve())
        self.service = Service(self.private.database_url, self.private.broker_url)

    def __call__(self, *arguments, status=0):
        out, err, code = io.StringIO(), io.StringIO(), 0
        with (
            mock.patch.dict(os.environ, self.environment),
            mock.patch.object(sys, "argv", ["wsdbatch", *map(str, arguments)]),
            redirect_stdout(out),
            redirect_stderr(err),
        ):
            try:
                main()
            except SystemExit as stop:
                code = stop.code
        assert code == status, err.getvalue()
        return Outcome(out.getvalue(), err.getvalue())

    def discard(self):
        """Stop the services and free their disk, which pytest would do only after all tests."""
        self("down")
        shutil.rmtree(self.home, ignore_errors=True)

    def spawn(self, *arguments):
        """Start a command in a process of its own."""
        command = [sys.executable, "-m", "wsdbatch", *map(str, arguments)]
        options = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
        return subprocess.Popen(command, env=os.environ | self.environment, **options)

    def rows(self, *arguments, status=0):
        return json.loads(self(*arguments, "--format", "json", status=status).out)

    def run(self, *arguments):
        """Submit one run, and give its scores."""
        (row,) = self.rows("submit", *arguments, "--wait")
        return row

    def sql(self, query):
        return self.rows("sql", query)

    def value(self, query):
        """One value, read without starting whatever services have stopped."""
        with self.service.engine.begin() as connection:
            return connection.exec_driver_sql(query).scalar()

    def answers(self, run):
        columns = "instance, answer, correct, tied, backed_off, details"
        return self.sql(
            f"select {columns} from instance_results where run_id = {run['run_id']} order by 1"
        )


def verb_glosses(inventory, verb):
    return [inventory.synset(synset).gloss for synset in inventory.synsets_of(Word(verb, "v"))]


def instance_of(text, lemma, pos, id_="t"):
    """An instance from lemmas with spaces between them, the target being `lemma`."""
    words = text.split()
    tokens = tuple(Token(word, word, "") for word in words)
    return Instance(id_, Word(lemma, pos), tokens, words.index(lemma))


def eventually(condition, seconds=120):
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, "it did not happen in time"
        time.sleep(0.02)
    return value
