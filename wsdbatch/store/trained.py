"""Trained models. Unlike an artifact, one has a name, and outlasts the runs that use it."""

from pathlib import Path
from typing import NamedTuple

from sqlalchemy import Connection

from wsdbatch.common.checksums import files_checksum
from wsdbatch.methods.parameters import TRAINED
from wsdbatch.store import resources
from wsdbatch.store.files import save_files
from wsdbatch.store.resources import Resource

KIND = "trained"


class Origin(NamedTuple):
    """How a model came about. It is kept as the resource's details."""

    method: str
    training: str  # a signature of all that the training depended on
    learnt_from: list[str]  # the checksums of data sets
    left_out: str | None  # the checksum of a data set whose instances were not learnt from
    inventory: str  # the name of that of its training set


def find_by_training(connection: Connection, training: str) -> Resource | None:
    stored = resources.listed(connection, TRAINED)
    return next((model for model in stored if model.details["training"] == training), None)


def save_trained(connection: Connection, name: str, folder: Path, origin: Origin) -> Resource:
    files = sorted(folder.iterdir())
    model_id = resources.create(connection, KIND, name)
    save_files(connection, model_id, files)
    megabytes = round(sum(file.stat().st_size for file in files) / 1e6)
    details = origin._asdict() | {"megabytes": megabytes}
    resources.complete(connection, model_id, files_checksum(files), details)
    return resources.by_id(connection, model_id)


def origin_of(model: Resource) -> Origin:
    return Origin(*(model.details[field] for field in Origin._fields))
