"""Databases and clients that are not in UTF-8."""

from unittest import mock

import psycopg
import pytest
from sqlalchemy.exc import DBAPIError
from support import TINY_KEY, TINY_XML, Cli

from wsdbatch.services.connection import Service
from wsdbatch.store import database


@pytest.fixture
def new_database(own_wsd):
    own_wsd("up", "--workers", "0")
    url = own_wsd.private.database_url

    def create(encoding, has_schema=False):
        name = encoding.lower()
        with psycopg.connect(url, user="postgres", autocommit=True) as superuser:
            superuser.execute(
                f"create database {name} owner wsdbatch encoding '{encoding}' template template0"
            )
        cli = Cli(own_wsd.home)
        cli.service = Service(url.replace("/wsdbatch?", f"/{name}?"), own_wsd.private.broker_url)
        cli.environment["WSDBATCH_DATABASE_URL"] = cli.service.database_url
        cli.environment["WSDBATCH_BROKER_URL"] = cli.service.broker.url
        if has_schema:  # as older versions made it
            with mock.patch.object(database, "require_utf8"):
                cli("db", "upgrade")
        return cli

    return create


@pytest.fixture
def importing(write):
    def arguments(name, word):
        text = write(f"{name}.xml", TINY_XML.replace(">money<", f">{word}<"))
        return "dataset", "import", name, text, "--key", write("key", TINY_KEY)

    return arguments


def stored_words(cli):
    return [
        row["word"] for row in cli.sql("select texts[3] as word from sentences where number = 0")
    ]


@pytest.mark.parametrize("encoding", ["LATIN1", "SQL_ASCII"])
def test_no_schema_is_made_in_another_encoding(new_database, encoding, write):
    cli = new_database(encoding)
    for call in ["upgrade"], ["restore", write("backup", "")]:
        error = cli("db", *call, status=1).err
        assert encoding in error and "createdb --encoding=UTF8" in error
    assert cli.value("select count(*) from pg_tables where schemaname = 'public'") == 0


def test_an_existing_latin1_database_holds_what_it_can(new_database, importing, tmp_path):
    old = new_database("LATIN1", has_schema=True)
    old(*importing("french", "café"))
    assert "not in UTF8" in old(*importing("greek", "λόγος"), status=1).err
    assert stored_words(old) == ["café"]

    old("db", "backup", tmp_path / "backup")
    new = new_database("UTF8")
    new("db", "restore", tmp_path / "backup")
    new(*importing("greek", "λόγος"))
    assert sorted(stored_words(new)) == ["café", "λόγος"]


def test_an_existing_sql_ascii_database_opens(new_database, importing):
    old = new_database("SQL_ASCII", has_schema=True)
    old(*importing("greek", "λόγος"))
    assert stored_words(old) == ["λόγος"]
    with pytest.raises(DBAPIError) as caught:
        old.value(r"""select '"\u03bb"'::jsonb""")
    assert database.is_encoding_error(caught.value.orig)


def test_the_environment_does_not_choose_the_encoding(wsd, monkeypatch):
    wsd("up")
    monkeypatch.setenv("PGCLIENTENCODING", "LATIN1")
    engine = database.open_engine(wsd.private.database_url)
    with engine.connect() as connection:
        assert connection.exec_driver_sql("select ascii('λ')").scalar() == ord("λ")
        with pytest.raises(DBAPIError) as caught:
            connection.exec_driver_sql(r"""select '"\u0000"'::jsonb""")
    engine.dispose()
    assert not database.is_encoding_error(caught.value.orig)
