"""Strict XML parsing, with errors that name the file and line."""

from pathlib import Path

from lxml import etree

from wsdbatch.errors import FileFormatError
from wsdbatch.files import open_bytes

Element = etree._Element


def read_xml(path: Path) -> Element:
    with open_bytes(path) as stream:
        return parse_xml(stream.read(), path)


def parse_xml(content: bytes, path: Path) -> Element:
    """No DTD or external entity is loaded, so a file cannot make this open another."""
    parser = etree.XMLParser(resolve_entities="internal", remove_comments=True, remove_pis=True)
    try:
        return etree.fromstring(content, parser)
    except etree.XMLSyntaxError as error:
        raise FileFormatError(path, error.lineno, f"not well-formed XML: {error.msg}") from None


def attribute(element: Element, name: str, path: Path) -> str:
    """An attribute that must be there."""
    if value := element.get(name, "").strip():
        return value
    raise FileFormatError(path, element.sourceline, f"<{element.tag!s}> has no {name}")


def text_of(element: Element) -> str:
    return " ".join("".join(element.itertext()).split())
