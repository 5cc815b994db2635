"""Turns SENSEVAL's not-quite-XML and SemCor's SGML into XML, keeping every line where it is.

The result is then parsed strictly, so a file that is cut short is still an error.
"""

import re
from collections.abc import Callable
from html.entities import html5
from pathlib import Path

from wsdbatch.errors import FileFormatError
from wsdbatch.files.xml import Element, parse_xml

_XML_ENTITIES = {b"amp", b"lt", b"gt", b"quot", b"apos"}
_BNC_ENTITIES = {"bquo;": '"', "equo;": '"', "rehy;": "-"}
_SEMCOR_TAG = re.compile(rb"<(?:contextfile|context|p|s|wf|punc)\s[^<>]*>")
_ATTRIBUTE = re.compile(rb"""(\s\w+)=(?:("[^"]*"|'[^'=]*'(?=[\s>]))|([^\s>]*))""")

Repair = tuple[bytes, bytes | Callable[[re.Match[bytes]], bytes]]  # a pattern and its replacement


def _line_ends_only(match: re.Match[bytes]) -> bytes:
    return b" " + b"\n" * match[0].count(b"\n")


_SENSEVAL_REPAIRS: list[Repair] = [
    # Several documents in one file.
    (
        rb"</corpus>(?:\s|\xef\xbb\xbf)*(?:<\?xml[^<>]*>\s*)?(?:<!DOCTYPE[^<>]*>\s*)?<corpus[^<>]*>",
        _line_ends_only,
    ),
    (rb"(?<=</lexelt>)(?:\s|\xef\xbb\xbf)*<\?xml[^<>]*>(?:\s*<!DOCTYPE[^<>]*>)?", _line_ends_only),
    # Leftovers of the source corpus: <p>, <s snum=12>, <p="NN"/>, <&I .>, <[hi]>, <@>.
    (rb"<(?:/?[ps]|[ps][ =][^<>]*|[&\[@~^][^<>\n]{0,30})>", _line_ends_only),
]
_CHARACTER_REPAIRS: list[Repair] = [
    (rb"[\x00-\x08\x0b\x0c\x0e-\x1f]", b" "),
    (rb"&(?!#?\w+;)", b"&amp;"),
    (rb"<(?![\w/!?])", b"&lt;"),
]


def parse_with_repairs(content: bytes, path: Path, encoding: str) -> Element:
    """Only the formats that were published with such faults are repaired."""
    try:
        return parse_xml(content, path, encoding)
    except FileFormatError:
        if b"<contextfile" in content:
            content = _with_root(_SEMCOR_TAG.sub(_with_quoted_values, content), b"<contextfile")
        elif b"<head" in content:
            content = _with_root(_repaired(content, _SENSEVAL_REPAIRS), b"<lexelt")
        else:
            raise
    return parse_xml(_with_known_entities(_repaired(content, _CHARACTER_REPAIRS)), path, encoding)


def _repaired(content: bytes, repairs: list[Repair]) -> bytes:
    for pattern, replacement in repairs:
        content = re.sub(pattern, replacement, content)
    return content


def _with_quoted_values(tag: re.Match[bytes]) -> bytes:
    def quoted(attribute: re.Match[bytes]) -> bytes:
        name, in_quotes, bare = attribute.groups()
        return b"%s=%s" % (name, in_quotes or b'"%s"' % bare.replace(b'"', b"&quot;"))

    return _ATTRIBUTE.sub(quoted, tag[0])


def _with_root(content: bytes, start_tag: bytes) -> bytes:
    """Put `<corpus>` around a series of elements that has nothing around it."""
    before, found, after = content.partition(start_tag)
    has_root = re.search(rb"<[A-Za-z]", re.sub(rb"(?s)<!--.*?-->", b"", before))
    if has_root or not found:
        return content
    return b"%s<corpus>%s%s</corpus>" % (before, found, after)


def _with_known_entities(content: bytes) -> bytes:
    """The DTD is never opened. A known name becomes its character, and any other `[name]`."""
    declared = _XML_ENTITIES | set(re.findall(rb"<!ENTITY\s+(\w+)", content))

    def replacement(entity: re.Match[bytes]) -> bytes:
        if entity[1] in declared:
            return entity[0]
        name = entity[1].decode()
        text = _BNC_ENTITIES.get(f"{name};") or html5.get(f"{name};") or f"[{name}]"
        return "".join(f"&#{ord(character)};" for character in text).encode()

    return re.sub(rb"&(\w+);", replacement, content)
