"""The step that uploads a Maven repository. Pants runs it in the foreground, uncached."""

from __future__ import annotations

import os
import sys
from pathlib import Path
from typing import Any

from transpiler.jvm.library.publish import gpg_signer, publish
from transpiler.jvm.library.remote import Folder, Server


def run(request: dict[str, Any]) -> None:
    url: str = request["url"]
    remote = Folder(url) if url.startswith("file:") else Server(url, request["prefix"], os.environ)
    signer = gpg_signer(os.environ) if request["sign"] else None
    for line in publish(Path(request["directory"]), remote, signer):
        print(line, file=sys.stderr, flush=True)
