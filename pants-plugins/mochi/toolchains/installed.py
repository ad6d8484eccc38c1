"""Finds each kind of installed toolchain, with its version and a hash of its content."""

from __future__ import annotations

import hashlib
import os
import re
import sys
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from mochi.errors import MochiError
from mochi.toolchains.machine import Machine, is_script

OLDEST_PYTHON = (3, 11)

_JDK_FILES = ("release", "bin/java", "lib/modules", "lib/ct.sym", "lib/server/libjvm.*", "jmods/*")
_GRAALVM_FILES = ("bin/native-image", "lib/svm/**/*.jar", "lib/svm/**/*.a", "lib/static/**/*.a")
_BINUTILS = ("ar", "as", "ld", "nm", "objcopy", "objdump", "ranlib", "strip")
_C_LAUNCHERS = ("ccache", "sccache", "distcc", "icecc")
_C_LIBRARIES = ("libc.so.6", "libc.a", "libm.so.6", "crt1.o", "Scrt1.o", "libgcc.a", "libz.a")


@dataclass(frozen=True)
class Installed:
    place: Path
    version: str
    identity: str
    # Paths under the toolchain's name in a sandbox, and the real files that they lead to.
    links: Mapping[str, Path]


def _glob(home: Path, *patterns: str) -> list[Path]:
    return [path for pattern in patterns for path in home.glob(pattern)]


def _dotted_version(text: str) -> str:
    match = re.search(r"\d+(\.\d+)+", text)
    return match.group() if match else "unknown"


def java_version(release: str) -> str:
    """The version in a JDK's `release` file."""
    match = re.search(r'^JAVA_VERSION="(.*)"', release, re.MULTILINE)
    return match.group(1) if match else "unknown"


def _java_home(machine: Machine, home: Path, *patterns: str) -> Installed:
    home = home.resolve()
    release = home / "release"
    version = java_version(release.read_text(encoding="utf-8") if release.is_file() else "")
    return Installed(home, version, machine.fingerprint(_glob(home, *patterns), home), {"": home})


def _home_of_javac(machine: Machine, javac: Path) -> str:
    home = javac.resolve().parents[1]
    if (home / "release").is_file():
        return str(home)
    settings = machine.ask(javac.with_name("java"), "-XshowSettings:properties", "-version")
    match = re.search(r"java\.home = (.*)", settings)
    return match.group(1) if match else ""


def find_jdk(machine: Machine, path: str | None) -> Installed:
    advice = "Install JDK 21 or later, and set JAVA_HOME or `[mochi-jdk].path` to its directory."
    home = path or machine.environment.get("JAVA_HOME")
    if not home and (javac := machine.which("javac")):
        home = _home_of_javac(machine, javac)
    if not home:
        raise MochiError(f"Found no JDK: JAVA_HOME is unset and `javac` is not on PATH. {advice}")
    if not Path(home, "bin/javac").is_file():
        origin = "`[mochi-jdk].path`" if path else "JAVA_HOME"
        raise MochiError(f"{origin} is {home}, which is not a JDK: it has no bin/javac. {advice}")
    return _java_home(machine, Path(home), *_JDK_FILES)


def find_graalvm(machine: Machine, path: str | None) -> Installed:
    advice = "Set GRAALVM_HOME or `[mochi-graalvm].path` to GraalVM's directory."
    home = path or machine.environment.get("GRAALVM_HOME")
    if not home:
        raise MochiError(f"No GraalVM archive is known for this version and platform. {advice}")
    if not Path(home, "bin/native-image").is_file():
        raise MochiError(f"{home} is not a GraalVM: it has no bin/native-image. {advice}")
    return _java_home(machine, Path(home), *_JDK_FILES, *_GRAALVM_FILES)


def find_rust(machine: Machine, path: str | None) -> Installed:
    advice = "Install Rust, and put it on PATH or set `[mochi-rust].path` to its directory."
    rustc = Path(path, "bin/rustc").absolute() if path else machine.which("rustc")
    # Asked on every run, since rustup chooses a toolchain by the directory and the environment.
    sysroot = rustc and machine.ask(rustc, "--print", "sysroot")
    if not rustc or not sysroot:
        problem = f"{rustc} does not run" if rustc else "`rustc` is not on PATH"
        raise MochiError(f"Found no Rust: {problem}. {advice}")
    home = Path(sysroot).resolve()
    programs = {f"bin/{name}": home / "bin" / name for name in ("rustc", "cargo", "rustdoc")}
    if not programs["bin/cargo"].is_file():
        raise MochiError(f"The Rust in {home} has no bin/cargo. {advice}")
    description = machine.ask_once(programs["bin/rustc"], "-vV")
    host = "".join(re.findall(r"^host: (.*)", description, re.MULTILINE))
    # Other platforms' standard libraries must match the compiler, so they need not be counted.
    files = _glob(
        home, "bin/rustc", "bin/cargo", "lib/librustc_driver*", f"lib/rustlib/{host}/lib/*"
    )
    return Installed(home, _dotted_version(description), machine.fingerprint(files, home), programs)


