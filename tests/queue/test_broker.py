"""Which broker is used, and how."""

import shlex
import socket
import subprocess

import pytest
import redis
import trustme

from wsdbatch.queue.broker import Broker, queue_of
from wsdbatch.services.programs import program


def test_celerys_own_settings_change_nothing(own_wsd, tmp_path):
    elsewhere = f"redis+socket://{tmp_path}/no-such-broker"
    for name in "BROKER_URL", "BROKER_READ_URL", "BROKER_WRITE_URL", "RESULT_BACKEND":
        own_wsd.environment[f"CELERY_{name}"] = elsewhere
    out, err = own_wsd.spawn(
        "submit", "semcor-sample", "random", "--pos", "r", "--wait"
    ).communicate(timeout=120)
    assert " done " in out, err
    assert "broker" not in err


@pytest.fixture
def tls_broker(programs, tmp_path):
    """A Valkey whose certificate is for 127.0.0.1. Gives its port, and the authority's file."""
    authority, certificate, trusted = trustme.CA(), tmp_path / "server.pem", tmp_path / "ca.pem"
    authority.issue_cert("127.0.0.1").private_key_and_cert_chain_pem.write_to_path(certificate)
    authority.cert_pem.write_to_path(trusted)
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    options = f"--port 0 --bind 127.0.0.1 --tls-port {port} --tls-auth-clients no --save ''"
    files = ["--tls-cert-file", certificate, "--tls-key-file", certificate]
    command = [program("valkey-server"), *shlex.split(options), *files]
    with subprocess.Popen(command, stdout=subprocess.PIPE, cwd=tmp_path) as server:
        assert any(b"Ready to accept" in line for line in server.stdout)
        yield port, trusted
        server.kill()


def test_tls_checks_the_certificate_and_its_name(tls_broker, capsys):
    port, trusted = tls_broker
    client = redis.Redis("127.0.0.1", port, ssl=True, ssl_ca_certs=str(trusted))
    for url in f"127.0.0.1:{port}/1", f"localhost:{port}/0?ssl_ca_certs={trusted}":
        Broker(f"rediss://{url}").wake("code", 1)
        assert "certificate verify failed" in capsys.readouterr().err
    assert client.info("keyspace") == {}
    Broker(f"rediss://127.0.0.1:{port}/0?ssl_ca_certs={trusted}").wake("code", 1)
    assert client.llen(queue_of("code")) == 1
