"""Gives the checker Java's classes, at no cost to a program that uses none."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from transpiler.java_api.class_path import ClassPath


class JavaClasses:
    """Those of the JDK, then of each jar or directory."""

    __slots__ = ("_cache", "_opened", "_paths")

    def __init__(self, paths: list[str], cache: str | None = None) -> None:
        self._cache = cache
        self._paths = paths
        self._opened: ClassPath | None = None

    def __call__(self) -> ClassPath:
        from transpiler.jvm.toolchain.class_files import open_class_path

        self._opened = self._opened or open_class_path(self._paths, self._cache)
        return self._opened