def _behind_launcher(machine: Machine, cc: Path | None) -> Path | None:
    """Linked as `cc`, ccache runs the next `cc` on PATH. Pants does the caching, of that one."""
    if cc is None or cc.resolve().name not in _C_LAUNCHERS:
        return cc
    name = "cc" if cc.name in _C_LAUNCHERS else cc.name
    found = (Path(each, name).absolute() for each in os.get_exec_path(machine.environment))
    real = (each for each in found if each.is_file() and each.resolve().name not in _C_LAUNCHERS)
    return next(real, None)


def _is_for_musl(machine: Machine, cc: Path) -> bool:
    return bool(re.search(r"(?m)^(Target:|Reading specs from) .*musl", machine.ask_once(cc, "-v")))


def find_cc(machine: Machine, path: str | None) -> Installed:
    """Beside a compiler for musl, `bin/gcc` is the machine's own, for what is built on glibc."""
    cc = _one_cc(machine, Path(path).absolute() if path else machine.which("cc", "gcc", "clang"))
    if not _is_for_musl(machine, cc.place) or not (gcc := machine.which("gcc", "clang")):
        return cc
    other = _one_cc(machine, gcc)
    identity = hashlib.sha256(f"{cc.identity} {other.identity}".encode()).hexdigest()
    return Installed(cc.place, cc.version, identity, {**cc.links, "bin/gcc": other.links["bin/cc"]})


def _one_cc(machine: Machine, named: Path | None) -> Installed:
    cc = _behind_launcher(machine, named)
    description = machine.ask_once(cc, "--version") if cc and cc.is_file() else ""
    if not cc or not description:
        problem = f"{cc} does not run" if cc else "none of `cc`, `gcc` and `clang` is on PATH"
        raise MochiError(
            f"Found no C compiler to link with: {problem}. "
            "Install one, and put it on PATH or set `[mochi-cc].path` to it."
        )
    programs = {"bin/cc": cc, "bin/gcc": cc}
    for name in _BINUTILS:
        own = Path(machine.ask_once(cc, f"-print-prog-name={name}"))
        if program := (own if own.is_absolute() else machine.which(str(cc.parent / name), name)):
            programs[f"bin/{name}"] = program
    questions = ["-print-prog-name=cc1", *(f"-print-file-name={name}" for name in _C_LIBRARIES)]
    parts = [Path(machine.ask_once(cc, question)) for question in questions]
    parts += [programs[name] for name in ("bin/cc", "bin/as", "bin/ld") if name in programs]
    files = [part.resolve() for part in parts if part.is_absolute()]
    identity = machine.fingerprint(files, cc.resolve().parents[1])
    version = _dotted_version(re.sub(r"\(.*?\)", "", description.splitlines()[0]))
    if is_script(cc):
        programs |= dict.fromkeys(("bin/cc", "bin/gcc"), machine.with_own_path(cc))
    return Installed(cc, version, identity, programs)


def _python(executable: Path, version: str) -> Installed | None:
    minor = tuple(int(part) for part in version.split(".")[:2])
    if minor < OLDEST_PYTHON:
        return None
    # The compiler's output does not depend on the build of Python, so colleagues share a cache.
    identity = ".".join(map(str, minor))
    return Installed(executable, version, identity, {"bin/python3": executable.resolve()})


def find_python(machine: Machine, path: str | None) -> Installed:
    own = _python(Path(sys.executable), ".".join(map(str, sys.version_info[:3])))
    if own and not path:
        return own
    names = [path] if path else ["python3", *(f"python3.{minor}" for minor in range(11, 15))]
    question = "import sys; print(*sys.version_info[:3], sep='.'); print(sys.executable)"
    for name in names:
        program = machine.which(name)
        if program and (answer := machine.ask_once(program, "-ISc", question)):
            version, _, executable = answer.partition("\n")
            if found := _python(Path(executable), version):
                return found
    where = f"{path} is not one" if path else "there is none on PATH"
    raise MochiError(
        f"The Mochi compiler needs Python 3.11 or later, and {where}. "
        "Install it, and put it on PATH or set `[mochi-python].path` to it."
    )
