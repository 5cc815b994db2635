"""The schema, the private services and downloads."""

import hashlib
import re
import threading
import zipfile
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest
import yaml
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from alembic.script import ScriptDirectory
from support import CHECKOUT

from wsdbatch.downloads import nltk_data
from wsdbatch.downloads.remote_files import download, fetch
from wsdbatch.errors import DownloadError, WsdError
from wsdbatch.store.database import MIGRATIONS
from wsdbatch.store.tables import REVISION, metadata


def test_migrations_and_tables_agree(wsd):
    wsd("up")
    assert ScriptDirectory(str(MIGRATIONS)).get_current_head() == REVISION
    with wsd.service.engine.connect() as connection:
        assert compare_metadata(MigrationContext.configure(connection), metadata) == []


def test_every_column_of_every_view_has_a_comment(wsd):
    columns = wsd.sql(
        """select attname, col_description(attrelid, attnum) as comment
        from pg_attribute join pg_class on pg_class.oid = attrelid
        where relkind = 'v' and relnamespace = 'public'::regnamespace"""
    )
    assert len(columns) > 50
    assert [column for column in columns if not column["comment"]] == []


def test_private_services_are_closed_to_others(wsd):
    wsd("up")
    for daemon in wsd.private.postgres, wsd.private.valkey:
        assert daemon.process().net_connections("inet") == []
        paths = {Path(one.laddr) for one in daemon.process().net_connections("unix") if one.laddr}
        assert {path.parent.stat().st_mode & 0o777 for path in paths} == {0o700}
    assert wsd.home.stat().st_mode & 0o777 == 0o700
    assert wsd.value("select current_setting('is_superuser')") == "off"


def test_a_shared_database_of_another_version_names_the_cure(own_wsd):
    own_wsd("up", "--workers", "0")
    url = own_wsd("db", "url").out.strip()
    with own_wsd.service.engine.begin() as connection:
        connection.exec_driver_sql("drop schema public cascade; create schema public")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("WSDBATCH_DATABASE_URL", url)
        assert "or neither" in own_wsd("status", status=2).err
        patch.setenv("WSDBATCH_BROKER_URL", own_wsd.private.broker_url)
        assert "wsdbatch db upgrade" in own_wsd("status", status=1).err
        own_wsd("db", "upgrade")
        assert own_wsd.rows("status") == []
        own_wsd.value("update alembic_version set version_num = '9999' returning 1")
        assert "newer wsdbatch" in own_wsd("db", "upgrade", status=1).err


def test_errors_show_no_password(wsd, server, monkeypatch, tmp_path):
    wsd("up")
    database, broker = wsd.private.database_url, wsd.private.broker_url
    with_password = database.replace("@", ":hunter2@")
    address = server.removeprefix("http://")
    cases = [
        (f"postgresql://me:hunter2@/db?host={tmp_path}", broker, 1, "No such file"),
        (with_password.replace("/wsdbatch?", "/absent?"), broker, 1, '"absent" does not exist'),
        (database.replace("/wsdbatch?", "/absent?password=hunter2&"), broker, 1, "absent"),
        (f"postgresql://me:hunter2@{address}x/db", broker, 2, "WSDBATCH_DATABASE_URL must"),
        (f"mysql://me:hunter2@{address}/db", broker, 2, "WSDBATCH_DATABASE_URL must"),
        (with_password, f"redis://:hunter2/x@{address}/0", 2, "WSDBATCH_BROKER_URL must"),
    ]
    for database_url, broker_url, status, cause in cases:
        for call in ["status"], ["db", "backup", tmp_path / "backup"]:
            with monkeypatch.context() as patch:
                patch.setenv("WSDBATCH_DATABASE_URL", database_url)
                patch.setenv("WSDBATCH_BROKER_URL", broker_url)
                printed = wsd(*call, status=status)
            assert cause in printed.err
            assert "hunter2" not in printed.out + printed.err


def test_compose_is_closed_by_default():
    text = (CHECKOUT / "docker-compose.yml").read_text()
    # Every variable is required, so none is empty or has a default that everyone knows.
    filled_in = re.sub(r"\$\{(\w+):\?[^}]+\}", r"<\1>", text)
    assert "$" not in filled_in
    compose = yaml.safe_load(filled_in)
    services, password = compose["services"], "<WSDBATCH_PASSWORD>"
    assert set(services) == {"postgres", "broker", "migrate", "worker"}
    ports = [port for service in services.values() for port in service.get("ports", [])]
    assert [port.split(":")[0] for port in ports] == ["127.0.0.1"] * 2
    assert not any({"network_mode", "privileged"} & set(service) for service in services.values())

    assert services["postgres"]["environment"] == {
        "POSTGRES_PASSWORD": "<WSDBATCH_SUPERUSER_PASSWORD>",
        "POSTGRES_INITDB_ARGS": "--encoding=UTF8",
    }
    assert filled_in.count("<WSDBATCH_SUPERUSER_PASSWORD>") == 1
    role = compose["configs"]["role"]["content"]
    assert f"create role wsdbatch login password '{password}';" in role
    assert "superuser" not in role.lower()
    assert services["broker"]["command"][-2:] == ["--requirepass", password]
    for client in "migrate", "worker":
        given = {name: value for name, value in services[client]["environment"].items() if value}
        assert given == {
            "WSDBATCH_DATABASE_URL": f"postgresql://wsdbatch:{password}@postgres/wsdbatch",
            "WSDBATCH_BROKER_URL": f"redis://:{password}@broker:6379/0",
        }


@pytest.fixture
def server(tmp_path):
    handler = partial(SimpleHTTPRequestHandler, directory=tmp_path / "served")
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as running:
        threading.Thread(target=running.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{running.server_port}"
        running.shutdown()


def test_a_partial_download_is_never_kept(server, write, tmp_path):
    checksum, target = hashlib.sha256(b"whole file").hexdigest(), tmp_path / "cache" / "file"
    write("served/file", "whole")
    with pytest.raises(DownloadError, match="SHA256"):
        download(f"{server}/file", checksum, target)
    assert list(target.parent.iterdir()) == []
    write("served/file", "whole file")
    assert download(f"{server}/file", checksum, target).read_text() == "whole file"


def test_the_mirror_is_checked_too(write, tmp_path, monkeypatch):
    write("unified/ALL/ALL.data.xml", "<corpus/>")
    monkeypatch.setenv("WSDBATCH_MIRROR", str(tmp_path))
    with pytest.raises(WsdError, match="SHA-256"):
        fetch("unified/ALL/ALL.data.xml")


def test_a_users_other_copy_of_nltk_data_is_passed_over(
    lexicon, server, write, tmp_path, monkeypatch
):
    right = {path.name: path.read_bytes() for path in nltk_data.nltk_part("wordnet_ic").iterdir()}
    with zipfile.ZipFile(write("served/corpora/wordnet_ic.zip", b""), "w") as archive:
        for name, content in right.items():
            archive.writestr(f"wordnet_ic/{name}", content)
    write("own/corpora/wordnet_ic/stoplist.txt", "edited")
    monkeypatch.setattr("nltk.data.path", [str(tmp_path / "own")])
    monkeypatch.setattr(nltk_data, "SERVER", server)
    monkeypatch.setenv("WSDBATCH_CACHE", str(tmp_path / "cache"))
    assert {p.name: p.read_bytes() for p in nltk_data.nltk_part("wordnet_ic").iterdir()} == right
