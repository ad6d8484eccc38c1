"""The machine on which Pants runs, whichever one runs the steps."""

from __future__ import annotations

import json
import os
import tempfile
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from pants.base.build_root import BuildRoot
from pants.engine.env_vars import CompleteEnvironmentVars
from pants.engine.internals.session import RunId, SessionValues
from pants.option.global_options import GlobalOptions
from pants.util.frozendict import FrozenDict

from mochi import engine


@dataclass(frozen=True)
class Client:
    """It is looked at again on every run: Pants does not watch files outside the repository."""

    # The user's. Under remote execution, Pants' own `CompleteEnvironmentVars` are a worker's.
    environment: FrozenDict[str, str]
    named_caches: Path
    # A PEM file of the certificate authorities to trust, if the user has named one.
    authorities: str | None
    run: RunId


@engine.rule(desc="Look at this machine")
async def find_client(
    run: RunId, session: SessionValues, options: GlobalOptions, root: BuildRoot
) -> Client:
    environment = session[CompleteEnvironmentVars]
    authorities = options.ca_certs_path or environment.get("SSL_CERT_FILE")
    return Client(
        FrozenDict(environment),
        Path(options.named_caches_dir).absolute(),
        authorities and os.path.join(root.path, authorities),
        run,
    )


def proxies(environment: Mapping[str, str]) -> dict[str, str]:
    return {name: value for name, value in environment.items() if name.lower().endswith("_proxy")}


@contextmanager
def access_file(content: object) -> Iterator[str]:
    """Pants stores and uploads all that describes a process, so secrets go around it."""
    with tempfile.NamedTemporaryFile("w", encoding="utf-8", suffix=".json") as file:
        json.dump(content, file)
        file.flush()
        yield file.name


def rules() -> list[Any]:
    return engine.collect(globals())
