"""Builds a whole program on this machine, keeping each object of the runtime in the cache."""

from __future__ import annotations

import os
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cached_property, partial
from tempfile import TemporaryDirectory

from transpiler.c import library_pins
from transpiler.c.building import recipe
from transpiler.c.building.runtime import HOME, Runtime
from transpiler.c.building.sources import THREADS, Files, Sources, library_sources, merge_sources
from transpiler.c.building.stamp import stamped
from transpiler.c.building.toolchain import Compiler
from transpiler.c.platforms import Platform
from transpiler.driver.cache import Cache, digest
from transpiler.driver.request import BuildRequest
from transpiler.linkage.by_library import generate_all

_KEPT_OBJECTS = 2000


def program_sources(
    request: BuildRequest, platform: Platform, tests: bool = False
) -> Sources | None:
    """None if there are no tests."""
    form = "test" if tests else "library" if request.library else "main"
    generate = partial(library_sources, platform=platform, base=request.project.base)
    parts = generate_all(request, platform.target, form, generate)
    return merge_sources(parts) if parts else None


def product_path(name: str, is_library: bool, platform: Platform) -> str:
    """Where the Makefile puts it. make cannot name a file with any other character."""
    plain = "".join(it if it.isascii() and (it.isalnum() or it in "-.") else "_" for it in name)
    return f"lib/lib{plain}.a" if is_library else f"bin/{plain}{platform.ending}"


def directory_of(program: Sources, parts: Files, product: str) -> Files:
    files = program.files | parts
    if product.endswith(".a"):
        public = (
            path for path in parts if path.startswith(f"{HOME}/mochi") and "generated" not in path
        )
        files |= {f"include/{os.path.basename(path)}": parts[path] for path in public}
    return {**files, "Makefile": recipe.makefile(files, product).encode()}


class Builder:
    def __init__(self, compiler: Compiler, runtime: Runtime, cache: Cache) -> None:
        self.compiler = compiler
        self.runtime = runtime
        self._cache = cache
        self._objects: dict[tuple[str, bool], str] = {}

    @cached_property
    def _key(self) -> str:
        return digest(self.compiler.identity(), self.runtime.headers)

    def identity(self, program: Sources) -> object:
        return self._key, program, self.runtime.parts_for(program)

    def _object(self, parts: Files, has_threads: bool, path: str) -> str:
        key = path, has_threads and recipe.is_ours(path)
        if key not in self._objects:
            self._objects[key] = self._compiled(parts, *key)
        return self._objects[key]

    def _compiled(self, parts: Files, path: str, has_threads: bool) -> str:
        foreign = {it: text for it, text in parts.items() if "/third_party/" in it}
        files = {
            path: parts[path],
            **(foreign if "/third_party/" in path or "/with/" in path else {}),
        }
        name = os.path.basename(path)[:-2] + ".o"
        home = self._cache.entry(
            "c-runtime",
            digest(self._key, path, has_threads, parts[path], library_pins.PINS),
            lambda home: self.compiler.compile(
                self.runtime.headers | files, {path: f"{home}/{name}"}, has_threads
            ),
            _KEPT_OBJECTS,
        )
        return f"{home}/{name}"

    def build(
        self,
        program: Sources,
        output: str,
        is_library: bool = False,
        more: Sequence[str] = (),
        version: str | None = None,
    ) -> None:
        """A library's `output` is its archive."""
        parts = self.runtime.parts_for(program)
        units, has_threads = recipe.units(parts), THREADS in program.needs
        with ThreadPoolExecutor(os.cpu_count()) as pool:
            built = pool.map(partial(self._object, parts, has_threads), units)
            shared = dict(zip(units, built, strict=True))
        with TemporaryDirectory() as scratch:
            own = {path: f"{scratch}/{path[:-2]}.o" for path in recipe.units(program.files)}
            self.compiler.compile(self.runtime.headers | program.files, own, has_threads)
            objects = stamped(self.compiler, own | shared, version, scratch)
            if is_library:
                self.compiler.archive(objects, output)
            else:
                self.compiler.link(objects, program.externs, output, more)
