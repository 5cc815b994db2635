"""Finds methods by name, this package's own as well as those of other packages."""

from functools import cache
from importlib import metadata
from importlib.metadata import entry_points
from typing import TYPE_CHECKING

from wsdbatch.common.checksums import file_checksum, sign
from wsdbatch.common.progress import notice
from wsdbatch.errors import UnknownNameError, WsdError
from wsdbatch.methods.source_files import source_files

if TYPE_CHECKING:  # so that names can be listed without importing NumPy
    from wsdbatch.methods.method import Method

GROUP = "wsdbatch.methods"


def method_names() -> list[str]:
    return sorted(entry_points(group=GROUP).names)


@cache
def method_class(name: str) -> "type[Method]":
    if name not in method_names():
        raise UnknownNameError("method", name, method_names())
    try:
        found: type[Method] = entry_points(group=GROUP)[name].load()
    except Exception as error:
        raise WsdError(f"the method {name} cannot be loaded: {error!r}") from error
    return found


def runnable_class(name: str) -> "type[Method]":
    if problem := method_class(name).missing():
        raise WsdError(f"{name} cannot run: {problem}")
    return method_class(name)


def loadable_methods() -> "dict[str, type[Method]]":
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
    if cls.__module__.partition(".")[0] == "wsdbatch":
        return version
    checksums = list(map(file_checksum, source_files(cls.__module__)))
    return f"{version} {sign(checksums)[:12]}"


@cache
def code_with_libraries(name: str) -> str:
    """What a worker must have to do a job, such as `lesk 1.2 numpy-2.3.1 scipy-1.16.0`."""
    versions = []
    for library in method_class(name).libraries:
        try:
            versions.append(f"{library}-{metadata.version(library)}")
        except metadata.PackageNotFoundError:
            problem = f"its `libraries` has {library!r}, and pip knows no package of that name"
            raise WsdError(f"{name} cannot run: {problem}") from None
    return " ".join([code_version(name), *versions])
