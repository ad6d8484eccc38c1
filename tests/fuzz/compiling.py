"""Takes programs that are held in memory through the compiler, verifying the IR on the way."""

from __future__ import annotations

from copy import copy

from tests.fuzz.machine import Machine
from transpiler.check.interface import Interface
from transpiler.check.library import check
from transpiler.inputs import LibrarySource, Options
from transpiler.ir.program import Library
from transpiler.ir.verify import verify
from transpiler.jvm.target import JVM
from transpiler.passes.pipeline import run_passes
from transpiler.rust.target import RUST
from transpiler.source import SourceFile
from transpiler.target import Target


def with_tiny_functions(target: Target) -> Target:
    """Small enough that most generated functions are split, and large enough for one statement."""
    changed = copy(target)
    changed.max_function_nodes = 40
    return changed


def compile_files(files: dict[str, str], options: Options | None) -> list[Library]:
    """Each file may import those before it, as `./name`. Without options, no pass runs."""
    libraries = []
    interfaces: dict[str, Interface] = {}
    for path, text in files.items():
        name = path.removesuffix(".mochi")
        imports = {(path, f"./{other}"): other for other in interfaces if f'"./{other}"' in text}
        source = LibrarySource(name, [SourceFile(path, text)], imports)
        checked = check(
            source, {n: interfaces[n] for n in imports.values()}, options or Options(JVM)
        )
        verify(checked.library)
        if options:
            run_passes(checked.library, options)
            verify(checked.library, lowered=True)
        interfaces[name] = Interface.from_text(checked.interface().to_text())
        libraries.append(checked.library)
    return libraries


def check_passes(files: dict[str, str]) -> Machine:
    """Asserts that the passes keep the program's meaning. Gives the run of the optimised one."""
    expected = Machine(compile_files(files, None), copying=True).output
    for options in [Options(JVM, optimise=False), Options(with_tiny_functions(RUST)), Options(JVM)]:
        run = Machine(compile_files(files, options))
        assert run.output == expected, f"{options.optimise=}, {options.target.name}"
    return run
