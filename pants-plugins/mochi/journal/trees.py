"""Digests as plain data. Pants stores each file, but keeps directories in one process's memory."""

from __future__ import annotations

from collections.abc import Mapping
from typing import NamedTuple

from pants.engine.fs import CreateDigest, Digest, FileDigest, FileEntry, SymlinkEntry

from mochi import engine


class Leaf(NamedTuple):
    """A file, or a link."""

    sha256: str = ""
    size: int = 0
    executable: bool = False
    target: str = ""


Tree = Mapping[str, Leaf]


def hashes(tree: Tree) -> dict[str, str]:
    return {path: leaf.sha256 or f"link to {leaf.target}" for path, leaf in sorted(tree.items())}


async def tree_of(digest: Digest) -> Tree:
    tree = {}
    for entry in await engine.entries(digest):
        if isinstance(entry, FileEntry):
            file = entry.file_digest
            tree[entry.path] = Leaf(
                file.fingerprint, file.serialized_bytes_length, entry.is_executable
            )
        elif isinstance(entry, SymlinkEntry):
            tree[entry.path] = Leaf(target=entry.target)
    return tree


async def digest_of(tree: Tree) -> Digest:
    return await engine.create(
        CreateDigest(
            SymlinkEntry(path, leaf.target)
            if leaf.target
            else FileEntry(path, FileDigest(leaf.sha256, leaf.size), leaf.executable)
            for path, leaf in tree.items()
        )
    )


async def read_file(leaf: Leaf) -> bytes:
    [file] = await engine.contents(await digest_of({"file": leaf}))
    return file.content
