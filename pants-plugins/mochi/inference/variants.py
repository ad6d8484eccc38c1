"""Chooses among the targets that own one file, as those of `parametrize(...)` do."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

from pants.core.goals.package import OutputPathField
from pants.engine.addresses import Address
from pants.engine.target import (
    Dependencies,
    DependenciesRequest,
    ExplicitlyProvidedDependencies,
    Target,
)
from pants.util.strutil import bullet_list

from mochi import engine
from mochi.errors import MochiError
from mochi.target_types import MochiDependenciesField, StrictIntField


def differ(variants: Sequence[Target]) -> bool:
    """Whether it matters which of them a program is built with."""

    def settings(target: Target) -> object:
        dependencies = target[MochiDependenciesField].value
        relative_to = target.address.spec_path if dependencies else ""
        return target[StrictIntField].value, dependencies or (), relative_to

    return len(set(map(settings, variants))) > 1


def _is_declared_by(declaration: Address, variant: Address) -> bool:
    """`declaration` may be that of a neighbouring file, and may leave parameters out."""
    return (
        declaration.spec_path == variant.spec_path
        and declaration.target_name == variant.target_name
        and declaration.parameters.items() <= variant.parameters.items()
    )


def _excludes(ignored: Address, variant: Address) -> bool:
    return _is_declared_by(ignored, variant) and (
        not ignored.is_file_target or ignored.filename == variant.filename
    )


def inferred_variant(
    variants: Sequence[Target], explicit: ExplicitlyProvidedDependencies
) -> Address | None:
    """The one that the importer names, is declared with, or shares its parameters with."""
    importer = explicit.address
    left = [t for t in variants if not any(_excludes(i, t.address) for i in explicit.ignores)]
    named = [t for t in left if any(_is_declared_by(i, t.address) for i in explicit.includes)]
    if named:
        return named[0].address if len(named) == 1 else None
    siblings = [t for t in left if _is_declared_by(importer, t.address)]
    shared = importer.parameters.items()
    akin = [t for t in left if t.address.parameters and t.address.parameters.items() <= shared]
    best = siblings or akin or left
    return best[0].address if best and not differ(best) else None


async def _reached(root: Target) -> set[Address]:
    reached, pending = {root.address}, [root]
    while pending:
        found = await engine.concurrently(
            engine.dependencies(DependenciesRequest(each.get(Dependencies))) for each in pending
        )
        fresh = {t.address: t for each in found for t in each if t.address not in reached}
        reached.update(fresh)
        # Another program makes its own choices.
        pending = [each for each in fresh.values() if not each.has_field(OutputPathField)]
    return reached


async def chosen_variants(
    root: Target, variants: Mapping[str, Sequence[Target]]
) -> tuple[Address, ...]:
    """For each file, the owner that `root` depends on, directly or not."""
    reached = await _reached(root)
    choices = []
    for file, owners in variants.items():
        chosen = [each for each in owners if each.address in reached]
        if not chosen:
            raise MochiError(
                f"{root.address} needs {file}, which several targets own with different settings:"
                f"\n\n{bullet_list(each.address.spec for each in owners)}\n\n"
                f"Name one of them in the `dependencies` of {root.address}."
            )
        if differ(chosen):
            raise MochiError(
                f"{root.address} depends on several variants of {file}, and a program can hold "
                f"only one:\n\n{bullet_list(each.address.spec for each in chosen)}\n\n"
                "Name the same one in the `dependencies` of every target on the way to it."
            )
        choices.append(chosen[0].address)
    return tuple(choices)
