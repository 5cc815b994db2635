"""Finds the source files of a method in another package, which are signed with its runs."""

import ast
import site
import sys
from collections.abc import Iterator
from pathlib import Path


def source_files(module_name: str) -> list[Path]:
    """Those of its package, and of any modules beside it that these import."""
    top = sys.modules[module_name.partition(".")[0]]
    places = [Path(place) for place in getattr(top, "__path__", [top.__file__])]
    files = [file for place in places for file in _python_files(place)]
    folder = places[0].parent
    # Among installed packages, the folders beside it are other people's libraries.
    is_installed = str(folder) in [*site.getsitepackages(), site.getusersitepackages()]
    for file in files:  # the list grows as imports are followed
        for name in _imported_names(file):
            neighbour = folder / name
            is_package = not is_installed and (neighbour / "__init__.py").is_file()
            if name != "wsdbatch":
                imported = _python_files(neighbour if is_package else folder / f"{name}.py")
                files += [other for other in imported if other not in files]
    return files


def _python_files(place: Path) -> list[Path]:
    if place.is_dir():
        return sorted(place.rglob("*.py"))
    return [place] if place.is_file() else []


def _imported_names(file: Path) -> Iterator[str]:
    try:
        nodes = ast.walk(ast.parse(file.read_bytes()))
    except (SyntaxError, ValueError):  # a file that the method never imports may be a draft
        return
    for node in nodes:
        if isinstance(node, ast.Import):
            yield from (alias.name.partition(".")[0] for alias in node.names)
        elif isinstance(node, ast.ImportFrom) and node.module and not node.level:
            yield node.module.partition(".")[0]
