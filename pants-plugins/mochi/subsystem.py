"""The options of `[mochi]`."""

from __future__ import annotations

from pants.option.option_types import BoolOption, IntOption, StrOption
from pants.option.subsystem import Subsystem
from pants.util.strutil import softwrap


class MochiSubsystem(Subsystem):
    options_scope = "mochi"
    help = "The Mochi compiler."

    base_package = StrOption(
        default=None,
        help=softwrap(
            """
            The Java package under which generated classes go. Java code that calls a Mochi
            library imports it from there. If unset, the compiler's default is used.
            """
        ),
    )
    build_version = StrOption(
        default=None,
        help=softwrap(
            """
            What `version()` of `std/build` gives, such as the output of `git describe`. A new one
            repeats only the step that links or packs, and only for a program that imports that.
            """
        ),
    )
    conda_channel = StrOption(
        default="conda-forge",
        help=softwrap(
            """
            Where the toolchains' packages are downloaded from: the URL of a mirror of conda-forge.
            Each must have its pinned SHA-256, so this changes no result and no cache key.
            """
        ),
    )
    github_mirror = StrOption(
        default="https://github.com",
        help=softwrap(
            """
            Where the toolchains that their makers release on GitHub are downloaded from: GraalVM,
            and the JDK on platforms other than x86-64 Linux. A mirror must keep GitHub's paths.
            """
        ),
    )
    environment = StrOption(
        default=None,
        help=softwrap(
            """
            An environment of `[environments-preview].names`, for every step of Mochi's that would
            run on this machine: those of `lint` and of dependency inference too. Other backends
            are not affected, and nor is a target whose own `environment` is a remote one.
            """
        ),
    )
    enforce_toolchain_versions = BoolOption(
        default=True,
        help=softwrap(
            """
            Stop a build whose JDK, Rust, GraalVM or C compiler is not the `version` that the
            repository pins. Turning this off is safe for caches, since the toolchain that is
            really used is part of each key.
            """
        ),
    )
    sbom = BoolOption(
        default=True,
        help="Have `package` write a CycloneDX bill of materials, `*.cdx.json`, by each artifact.",
    )
    tailor_source_targets = BoolOption(
        default=True,
        advanced=True,
        help="Have `tailor` add `mochi_library` and `mochi_tests` targets.",
    )
    tailor_binary_targets = BoolOption(
        default=True,
        advanced=True,
        help=softwrap(
            """
            Have `tailor` add a `mochi_jvm_binary` for each program: a file that exports nothing,
            does something at its top level, and has no `package` clause other than `main`.
            """
        ),
    )
    warn_of_unresolved_imports = BoolOption(
        default=True,
        help=softwrap(
            """
            When inferring dependencies, warn of each import that names no library. Goals that
            compile the file fail either way.
            """
        ),
    )
    warm_javac = BoolOption(
        default=True,
        advanced=True,
        help=softwrap(
            """
            Keep one javac running for the steps of a build to share. It ends by itself when it
            has been idle for three minutes. Without it, each library starts a JVM of its own,
            as it always does on a remote worker.
            """
        ),
    )
    warm_compiler = BoolOption(
        default=True,
        advanced=True,
        help=softwrap(
            """
            Keep the Mochi compiler loaded between steps, each of which runs in a fresh copy of it.
            It ends by itself when it has been idle for three minutes.
            """
        ),
    )
    remote_cache_speculation_delay = IntOption(
        default=2000,
        advanced=True,
        help=softwrap(
            """
            How many milliseconds a step waits for the remote cache before it starts locally. A
            miss ends the wait at once.
            """
        ),
    )
