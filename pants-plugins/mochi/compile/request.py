"""How a library is to be compiled, and what the steps that take one have in common."""

from __future__ import annotations

import hashlib
import re
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from pants.engine.addresses import Address
from pants.engine.target import Target
from pants.jvm.subsystems import JvmSubsystem

from mochi.back_end import BackEnds, StepPart, find_host
from mochi.inference.graph import GraphRequest, Library, load_graph, resolve_of
from mochi.inference.program import Program
from mochi.subsystem import MochiSubsystem
from mochi.target_types import (
    DEFAULT_BACK_END,
    BasePackageField,
    MochiSourceField,
    StrictIntField,
)
from mochi.toolchains.rules import CACHE_PATH


@dataclass(frozen=True)
class CompileOptions:
    """What a program decides for all of its libraries."""

    resolve: str
    # None leaves it to the compiler.
    base_package: str | None
    strict_int: bool
    target: str
    choices: tuple[Address, ...] = ()


@dataclass(frozen=True)
class LibraryRequest:
    library: Library
    options: CompileOptions
    # Whether to keep its `test` blocks.
    tests: bool = False

    def to_json(self, imports: Iterable[LibraryRequest], host: StepPart) -> dict[str, Any]:
        strict_int = self.library.strict_int or self.options.strict_int
        return {
            "library": {**self.library.to_json(), "strict_int": strict_int},
            "target": self.options.target,
            "tests": self.tests,
            "classpath": host.settings.get("classpath", ()),
            "cache": CACHE_PATH,
            "interfaces": {each.library.name: each.file("interface") for each in imports},
            "interface": self.file("interface"),
        }

    def file(self, extension: str) -> str:
        """Names one of its outputs, without any character that a glob or a class path minds."""
        name = self.library.name
        readable = re.sub(r"\W+", "-", name, flags=re.ASCII)[-60:]
        return f"__{readable}-{hashlib.sha256(name.encode()).hexdigest()[:8]}.{extension}"


def library_requests(
    program: Program,
    mochi: MochiSubsystem,
    jvm: JvmSubsystem,
    back_end: str = DEFAULT_BACK_END,
    target: Target | None = None,
) -> list[LibraryRequest]:
    """One for each of the program's libraries, the entry's last. `target` has the options."""
    target = target or program.target
    options = CompileOptions(
        resolve_of(target, jvm),
        target.get(BasePackageField).value or mochi.base_package,
        strict_int=target[StrictIntField].value and not target.has_field(MochiSourceField),
        target=back_end,
        choices=program.choices,
    )
    entry = LibraryRequest(program.entry, options, tests=program.tests)
    return [*(LibraryRequest(each, options) for each in program.libraries[:-1]), entry]


async def imports_of(request: LibraryRequest) -> list[LibraryRequest]:
    graph = await load_graph(GraphRequest(request.options.resolve, request.options.choices))
    return [LibraryRequest(each, request.options) for each in graph.imported_by(request.library)]


async def host_of(request: LibraryRequest, back_ends: BackEnds) -> StepPart:
    host = back_ends.by_name[request.options.target].host
    if not (host and request.library.uses_java):
        return StepPart()
    return await find_host(host(request.library.owners, request.options.resolve))
