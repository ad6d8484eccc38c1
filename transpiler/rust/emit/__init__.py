"""The Rust back end: from the libraries of a whole program to the sources of one crate."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

from transpiler.analysis.unused import unused_module_functions
from transpiler.ir.program import Library
from transpiler.rust.emit import roots
from transpiler.rust.emit.large_programs import limit_attribute, recursion_limit
from transpiler.rust.emit.libraries import lower_module
from transpiler.rust.emit.modules import COMPILED, Crate
from transpiler.rust.emit.printer import print_file

__all__ = ["RustOptions", "RustOutput", "generate", "generate_batch"]


class RustOptions:
    """`form` is main, test or library. A `batched` program is for `generate_batch`.

    `exported` names the libraries that make a library crate's API: by default, the last one.
    With `api`, the library is for another host.
    """

    __slots__ = ("api", "batched", "exported", "form")

    def __init__(
        self,
        form: str = "main",
        batched: bool = False,
        exported: Sequence[str] = (),
        api: roots.Api | None = None,
    ) -> None:
        self.api = api
        self.form = form
        self.batched = batched
        self.exported = exported


class RustOutput:
    __slots__ = ("c_files", "features", "files", "recursion_limit", "root")

    def __init__(
        self, files: dict[str, str], root: str, features: list[str], c_files: list[str], limit: int
    ) -> None:
        # By path from the crate's `src`.
        self.files = files
        self.root = root
        # Those of `mochi-runtime`.
        self.features = features
        # The Mochi files whose `extern fun`s need a C file of the same stem.
        self.c_files = c_files
        # What rustc needs for the deepest type.
        self.recursion_limit = limit


def generate(libraries: Sequence[Library], options: RustOptions) -> RustOutput:
    """Each library comes after those that it imports, and the last is the program's own."""
    unused = unused_module_functions(libraries)
    for library in libraries:
        library.functions = [each for each in library.functions if each not in unused]
    crate = Crate(libraries, with_tests=options.form == "test", is_called=options.form == "library")
    modules = [*crate.modules.values(), *([crate.structural] if crate.structural.declared else [])]
    entry = crate.modules[libraries[-1].name]
    included = entry.library.tests if options.form == "test" else []
    tests = {entry.values.claim(f"test_{test.function.line}"): test.function for test in included}
    files = {
        f"{module.name}.rs": print_file(lower_module(module, tests if module is entry else {}))
        for module in modules
    }

    if options.form == "library":
        exported = [crate.modules[name] for name in options.exported] or [entry]
        root_file, root = "lib.rs", roots.lower_library(crate, exported, options.api)
        files["mod.rs"] = print_file([roots.declare_modules(modules, "pub mod")])
        files = {f"{COMPILED}/{path}": text for path, text in files.items()}
    else:
        root_file, root = "main.rs", [roots.declare_modules(modules, "mod"), roots.USE_RUNTIME]
        root += [] if options.batched else [roots.ALLOCATOR]
        is_test = options.form == "test"
        root.append(roots.lower_test_main(entry, tests) if is_test else roots.lower_main(crate))
    externs = (f for library in libraries for f in library.functions if f.c_symbol)
    c_files = {function.file for function in externs if not function.crate}
    limit = recursion_limit(crate.survey.types)
    heading = [*roots.heading(entry), *([] if options.batched else limit_attribute(limit))]
    files = {root_file: print_file([*heading, *root]), **files}
    return RustOutput(files, root_file, sorted(crate.features), sorted(c_files), limit)


def generate_batch(programs: Mapping[str, RustOutput]) -> RustOutput:
    """One executable for many programs, which the variable `MOCHI_PROGRAM` chooses among."""
    limit = max((program.recursion_limit for program in programs.values()), default=0)
    files = {"main.rs": print_file([*limit_attribute(limit), *roots.lower_batch(programs)])}
    for number, program in enumerate(programs.values()):
        files |= {f"p{number}/{path}": text for path, text in program.files.items()}
    features = {feature for program in programs.values() for feature in program.features}
    c_files = {file for program in programs.values() for file in program.c_files}
    return RustOutput(files, "main.rs", sorted(features), sorted(c_files), limit)
