"""The `mochi-reproduce` goal."""

from __future__ import annotations

import logging
from collections.abc import Mapping
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from pants.core.goals.package import EnvironmentAwarePackageRequest
from pants.engine.console import Console
from pants.engine.env_vars import CompleteEnvironmentVars
from pants.engine.goal import Goal, GoalSubsystem
from pants.engine.internals.session import SessionValues
from pants.engine.target import FilteredTargets
from pants.option.global_options import GlobalOptions
from pants.option.option_types import BoolOption, StrOption
from pants.option.options_bootstrapper import OptionsBootstrapper
from pants.util.strutil import pluralize, softwrap

from mochi import engine
from mochi.errors import MochiError
from mochi.journal import notes as journal
from mochi.journal.notes import FIRST_BUILD, GOAL, SECOND_BUILD, Build, Journal
from mochi.journal.record import Artifact, Record, causes, differing_files
from mochi.journal.trees import tree_of
from mochi.reproduce.bundles import Packages, contents_of, find_packages
from mochi.reproduce.divergence import describe, first_divergence, shortened
from mochi.reproduce.recording import artifacts_of, record_of
from mochi.reproduce.second_build import second_build
from mochi.toolchains.machine import Machine

logger = logging.getLogger(__name__)

# Pants runs no goal after one that fails, which is how the second build ends.
_STOP = 3


class ReproduceSubsystem(GoalSubsystem):
    name = GOAL
    help = softwrap(
        """
        Build each Mochi artifact a second time, with no cache and under another path, clock,
        environment and file order, and fail if the two builds differ.
        """
    )

    record = StrOption(
        default=None,
        metavar="FILE",
        help=softwrap(
            """
            Write the build record here: JSON with the SHA-256 of each artifact, and the digests of
            the sources, dependencies and toolchains that it was made from.
            """
        ),
    )
    against = StrOption(
        default=None,
        metavar="FILE",
        help="Also compare with this build record, which may come from another machine.",
    )
    strict = BoolOption(
        default=False,
        help=softwrap(
            """
            Fail on an artifact that its tool cannot reproduce, such as a native image, and on one
            that was not checked. Without this it is reported, and fails only if its inputs differ.
            """
        ),
    )
    diffoscope = StrOption(
        default="diffoscope",
        advanced=True,
        help="The program that explains a difference, if it is installed. Empty for none.",
    )


class Reproduce(Goal):
    subsystem_cls = ReproduceSubsystem
    environment_behavior = Goal.EnvironmentBehavior.LOCAL_ONLY


async def _build(packages: Packages, steps: Journal) -> Build:
    built = await engine.concurrently(
        engine.package(EnvironmentAwarePackageRequest(each)) for each in packages.compared
    )
    addresses = (each.address.spec for each in packages.compared)
    trees = {address: await tree_of(each.digest) for address, each in zip(addresses, built)}
    bundles = (each.address.spec for each in packages.bundles)
    contents = {address: await contents_of(trees[address]) for address in bundles}
    return Build(trees, steps.close(), contents)


async def _build_again(first: Build, session: SessionValues, options: GlobalOptions) -> Build:
    logger.info(f"Building {pluralize(len(first.artifacts), 'artifact')} again, with no cache.")
    with TemporaryDirectory(prefix=f"{GOAL}-", dir=options.local_execution_root_dir) as directory:
        exchange = Path(directory).absolute()
        first.save(exchange / FIRST_BUILD)
        process = second_build(
            session[OptionsBootstrapper].args[1:],
            session[CompleteEnvironmentVars],
            Path(options.named_caches_dir).absolute(),
            exchange,
        )
        await engine.run_interactively(process)
        if not (exchange / SECOND_BUILD).exists():
            raise MochiError("The second build failed. Its error is above.")
        return Build.load(exchange / SECOND_BUILD)


def _verdicts(
    console: Console, ours: Mapping[str, Artifact], theirs: Mapping[str, Artifact], strict: bool
) -> bool:
    """Prints one for each artifact. True if none of them fails the gate."""
    failures = 0
    for address, artifact in ours.items():
        step = artifact.unreproducible_step or theirs.get(address, artifact).unreproducible_step
        if address not in theirs:
            passes, text = False, "is missing from the other build."
        elif paths := shortened(differing_files(artifact, theirs[address])):
            passes, text = False, f"{'has other inputs' if step else 'differs'}: {', '.join(paths)}"
        elif step:
            passes = not strict
            text = f"is not reproducible: `{step}` gives other bytes each time. Its inputs match."
        else:
            passes, text = True, "is identical."
        failures += not passes
        unproven = console.yellow("?") if step else console.sigil_succeeded()
        console.print_stdout(f"{unproven if passes else console.sigil_failed()} {address} {text}")
    return not failures


@engine.goal_rule(desc="Reproduce Mochi artifacts")
async def reproduce(
    options: ReproduceSubsystem,
    targets: FilteredTargets,
    steps: Journal,
    session: SessionValues,
    global_options: GlobalOptions,
    console: Console,
) -> Reproduce:
    packages = await find_packages(targets)
    if steps.exchange:
        if global_options.local_cache or global_options.remote_cache_read:
            raise MochiError(f"Put the flags that turn caches on before `{GOAL}`, not after it.")
        (await _build(packages, steps)).save(steps.exchange / SECOND_BUILD)
        return Reproduce(exit_code=_STOP)
    if not steps.is_kept:
        raise MochiError(f"Name `{GOAL}` on the command line itself, not through an alias.")
    other = Record.load(options.against) if options.against else None
    for address in packages.unchecked:
        sigil = console.sigil_failed() if options.strict else console.yellow("?")
        console.print_stdout(f"{sigil} {address} holds Mochi code, and was not checked.")
    if not packages.compared:
        steps.close()
        raise MochiError(
            "Nothing was compared. Name a Mochi program or crate, or a `deploy_jar`, `pex_binary` "
            "or `archive` that holds Mochi code."
        )

    first = await _build(packages, steps)
    second = await _build_again(first, session, global_options)
    record = await record_of(second, first, [each.address for each in packages.compared])
    passed = _verdicts(console, record.artifacts, artifacts_of(first, second), options.strict)
    if options.strict and packages.unchecked:
        passed = False
    if divergence := first_divergence(first, second):
        environment = session[CompleteEnvironmentVars]
        diffoscope = Machine(Path(), environment).which(options.diffoscope)
        console.print_stdout(f"\n{await describe(divergence, diffoscope, environment)}")
        passed = False
    if other:
        console.print_stdout(f"\nAgainst {options.against}:")
        if not _verdicts(console, record.artifacts, other.artifacts, options.strict):
            console.print_stdout("\n".join(shortened(list(causes(record, other)))))
            passed = False
    if options.record:
        record.save(options.record)
    return Reproduce(exit_code=0 if passed else 1)


def rules() -> list[Any]:
    return [*engine.collect(globals()), *journal.rules()]
