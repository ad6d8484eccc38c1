"""The step that downloads locked jars into the store."""

from __future__ import annotations

from typing import Any

from transpiler.maven.coursier import Coursier
from transpiler.maven.download import download_with_coursier
from transpiler.maven.lockfile import LockedJar
from transpiler.maven.store import Store


def run(request: dict[str, Any]) -> None:
    store = Store(request["store"])
    jars = map(LockedJar.from_json, request["jars"])
    # Pants' daemon may ask again on a later run, which must not need the network.
    if missing := [jar for jar in jars if not store.find(jar.sha256)]:
        coursier = Coursier.with_access_file(request["coursier"], request["access"])
        download_with_coursier(missing, coursier, store)
