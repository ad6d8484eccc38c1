"""A large crate, and any of tests, is compiled a module at a time, so that an edit compiles little.

Only the crate itself decides that, so the executable has the same bytes whether or not an
earlier build left its work behind.
"""

from __future__ import annotations

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager

from transpiler.driver.cache import Cache, digest
from transpiler.driver.files import list_tree, remove_tree
from transpiler.rust.cargo.crate import RELEASE_PROFILE

# Below this, the whole crate compiles in about a second, and LLVM does best with all of it in view.
_LARGE_BYTES = 48_000
_EARLIER_WORK = "increments"
# Each takes about 200 times the size of its sources.
_KEPT_LARGE = "rust-increments", 16
_KEPT_SMALL = "rust-test-increments", 128

AS_A_WHOLE = [f"-C{key}={value}" for key, value in RELEASE_PROFILE.items()]
BY_MODULE = [*AS_A_WHOLE, "-Ccodegen-units=256", f"-Cincremental={_EARLIER_WORK}"]


@contextmanager
def beside_earlier_work(
    crate: str, triple: str, cache: Cache, tests: bool
) -> Iterator[tuple[str, list[str]]]:
    """Where rustc is to run, since it reuses nothing that it did elsewhere, and its options."""
    is_large = _is_large(crate)
    if not is_large and not tests:
        yield crate, AS_A_WHOLE
        return
    kind, kept = _KEPT_LARGE if is_large else _KEPT_SMALL
    # A program is known by its modules.
    with cache.reworked(kind, digest(triple, list_tree(crate)), kept) as home:
        for entry in os.scandir(home):
            if entry.name != _EARLIER_WORK:
                (remove_tree if entry.is_dir() else os.unlink)(entry.path)
        shutil.copytree(crate, home, copy_function=shutil.copyfile, dirs_exist_ok=True)
        yield home, BY_MODULE


def _is_large(crate: str) -> bool:
    sources = os.path.join(crate, "src")
    return sum(os.path.getsize(f"{sources}/{path}") for path in list_tree(sources)) > _LARGE_BYTES
