"""Writes the TOML of Cargo's manifests."""

from __future__ import annotations

import json
from collections.abc import Mapping


def toml_text(tables: Mapping[str, Mapping[str, object]]) -> str:
    """The keys of `tables` are headers, as they are written between the brackets."""
    return "\n".join(
        f"[{header}]\n" + "".join(f"{key} = {toml_value(value)}\n" for key, value in table.items())
        for header, table in tables.items()
    )


def toml_value(value: object) -> str:
    if isinstance(value, dict):
        return "{ " + ", ".join(f"{key} = {toml_value(each)}" for key, each in value.items()) + " }"
    if isinstance(value, list):
        return "[" + ", ".join(map(toml_value, value)) + "]"
    # TOML's scalars are JSON's, except that DEL must be escaped too.
    return json.dumps(value, ensure_ascii=False).replace("\x7f", "\\u007f")
