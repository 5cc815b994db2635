"""Turns SENSEVAL's not-quite-XML into XML, keeping every line where it is.

The result is then parsed strictly, so a file that is cut short is still an error.
"""

import re
from collections.abc import Callable
from html.entities import html5

_XML_ENTITIES = {b"amp", b"lt", b"gt", b"quot", b"apos"}
_BNC_ENTITIES = {"bquo;": '"', "equo;": '"', "rehy;": "-"}


def _lines_of(match: re.Match[bytes]) -> bytes:
    return b" " + b"\n" * match[0].count(b"\n")


_REPAIRS: list[tuple[bytes, bytes | Callable[[re.Match[bytes]], bytes]]] = [
    # Several documents in one file.
    (rb"</corpus>\s*(?:<\?xml[^<>]*>\s*)?(?:<!DOCTYPE[^<>]*>\s*)?<corpus[^<>]*>", _lines_of),
    # Leftovers of the source corpus: <p>, <s snum=12>, <p="NN"/>, <&I .>, <[hi]>, <@>.
    (rb"<(?:/?[ps]|[ps][ =][^<>]*|[&\[@~^][^<>\n]{0,30})>", _lines_of),
    (rb"[\x00-\x08\x0b\x0c\x0e-\x1f]", b" "),
    (rb"&(?!#?\w+;)", b"&amp;"),
    (rb"<(?![\w/!?])", b"&lt;"),
]


def repair(content: bytes) -> bytes:
    for pattern, replacement in _REPAIRS:
        content = re.sub(pattern, replacement, content)
    declared = _XML_ENTITIES | set(re.findall(rb"<!ENTITY\s+(\w+)", content))
    return re.sub(
        rb"&(\w+);", lambda m: m[0] if m[1] in declared else _entity(m[1].decode()), content
    )


def _entity(name: str) -> bytes:
    """The DTD is never opened. A known name becomes its character, and any other `[name]`."""
    text = _BNC_ENTITIES.get(f"{name};") or html5.get(f"{name};") or f"[{name}]"
    return "".join(f"&#{ord(character)};" for character in text).encode()
