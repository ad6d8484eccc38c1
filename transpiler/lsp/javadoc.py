"""Finds the comments of a Java file, and makes plain Markdown of their first part."""

from __future__ import annotations

import html
import re
from functools import lru_cache

# A comment, any annotations and line comments, and then the head of what it is on.
_DOCUMENTED = re.compile(
    r"/\*\*((?:[^*]|\*(?!/))*+)\*/(?:\s|//.*|@[\w.]+(?:\([^)]*\))?)*+([^{;=(/]*+)(\([^)]*\))?"
)
_TYPE = re.compile(r"\b(?:class|interface|enum|record)\s+(\w+)")
_INLINE_TAG = re.compile(r"\{@(\w+)\s+((?:[^{}]|\{[^{}]*\})*)\}")
_MOST_CHARACTERS = 1_200


def comment_in(source: str, name: str, parameters: list[str] | None) -> str:
    """`parameters` has a method's or a constructor's types, by their simple names."""
    found = _comments(source).get(name, [])
    alike = [text for types, text in found if types == parameters]
    similar = [text for types, text in found if types and len(types) == len(parameters or ())]
    return _as_markdown(next(iter(alike + similar), ""))


@lru_cache(maxsize=8)
def _comments(source: str) -> dict[str, list[tuple[list[str] | None, str]]]:
    found: dict[str, list[tuple[list[str] | None, str]]] = {}
    for text, head, parameters in _DOCUMENTED.findall(source):
        if declared := _TYPE.search(head):
            found.setdefault(declared[1], []).append((None, text))
        elif words := re.findall(r"\w+", head):
            found.setdefault(words[-1], []).append(
                (_types(parameters) if parameters else None, text)
            )
    return found


def _types(parameters: str) -> list[str]:
    while (bare := re.sub(r"<[^<>]*>", "", parameters)) != parameters:
        parameters = bare
    declared = (each.replace("...", "[] ").split() for each in parameters[1:-1].split(","))
    return [words[-2].rpartition(".")[2] for words in declared if words[1:]]


def _as_markdown(comment: str) -> str:
    text = re.split(r"(?m)^\s*@\w", re.sub(r"(?m)^\s*\*", "", comment))[0]
    text = _INLINE_TAG.sub(_inline, text)
    text = re.sub(r"</?(code|tt)>", "`", re.split(r"<(?:pre|table|h\d|blockquote)\b", text)[0])
    paragraphs = [re.sub(r"</?\w[^>]*>", "", each).split() for each in re.split(r"<p>|<li>", text)]
    kept: list[str] = []
    for words in filter(None, paragraphs):
        kept += [html.unescape(" ".join(words))] * (sum(map(len, kept)) < _MOST_CHARACTERS)
    return "\n\n".join(kept)


def _inline(tag: re.Match[str]) -> str:
    kind, content = tag[1], tag[2].strip()
    if kind.startswith("link"):
        label = re.sub(r"^[\w.#]+(\([^)]*\))?\s*", "", content)
        return label or f"`{content.lstrip('#').replace('#', '.')}`"
    if kind == "return":
        return f"Returns {_INLINE_TAG.sub(_inline, content)}."
    return f"`{html.escape(content)}`" if kind in ("code", "value") else html.escape(content)
