"""Where imports that are not relative are looked for, and what libraries are named from."""

from __future__ import annotations

import os
from collections.abc import Iterator, Sequence

from transpiler.driver.errors import BuildError
from transpiler.driver.files import read_bytes

# The default of Pants' `[source].root_patterns`.
_PANTS_PATTERNS = (
    *("/", "src", "src/python", "src/py", "src/thrift"),
    *("src/protobuf", "src/protos", "src/scala", "src/java"),
)


def ancestors(directory: str) -> Iterator[str]:
    """An absolute directory, and each one above it."""
    yield directory
    while (parent := os.path.dirname(directory)) != directory:
        yield parent
        directory = parent


class SourceRoots:
    """The source roots of a program whose entry file is in `directory`. Paths are absolute.

    They are the `given` ones; or else those of the Pants repository around it; or else that
    directory, the ones above it and the working directory.
    """

    def __init__(self, directory: str, given: Sequence[str] = ()) -> None:
        for root in given:
            if not os.path.isdir(root):
                raise BuildError(f"the source root {root} is not a directory.")
        self._directory = directory
        self._given = [os.path.abspath(root) for root in given]
        self._patterns: Sequence[str] = ()
        self._markers: Sequence[str] = ()
        self._all: list[str] | None = None
        repositories = (d for d in ancestors(directory) if os.path.isfile(f"{d}/pants.toml"))
        self.repository = None if given else next(repositories, None)
        if self.repository:
            self._read_options(f"{self.repository}/pants.toml")

    def search_order(self) -> list[str]:
        if self._all is None:
            self._all = self._given or list(dict.fromkeys(self._discover()))
        return self._all

    def search_order_from(self, directory: str) -> list[str]:
        """For another directory of the repository: the roots above it come first."""
        above = filter(self._is_root, ancestors(directory))
        return list(dict.fromkeys([*above, *self.search_order()]))

    def root_of(self, directory: str) -> str | None:
        """The declared root that holds a directory. A repository stands in where it has none."""
        for candidate in ancestors(directory):
            if candidate in self._given or candidate == self.repository or self._is_root(candidate):
                return candidate
        return None

    def _discover(self) -> Iterator[str]:
        if not self.repository:
            yield from ancestors(self._directory)
            yield os.getcwd()
            return
        yield from filter(self._is_root, ancestors(self._directory))
        for directory, children, _ in os.walk(self.repository):
            ignored = ("dist",) if directory == self.repository else ()
            children[:] = sorted(c for c in children if c[0] != "." and c not in ignored)
            if self._is_root(directory):
                yield directory

    def _is_root(self, directory: str) -> bool:
        if not self.repository or not f"{directory}/".startswith(f"{self.repository.rstrip('/')}/"):
            return False
        from pathlib import PurePosixPath

        path = PurePosixPath("/", os.path.relpath(directory, self.repository))
        return any(map(path.match, self._patterns)) or any(
            os.path.isfile(os.path.join(directory, marker)) for marker in self._markers
        )

    def _read_options(self, path: str) -> None:
        import tomllib

        try:
            options = tomllib.loads(read_bytes(path).decode("utf-8-sig")).get("source", {})
            self._patterns = _list_option(options.get("root_patterns"), _PANTS_PATTERNS)
            self._markers = _list_option(options.get("marker_filenames"), ())
        except (ValueError, TypeError, AttributeError) as error:
            raise BuildError(
                f"cannot read the source roots of {path}: {error}. "
                "Mend it, or name them with `--source-root`."
            ) from None


def _list_option(value: object, default: Sequence[str]) -> list[str]:
    """Pants takes a list, or a table that adds to the default and removes from it."""
    if isinstance(value, dict):
        value = [x for x in (*default, *value.get("add", ())) if x not in value.get("remove", ())]
    elif value is None:
        value = list(default)
    if not isinstance(value, list) or not all(isinstance(x, str) and x.strip(".") for x in value):
        raise TypeError(f"expected a list of names, but found {value!r}")
    return value
