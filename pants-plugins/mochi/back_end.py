"""What the goals ask of a back end. Each answers from its own folder, through these unions."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, ClassVar

from pants.engine.addresses import Address
from pants.engine.environment import EnvironmentName
from pants.engine.fs import EMPTY_DIGEST, Digest
from pants.engine.target import Target
from pants.engine.unions import UnionMembership, UnionRule, union
from pants.util.frozendict import FrozenDict

from mochi import engine
from mochi.steps import frozen
from mochi.target_types import DEFAULT_BACK_END, MochiFileField
from mochi.toolchains.tool import Need, Tool

COVERAGE_FILE = "__coverage.json"


@dataclass(frozen=True)
class StepPart:
    """A back end's share of a step: keys of its request, with the files and tools they need."""

    settings: Mapping[str, Any] = FrozenDict()
    inputs: tuple[Digest, ...] = ()
    tools: tuple[Tool | Need, ...] = ()

    def __post_init__(self) -> None:
        object.__setattr__(self, "settings", frozen(self.settings))


@dataclass(frozen=True)
class Files:
    digest: Digest = EMPTY_DIGEST


@union(in_scope_types=[EnvironmentName])
@dataclass(frozen=True)
class HostRequest:
    """For the `check` step of a library that calls the host's language."""

    owners: tuple[Address, ...]
    resolve: str


@union(in_scope_types=[EnvironmentName])
@dataclass(frozen=True)
class SuiteRequest:
    """For the `test` step: a file's tests, built."""

    address: Address
    with_coverage: bool
    with_debugger: bool


@union(in_scope_types=[EnvironmentName])
@dataclass(frozen=True)
class InventoryRequest:
    """For the `sbom` step: the third-party packages in a program."""

    address: Address


@union(in_scope_types=[EnvironmentName])
@dataclass(frozen=True)
class LocksRequest:
    """For the `audit` step: what pins the third-party packages of these targets."""

    addresses: tuple[Address, ...]


@union(in_scope_types=[EnvironmentName])
@dataclass(frozen=True)
class ExportRequest:
    """The code that a target becomes."""

    address: Address


@union(in_scope_types=[EnvironmentName])
@dataclass(frozen=True)
class LinesRequest:
    """The `COVERAGE_FILE` of a library that no test has run."""

    library: Address


@union
class BackEnd:
    """Its member of each union. Those that may be None are what not every back end can do."""

    name: ClassVar[str]
    title: ClassVar[str]
    suite: ClassVar[type[SuiteRequest]]
    inventory: ClassVar[type[InventoryRequest]]
    locks: ClassVar[type[LocksRequest]]
    export: ClassVar[type[ExportRequest]]
    host: ClassVar[type[HostRequest] | None] = None
    lines: ClassVar[type[LinesRequest] | None] = None
    # The target that `tailor` gives a program, if this is the default back end.
    program: ClassVar[type[Target]]

    @classmethod
    def union_rules(cls) -> list[UnionRule]:
        members = (cls, cls.suite, cls.inventory, cls.locks, cls.export, cls.host, cls.lines)
        return [UnionRule(member.__bases__[0], member) for member in members if member]


@dataclass(frozen=True)
class BackEnds:
    by_name: FrozenDict[str, type[BackEnd]]

    def of(self, target: Target) -> type[BackEnd]:
        """A target with no Mochi file, such as one of Java's, counts as the default's."""
        is_mochi = target.has_field(MochiFileField)
        return self.by_name[target[MochiFileField].back_end if is_mochi else DEFAULT_BACK_END]


@engine.rule(desc="List Mochi's back ends")
async def list_back_ends(members: UnionMembership) -> BackEnds:
    return BackEnds(FrozenDict({each.name: each for each in members.get(BackEnd)}))


@engine.polymorphic(desc="Find what a Mochi library calls")
async def find_host(request: HostRequest, _: EnvironmentName) -> StepPart:
    raise NotImplementedError


@engine.polymorphic(desc="Build Mochi tests")
async def build_suite(request: SuiteRequest, _: EnvironmentName) -> StepPart:
    raise NotImplementedError


@engine.polymorphic(desc="List a program's third-party packages")
async def take_inventory(request: InventoryRequest, _: EnvironmentName) -> StepPart:
    raise NotImplementedError


@engine.polymorphic(desc="Find what pins third-party packages")
async def find_locks(request: LocksRequest, _: EnvironmentName) -> StepPart:
    raise NotImplementedError


@engine.polymorphic(desc="Generate the code that Mochi becomes")
async def export_code(request: ExportRequest, _: EnvironmentName) -> Files:
    raise NotImplementedError


@engine.polymorphic(desc="Count the lines of a Mochi library")
async def count_lines(request: LinesRequest, _: EnvironmentName) -> Files:
    raise NotImplementedError


def rules() -> list[Any]:
    return engine.collect(globals())
