"""Compares with a file, which MOCHI_UPDATE=1 first writes again."""

import os


def assert_holds(path, actual):
    if os.environ.get("MOCHI_UPDATE"):
        path.write_bytes(actual.encode(errors="surrogateescape"))
    assert actual == path.read_bytes().decode(errors="surrogateescape")
