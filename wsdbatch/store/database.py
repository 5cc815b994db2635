"""Connections, and the schema's version."""

import errno
import re
from pathlib import Path

import psycopg
from sqlalchemy import Connection, Engine, create_engine, func, make_url, select, text
from sqlalchemy.exc import ArgumentError

from wsdbatch.errors import UsageError, WsdError
from wsdbatch.store.tables import REVISION

_PACKAGE = Path(__file__).parent.parent
# The wheel has the migrations inside the package; a checkout has them beside it.
MIGRATIONS = next(
    folder for folder in (_PACKAGE / "_migrations", _PACKAGE.parent / "alembic") if folder.is_dir()
)
# SQLSTATEs of lost connections and locks, a full disk, too many connections and a shutdown.
_OUTAGES = ("08", "25P03", "40", "53100", "53300", "57P")
_ENCODING_ERRORS = (
    psycopg.errors.UntranslatableCharacter,
    psycopg.errors.FeatureNotSupported,
)
# The same errors arise in any database for a NUL character, and then name no second encoding.
_ENCODING_NAMED = re.compile(r"no equivalent in encoding|server's encoding|and SQL_ASCII")
UTF8_CURE = (
    "Create one with `createdb --encoding=UTF8 --locale=C --template=template0 NAME`, and name it "
    "in WSDBATCH_DATABASE_URL. `wsdbatch db backup` and `wsdbatch db restore` carry data over"
)


def open_engine(url: str) -> Engine:
    try:
        parsed = make_url(url)
    except (ArgumentError, ValueError):
        parsed = None
    if parsed is None or not parsed.drivername.startswith("postgres"):
        raise UsageError("WSDBATCH_DATABASE_URL must be like postgresql://user:password@host/name")
    return create_engine(
        parsed.set(drivername="postgresql+psycopg"),
        pool_pre_ping=True,
        hide_parameters=True,
        connect_args={
            "client_encoding": "utf8",  # the server converts, whatever its own encoding
            # A server that is cut off must give an error soon, rather than silence for hours.
            "connect_timeout": 10,
            "keepalives_idle": 10,
            "keepalives_interval": 5,
            "tcp_user_timeout": 30_000,
            "prepare_threshold": None,  # so that a pooler such as PgBouncer can sit between
        },
    )


def is_outage(error: BaseException) -> bool:
    """Whether the database or the disk is at fault, so that the same work may succeed later."""
    if isinstance(error, psycopg.OperationalError | psycopg.errors.IdleInTransactionSessionTimeout):
        return error.sqlstate is None or error.sqlstate.startswith(_OUTAGES)
    return isinstance(error, OSError) and error.errno == errno.ENOSPC


def lock(connection: Connection, name: str) -> None:
    """Wait for the named lock, and hold it until the transaction ends."""
    connection.execute(select(func.pg_advisory_xact_lock(func.hashtextextended(name, 0))))


def shares_sessions(engine: Engine) -> bool:
    """Whether a pooler lends the server's sessions to its clients, a transaction at a time."""
    sessions = []
    with engine.connect() as first, engine.connect() as second:
        for connection in [first, second] * 5:
            with connection.begin():
                sessions.append(connection.scalar(select(func.pg_backend_pid())))
    return sessions != sessions[:2] * 5 or sessions[0] == sessions[1]


def schema_revision(engine: Engine) -> str:
    """The last migration applied; empty for a new database."""
    with engine.connect() as connection:
        if connection.scalar(select(func.to_regclass("alembic_version"))) is None:
            return ""
        revision: str = connection.scalar(text("select version_num from alembic_version")) or ""
    if revision > REVISION:
        raise WsdError("a newer wsdbatch wrote this database; update yours, as with `git pull`")
    return revision


def check_schema(engine: Engine) -> None:
    if schema_revision(engine) != REVISION:
        raise WsdError("the database's schema is missing or old; run `wsdbatch db upgrade`")


def require_utf8(engine: Engine) -> None:
    with engine.connect() as connection:
        encoding = connection.scalar(text("show server_encoding"))
    if encoding != "UTF8":
        raise WsdError(
            f"the database is in {encoding}, and wsdbatch needs one in UTF8. {UTF8_CURE}"
        )


def is_encoding_error(error: BaseException) -> bool:
    """Whether a database that is not in UTF8 has met text that it cannot hold or give back."""
    return isinstance(error, _ENCODING_ERRORS) and _ENCODING_NAMED.search(str(error)) is not None


def upgrade(engine: Engine, revision: str = REVISION) -> None:
    current_revision = schema_revision(engine)
    if current_revision == revision:
        return
    if not current_revision:
        require_utf8(engine)
    from alembic import command, config  # slow to import, and seldom needed

    settings = config.Config()
    settings.set_main_option("script_location", str(MIGRATIONS).replace("%", "%%"))
    with engine.begin() as connection:
        settings.attributes["connection"] = connection
        command.upgrade(settings, revision)
