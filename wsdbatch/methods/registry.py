"""Finds methods by name, this package's own as well as those of other packages."""

import inspect
import sys
from functools import cache
from importlib import metadata
from importlib.metadata import entry_points
from pathlib import Path

from wsdbatch.common.checksums import file_checksum, sign
from wsdbatch.common.progress import notice
from wsdbatch.errors import UnknownNameError, WsdError
from wsdbatch.methods.method import Method

GROUP = "wsdbatch.methods"


def method_names() -> list[str]:
    return sorted(entry_points(group=GROUP).names)


@cache
def method_class(name: str) -> type[Method]:
    if name not in method_names():
        raise UnknownNameError("method", name, method_names())
    try:
        found: type[Method] = entry_points(group=GROUP)[name].load()
    except Exception as error:
        raise WsdError(f"the method {name} cannot be loaded: {error!r}") from error
    return found


def runnable_class(name: str) -> type[Method]:
    if problem := method_class(name).missing():
        raise WsdError(f"{name} cannot run: {problem}")
    return method_class(name)


def loadable_methods() -> dict[str, type[Method]]:
    """One broken package must not take the other methods with it."""
    found = {}
    for name in method_names():
        try:
            found[name] = method_class(name)
        except WsdError as error:
            notice(str(error))
    return found


@cache
def code_version(name: str) -> str:
    """Changes whenever the method's answers may.

    Another package's method is signed with its source too, so an edit can reuse no old answer.
    """
    cls = method_class(name)
    version = f"{name} {cls.version}.{cls.shared_code_version}"
    if (package := cls.__module__.partition(".")[0]) == "wsdbatch":
        return version
    folders = map(Path, getattr(sys.modules[package], "__path__", []))
    sources = [path for folder in folders for path in sorted(folder.rglob("*.py"))]
    checksums = [file_checksum(path) for path in sources or [Path(inspect.getfile(cls))]]
    return f"{version} {sign(checksums)[:12]}"


@cache
def code_with_libraries(name: str) -> str:
    """What a worker must have to do a job, such as `lesk 1.2 numpy-2.3.1 scipy-1.16.0`."""
    libraries = (f"{one}-{metadata.version(one)}" for one in method_class(name).libraries)
    return " ".join([code_version(name), *libraries])
