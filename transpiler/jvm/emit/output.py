"""What the Java back end is given, and what it gives."""

from __future__ import annotations

from collections.abc import Callable


class JavaOptions:
    """A library that is not `runnable` gets no `main`, and nothing runs its top level."""

    __slots__ = ("base_package", "runnable")

    def __init__(self, base_package: str = "dev.mochi.user", runnable: bool = True) -> None:
        self.base_package = base_package
        self.runnable = runnable


class LineMap:
    """`lines[i]` is the line of the Mochi `file` that Java line `i + 1` comes from."""

    __slots__ = ("file", "lines")

    def __init__(self, file: str, lines: list[int]) -> None:
        self.file = file
        self.lines = lines


class JavaOutput:
    """Sources and line maps are by relative path.

    `shared` has the structural types that other libraries may use too, such as `Result<Item, int>`.
    They belong to no library: a program compiles each once, and its libraries against them.
    """

    __slots__ = (
        "_stubs",
        "api",
        "line_maps",
        "main_class",
        "parsers",
        "shared",
        "sources",
        "test_class",
    )

    def __init__(self, main_class: str, stubs: Callable[[], dict[str, str]]) -> None:
        self.sources: dict[str, str] = {}
        self.shared: dict[str, str] = {}
        self.line_maps: dict[str, LineMap] = {}
        # The formats whose parsers it is compiled against and runs with.
        self.parsers: set[str] = set()
        self.main_class = main_class
        self.test_class: str | None = None
        # The sources that Java callers are meant to read.
        self.api: list[str] = []
        self._stubs = stubs

    @property
    def stubs(self) -> dict[str, str]:
        """What Mochi dependents compile against. Editing a function's body leaves them alone."""
        return self._stubs()
