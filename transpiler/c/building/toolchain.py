"""Finds the C compiler for a platform, and runs it."""

from __future__ import annotations

import os
import re
import shlex
import shutil
import subprocess
from collections.abc import Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from tempfile import TemporaryDirectory

from transpiler.c.building import recipe
from transpiler.c.building.sources import Files
from transpiler.c.platforms import Platform
from transpiler.driver.c_compilers import WITHOUT_CCACHE, named_in
from transpiler.driver.errors import BuildError
from transpiler.driver.files import write_tree
from transpiler.linkage.externs import explain_unbound

_IN_MOCHI = re.compile(r"(?m)^(.*\.mochi:\d+)(?::\d+)?: error: (.*)")


def _find(platform: Platform) -> list[str]:
    if platform.triple and not os.environ.get("CROSS_CC"):
        if zig := shutil.which("zig"):
            return [os.path.abspath(zig), "cc", "-target", platform.triple]
        raise BuildError(
            f"building for {platform.triple} needs `zig`, which is not on PATH. "
            "Install Zig, as with `pip install ziglang`, and put its directory on PATH. "
            "Or name another compiler for it in CROSS_CC."
        )
    variable = "CROSS_CC" if platform.triple else "CC"
    chosen = named_in(variable)
    words = [chosen] if chosen and shutil.which(chosen) else shlex.split(chosen or "")
    for name in words[:1] or ("cc", "gcc", "clang"):
        if path := shutil.which(name):
            return [os.path.abspath(path), *words[1:]]
    missing = (
        f"`{words[0]}`, which {variable} names, is not" if words else "none of cc, gcc and clang is"
    )
    raise BuildError(f"found no C compiler: {missing} on PATH. Install gcc 12 or later, or clang.")


class Compiler:
    """`flags` take the place of the default ones, as `CFLAGS` does."""

    def __init__(self, platform: Platform, flags: Sequence[str] | None = None) -> None:
        self.command = _find(platform)
        self.flags = list(recipe.DEFAULT_FLAGS if flags is None else flags)
        # zig would add debugging tables, which hold the place of the build.
        self._quiet = ["-g0"] if platform.triple and flags is None else []
        asked = None if platform.triple else self._run([*self.command, "-dumpmachine"])
        if asked and asked.returncode:
            raise BuildError(f"{self.command[0]} does not run:\n{asked.stderr}".rstrip())
        self.machine = asked.stdout.strip() if asked else platform.triple

    def _run(self, command: list[str], cwd: str | None = None) -> subprocess.CompletedProcess[str]:
        # Under Pants, PATH is relative to a directory that the tools do not stay in.
        path = os.pathsep.join(map(os.path.abspath, os.get_exec_path()))
        variables = {**WITHOUT_CCACHE, "PATH": path, "LC_ALL": "C", "SOURCE_DATE_EPOCH": "0"}
        if cache := os.environ.get("ZIG_GLOBAL_CACHE_DIR"):
            variables |= dict.fromkeys(
                ("ZIG_GLOBAL_CACHE_DIR", "ZIG_LOCAL_CACHE_DIR"), os.path.abspath(cache)
            )
        return subprocess.run(
            command,
            cwd=cwd,
            env={**os.environ, **variables},
            stdin=subprocess.DEVNULL,
            capture_output=True,
            encoding="utf-8",
            errors="replace",
            check=False,
        )

    def identity(self) -> tuple[object, ...]:
        """A key for this machine only."""
        version = self._run([*self.command, "--version"]).stdout
        flags = [recipe.compile_flags(start, self.machine, self.flags) for start in recipe.STARTS]
        return self.command, os.stat(self.command[0]).st_mtime_ns, version, flags, self._quiet

    def compile(self, files: Files, outputs: Mapping[str, str], has_threads: bool = False) -> None:
        """Compiles each of the `outputs`' keys, which are among the files, to its object."""
        with TemporaryDirectory() as directory, ThreadPoolExecutor(os.cpu_count()) as pool:
            write_tree(directory, files)

            def one(path: str) -> None:
                os.makedirs(os.path.dirname(outputs[path]), exist_ok=True)
                flags = recipe.compile_flags(path, self.machine, [*self.flags, *self._quiet])
                flags += recipe.THREAD_FLAGS * has_threads
                places = ["-c", path, "-o", os.path.abspath(outputs[path])]
                relative = f"-ffile-prefix-map={os.path.realpath(directory)}=."
                done = self._run([*self.command, *flags, relative, *places], directory)
                if done.returncode:
                    raise BuildError(_explain_compile(path, done.stderr))

            list(pool.map(one, outputs))

    def link(
        self,
        objects: Mapping[str, str],
        externs: Mapping[str, str],
        output: str,
        more: Sequence[str] = (),
    ) -> None:
        """`objects` go by the paths of their sources."""
        with TemporaryDirectory() as scratch:
            # The linker of macOS signs the file's name into it.
            program = os.path.join(scratch, "program.exe")
            command = [*self.command, *self.flags, "-o", program]
            command += recipe.link_flags(self.machine, self.flags)
            command += ["-s"] * bool(self._quiet)
            command += (objects[path] for path in sorted(objects))
            command += [*recipe.libraries(objects), *more]
            done = self._run(command)
            if done.returncode and "_Unwind_" in done.stderr:
                # zig, which may be behind a script, links its unwinder only when asked.
                done = self._run([*command, "-lunwind"])
            if done.returncode:
                unbound = explain_unbound(done.stderr, externs)
                raise BuildError(unbound or f"the linker failed:\n{done.stderr}".rstrip())
            os.makedirs(os.path.dirname(os.path.abspath(output)), exist_ok=True)
            shutil.move(program, output)

    def archive(self, objects: Mapping[str, str], output: str) -> None:
        is_zig = self.command[1:2] == ["cc"]
        tool = shutil.which("ar", path=os.path.dirname(self.command[0])) or shutil.which("ar")
        if not (is_zig or tool):
            raise BuildError("a static library needs `ar`, which is not on PATH. Install binutils.")
        os.makedirs(os.path.dirname(os.path.abspath(output)), exist_ok=True)
        command = [self.command[0], "ar"] if is_zig else [str(tool)]
        # `D` leaves out times and owners. Apple's `ar` has no such letter.
        letters = "qcs" if "darwin" in self.machine else "qcsD"
        done = self._run([*command, letters, output, *(objects[path] for path in sorted(objects))])
        if done.returncode:
            raise BuildError(f"ar failed:\n{done.stderr}".rstrip())


def _explain_compile(path: str, complaint: str) -> str:
    if path.endswith(".bindings.c") and (found := _IN_MOCHI.findall(complaint)):
        return "\n".join(
            f"{place}: this `extern fun` does not fit the header beside its file: {cause}"
            for place, cause in found
        )
    return f"{path} does not compile:\n{complaint}".rstrip()
