"""Finds methods by name, this package's own as well as those of other packages."""

from functools import cache
from importlib.metadata import entry_points

from wsdbatch.errors import UnknownNameError
from wsdbatch.methods.base import Method
from wsdbatch.similarity import measures

GROUP = "wsdbatch.methods"


def method_names() -> list[str]:
    return sorted(entry_points(group=GROUP).names)


@cache
def method_class(name: str) -> type[Method]:
    if name not in method_names():
        raise UnknownNameError("method", name, method_names())
    found: type[Method] = entry_points(group=GROUP)[name].load()
    return found


def code_version(name: str) -> str:
    """Changes whenever the method's answers may."""
    return f"{name} {method_class(name).version}.{measures.VERSION}"
