"""Strict XML parsing, with errors that name the file and line."""

import re
from pathlib import Path

from lxml import etree

from wsdbatch.errors import FileFormatError
from wsdbatch.files.reading import UTF8, read_bytes

Element = etree._Element
_OF_DATA = re.compile(rb"<(\?xml|corpus|contextfile|lexelt|sentence)")
_DATA_ELEMENT = re.compile(rb"<(corpus|contextfile|lexelt)\b")
_FIRST_TAG = re.compile(rb"[\xef\xbb\xbf\xfe\xff\s\0]*<\0*[?!A-Za-z]")


def read_xml(path: Path) -> Element:
    return parse_xml(read_bytes(path), path)


def is_xml(start: bytes, path: Path) -> bool:
    """By its name, or by a first tag in any of XML's encodings. Notes may start with other tags."""
    suffixes = {suffix.lower() for suffix in path.suffixes}
    first_tag = _FIRST_TAG.match(start)
    if first_tag and suffixes & {".txt", ".md"}:
        return bool(_OF_DATA.search(start[:2000]))
    return ".xml" in suffixes or bool(first_tag)


def starts_as_data(start: bytes) -> bool:
    """Whether a file, whatever its name, opens with the markup of a data set."""
    return bool(_FIRST_TAG.match(start) and _DATA_ELEMENT.search(start))


def parse_xml(content: bytes, path: Path, encoding: str = UTF8) -> Element:
    """No DTD or external entity is loaded, so a file cannot make this open another.

    `encoding` is for a file that has no declaration.
    """
    is_recoded = encoding != UTF8 and b"<?xml" not in content[:10]
    parser = etree.XMLParser(
        encoding=UTF8 if is_recoded else None,
        resolve_entities="internal",
        remove_comments=True,
        remove_pis=True,
    )
    try:
        recoded = content.decode(encoding).encode() if is_recoded else content
        return etree.fromstring(recoded, parser)
    except UnicodeError:
        raise FileFormatError(path, None, f"not {encoding} text") from None
    except etree.XMLSyntaxError as error:
        advice = "; declare its encoding, or use --encoding" if "encoding" in error.msg else ""
        problem = f"not well-formed XML: {error.msg}{advice}"
        raise FileFormatError(path, error.lineno, problem) from None


def attribute(element: Element, name: str, path: Path) -> str:
    """An attribute that must be there."""
    if value := element.get(name, "").strip():
        return value
    raise FileFormatError(path, element.sourceline, f"<{element.tag!s}> has no {name}")


def text_of(element: Element) -> str:
    return " ".join("".join(element.itertext()).split())
