"""Test results in the XML form that CI servers read, which began with Ant's JUnit task."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from typing import NamedTuple
from xml.etree import ElementTree

# XML 1.0 cannot hold these, even escaped.
_NOT_XML = re.compile("[\0-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


class TestRecord(NamedTuple):
    """One line of a test runner's `--results` file."""

    name: str
    file: str
    line: int
    status: str
    message: str = ""
    seconds: float = 0.0


def junit_xml(suites: Mapping[str, Sequence[TestRecord]]) -> bytes:
    root = ElementTree.Element("testsuites")
    for name, records in suites.items():
        suite = _element(
            root,
            "testsuite",
            name=name,
            tests=len(records),
            failures=sum(record.status != "passed" for record in records),
            errors=0,
            time=f"{sum(record.seconds for record in records):.3f}",
        )
        for record in records:
            case = _element(
                suite,
                "testcase",
                name=record.name,
                classname=name,
                file=record.file,
                line=record.line,
                time=f"{record.seconds:.3f}",
            )
            if record.status != "passed":
                failure = _element(case, "failure", message=record.message.partition("\n")[0])
                failure.text = _text(record.message)
    ElementTree.indent(root)
    return bytes(ElementTree.tostring(root, encoding="utf-8", xml_declaration=True))


def _element(parent: ElementTree.Element, tag: str, **attributes: object) -> ElementTree.Element:
    return ElementTree.SubElement(parent, tag, {k: _text(v) for k, v in attributes.items()})


def _text(value: object) -> str:
    return _NOT_XML.sub(lambda match: ascii(match[0])[1:-1], str(value))
