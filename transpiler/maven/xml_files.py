"""Reads the XML of Maven repositories as leniently as Maven does."""

from __future__ import annotations

from pathlib import Path
from xml.etree.ElementTree import Element, TreeBuilder
from xml.parsers import expat

from transpiler.maven.requirement import MavenError


def read_xml(path: Path) -> Element:
    """Published files use HTML's entities, undeclared prefixes and wrongly declared encodings."""
    data = path.read_bytes()
    encoding = "utf-16" if data.startswith((b"\xff\xfe", b"\xfe\xff")) else "utf-8-sig"
    builder, parser = TreeBuilder(), expat.ParserCreate()
    parser.UseForeignDTD(True)
    parser.StartElementHandler = builder.start
    parser.EndElementHandler = builder.end
    parser.CharacterDataHandler = builder.data
    try:
        parser.Parse(data.decode(encoding, errors="replace").lstrip(), True)
    except expat.ExpatError as error:
        if error.code != expat.errors.codes[expat.errors.XML_ERROR_JUNK_AFTER_DOC_ELEMENT]:
            raise MavenError(f"{path.name} is not valid XML: {error}") from None
    return builder.close()


def text_of(element: Element, path: str) -> str:
    return (element.findtext(path) or "").strip()
