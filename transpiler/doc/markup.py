"""Doc comments as HTML. Nothing in one becomes script, or makes the page load anything."""

from __future__ import annotations

import re

from markdown_it import MarkdownIt

_LINK = re.compile(r"(?i)https?://|mailto:|#")
# A comment's headings come under those of the page.
_HEADINGS = {f"h{level}": f"h{min(level + 3, 6)}" for level in range(1, 7)}

_MARKDOWN = MarkdownIt("commonmark", {"html": False}).enable(["table", "strikethrough"])
_MARKDOWN.disable("image")
_MARKDOWN.validateLink = lambda url: bool(_LINK.match(url))  # type: ignore[method-assign,unused-ignore]


def as_html(comment: str) -> str:
    tokens = _MARKDOWN.parse(comment)
    for token in tokens:
        token.tag = _HEADINGS.get(token.tag, token.tag)
        # The page's policy forbids a style in an attribute, which is how a table aligns its cells.
        token.attrs.pop("style", None)
    return str(_MARKDOWN.renderer.render(tokens, _MARKDOWN.options, {}))


def summary_of(comment: str) -> str:
    """Its first sentence, as plain text."""
    inline = next((token for token in _MARKDOWN.parse(comment) if token.type == "inline"), None)
    parts = (inline.children or []) if inline else []
    text = "".join(" " if part.type.endswith("break") else part.content for part in parts)
    return re.split(r"(?<=[.!?])\s", text, maxsplit=1)[0]
