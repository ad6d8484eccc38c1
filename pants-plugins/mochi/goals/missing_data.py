"""Explains a test's failure to open a file that the repository has, but that it was not given."""

from __future__ import annotations

import posixpath
import re
from glob import escape

from pants.engine.fs import PathGlobs

from mochi import engine

_NOT_FOUND = re.compile(rb"cannot (?:read|open) ([^\n]+?): no such file or directory")
_MOST_EXPLAINED = 5


def _advice(test: str, opened: str, found: str) -> str:
    directory, name = posixpath.split(found)
    address = ":data" if directory == posixpath.dirname(test) else f"//{directory}:data"
    said = (
        f"{found} is in the repository, but a test sees only the `files` that it depends on. Add "
        f'`files(name="data", sources=["{name}"])` to {posixpath.join(directory, "BUILD")}, and '
        f'`dependencies=["{address}"]` to the target of {test}.'
    )
    return said if found == opened else f'{said} Open it as "{found}", from the repository\'s root.'


async def advice_on_data(test: str, output: bytes, given: frozenset[str]) -> bytes:
    """`given` has the paths of the files that the test did have."""
    opened = dict.fromkeys(each.decode(errors="replace") for each in _NOT_FOUND.findall(output))
    lines = []
    for path in map(posixpath.normpath, list(opened)[:_MOST_EXPLAINED]):
        places = [path, posixpath.normpath(posixpath.join(posixpath.dirname(test), path))]
        places = [each for each in places if each.partition("/")[0] not in ("", ".", "..")]
        present = (await engine.paths(PathGlobs(map(escape, places)))).files
        if found := next((each for each in places if each in present), None):
            elsewhere = f'A test opens its files from the repository\'s root: write "{found}".'
            lines.append(f"hint: {elsewhere if found in given else _advice(test, path, found)}\n")
    return "".join(lines).encode()
