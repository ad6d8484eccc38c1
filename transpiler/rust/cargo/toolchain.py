"""Finds Rust and the C compilers, and names what is missing before anything is built."""

from __future__ import annotations

import os
import re
import shutil
import subprocess
from collections.abc import Mapping, Sequence

from transpiler.driver.c_compilers import WITHOUT_CCACHE, Compiler, compiler_for, named_in
from transpiler.driver.errors import BuildError
from transpiler.rust.cargo.crate import WASI, WASI_FLAGS
from transpiler.rust.cargo.runtime_crate import RuntimeCrate

HOST = "host"
# The feature whose crates hold C.
_FETCH = "fetch"
# What the C toolchain of macOS goes by. Nothing else of the user's environment reaches a build.
_SDK = ("DEVELOPER_DIR", "SDKROOT")
_OWN_RUST = ' and, under Pants, set `[mochi-rust].path = "system"`'
# It names a directory that has the standard library for the platform, if the toolchain has none.
_SYSROOT_VARIABLE = "MOCHI_RUST_SYSROOT"
_INHERITED = (*_SDK, "TMPDIR")


def _which(*names: str) -> str | None:
    return next(map(os.path.abspath, filter(None, map(shutil.which, names))), None)


def _numbers(version: str) -> list[int]:
    return [int(number) for number in re.findall(r"\d+", version)[:2]]


def run_tool(
    command: Sequence[str], cwd: str | None = None, env: Mapping[str, str] | None = None
) -> subprocess.CompletedProcess[str]:
    return subprocess.run(
        command,
        cwd=cwd,
        env=env,
        stdin=subprocess.DEVNULL,
        capture_output=True,
        encoding="utf-8",
        errors="replace",
        check=False,
    )


class Rust:
    """The toolchain on `PATH`, for one platform: `host` or one of rustc's target triples."""

    def __init__(self, platform: str = HOST) -> None:
        oldest = RuntimeCrate(()).package["rust-version"]
        advice = f"Install Rust {oldest} or later, and put its `bin` directory on PATH."
        rustc = _which("rustc")
        if not rustc:
            raise BuildError(f"found no Rust: `rustc` is not on PATH. {advice}")
        answer = run_tool([rustc, "--print", "sysroot"])
        if answer.returncode:
            raise BuildError(f"{rustc} does not run. {advice}\n{answer.stderr}".rstrip())
        self.sysroot = os.path.realpath(answer.stdout.strip())
        # Not rustup's proxies, which would choose again in each directory and environment.
        self.rustc = _which(f"{self.sysroot}/bin/rustc") or rustc
        cargo = _which(f"{self.sysroot}/bin/cargo", "cargo")
        if not cargo:
            raise BuildError(f"found rustc, but `cargo` is not beside it or on PATH. {advice}")
        self.cargo = cargo
        self._facts = dict(re.findall(r"(?m)^(.*?): (.*)", run_tool([self.rustc, "-vV"]).stdout))
        version = self._facts.get("release", "unknown")
        if _numbers(version) < _numbers(oldest):
            raise BuildError(f"{self.rustc} is Rust {version}, which is too old. {advice}")
        self.host = self._facts["host"]
        self.triple = self.host if platform == HOST else platform
        built = os.environ.get(_SYSROOT_VARIABLE) if self.triple != self.host else None
        self._built_sysroot = built and os.path.realpath(built)
        self._compilers = [compiler_for(musl=self.host.endswith("-musl"))]
        if self.triple != self.host:
            self._compilers.append(self._cross_cc())
        paths = [compiler.path if compiler else None for compiler in self._compilers]
        self._host_cc, self.cc = paths[0], paths[-1]

    def require(self, features: Sequence[str], has_c: bool, links: bool = True) -> None:
        """Raises, with every piece that such a program needs and this machine lacks."""
        missing = []
        if not os.path.isdir(
            f"{self._built_sysroot or self.sysroot}/lib/rustlib/{self.triple}/lib"
        ):
            install = f"`rustup target add {self.triple}`"
            missing.append(f"Rust's standard library for {self.triple}: run {install}{_OWN_RUST}")
        # Third-party crates have build scripts, which run here whatever the platform.
        if not self._host_cc and (features or (links and self.triple == self.host)):
            missing.append(f"a C compiler to link with, for {self.host}: put one on PATH as `cc`")
        needs_cc = has_c or _FETCH in features or not self._links_by_itself()
        if needs_cc and not self.cc and self.triple != self.host:
            missing.append(
                f"a C compiler for {self.triple}: name it in {self._cc_variable()} or, under "
                "Pants, in `[mochi-rust].cross_compilers`"
            )
        if missing:
            raise BuildError("\n  - ".join([f"building for {self.triple} needs:", *missing]))

    def identity(self) -> tuple[object, ...]:
        """A key for this machine only."""
        compilers = [
            (each.path, each.description, os.stat(each.path).st_mtime_ns)
            for each in self._compilers
            if each
        ]
        sdk = [os.environ.get(name) for name in _SDK]
        return self.sysroot, self._facts, self.triple, compilers, sdk, self._built_sysroot

    def flags(self) -> list[str]:
        """For every crate that is compiled for the platform."""
        linker = "rust-lld" if self._links_by_itself() else self.cc
        # Where the sources of the standard library are installed, rustc would record that place.
        library_sources = f"{self.sysroot}/lib/rustlib/src/rust"
        return [
            *(("-C", f"linker={linker}") if linker else ()),
            *(("--sysroot", self._built_sysroot) if self._built_sysroot else ()),
            *(WASI_FLAGS if self.triple == WASI else ()),
            f"--remap-path-prefix={library_sources}=/rustc/{self._facts.get('commit-hash')}",
        ]

    def environment(self) -> dict[str, str]:
        # Under Pants, PATH is relative to a directory that the tools do not stay in.
        path = map(os.path.abspath, os.get_exec_path())
        variables = {
            **{name: os.environ[name] for name in _INHERITED if name in os.environ},
            **WITHOUT_CCACHE,
            "PATH": os.pathsep.join(path),
            "LC_ALL": "C.UTF-8",
            "SOURCE_DATE_EPOCH": "0",
            "RUSTC": self.rustc,
        }
        if self._host_cc:
            variables[f"CARGO_TARGET_{self.host.upper().replace('-', '_')}_LINKER"] = self._host_cc
        if self.cc:
            variables[self._cc_variable()] = self.cc
        return variables

    def _links_by_itself(self) -> bool:
        """Rust ships the C library of these platforms, and a linker."""
        return self.triple != self.host and (self.triple == WASI or self.triple.endswith("-musl"))

    def _cc_variable(self) -> str:
        return f"CC_{self.triple.replace('-', '_')}"

    def _cross_cc(self) -> Compiler | None:
        chosen = named_in(self._cc_variable())
        usual = [f"{self.triple.replace('-unknown', '')}-gcc", f"{self.triple}-clang"]
        if path := _which(*([chosen] if chosen else usual)):
            return Compiler(path)
        is_own_processor = self.triple == self.host.replace("-gnu", "-musl")
        return compiler_for(musl=True) if is_own_processor and not chosen else None
