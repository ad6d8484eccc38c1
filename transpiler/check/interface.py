"""What a library's dependents know of it.

An interface has a section for its library, and one for each library that this section mentions,
directly or not. A section holds:

- `package`: the name that an import gets by default; `mentions`: the libraries that it names.
- `strict_int`: whether the arithmetic of its generic bodies is checked.
- `values` and `types`: by name, what is exported and what generic bodies need besides.
- `exported`: the names among them that a program may use.
- `declared`: by symbol, the records and unions that all these reach, with their methods.
- `imports`: for each file with generic bodies, the libraries that they use, by alias.
- `lost`: in an editor, the names that errors have kept out of it.

Generic functions and types are source text. With no line numbers, moving code changes nothing.
"""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    Section = dict[str, Any]


class Interface:
    __slots__ = ("name", "sections")

    def __init__(self, name: str, sections: dict[str, Section]) -> None:
        self.name = name
        self.sections = sections

    @property
    def mentions(self) -> set[str]:
        """The other libraries that a dependent's code can come to name through this one."""
        return self.sections.keys() - {self.name}

    def to_text(self) -> str:
        import json

        return json.dumps([self.name, self.sections], separators=(",", ":")) + "\n"

    @classmethod
    def from_text(cls, text: str) -> Interface:
        import json

        return cls(*json.loads(text))
