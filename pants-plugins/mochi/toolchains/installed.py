"""Finds each kind of installed toolchain, with its version and a hash of its content."""

from __future__ import annotations

import hashlib
import os
import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path

from mochi.errors import MochiError
from mochi.toolchains.machine import Machine, files_under, is_script
from mochi.toolchains.tool import Tool

OLDEST_PYTHON = (3, 11)
OLDEST_PHP = (8, 4)
UNKNOWN = "unknown"

# What no step reads, and the archives that only make a JVM start sooner.
_IDLE_IN_A_JDK = re.compile(r"/(man|demo|docs|sample)/.*|.*/src\.zip|.*\.jsa")
_IDLE_IN_PYTHON = re.compile(r"/((site|dist)-packages|test|config-[^/]*)/.*|/_sysconfigdata.*")
_BINUTILS = ("ar", "as", "ld", "nm", "objcopy", "objdump", "ranlib", "strip")
_C_PASSES = ("cc1", "collect2", "lto1", "lto-wrapper")
_C_LAUNCHERS = ("ccache", "sccache", "distcc", "icecc")
# A compiler says where these are. Beside them are the others that a link can reach.
_C_LIBRARIES = ("libc.so.6", "libc.a", "crt1.o", "libgcc.a", "libgcc_s.so.1", "libz.a", "libz.so")
_LINKED = re.compile(
    r"lib(c|m|mvec|dl|rt|util|pthread|gcc|atomic|stdc\+\+|z)([-_]\w+|-[\d.]+)?\.(a|so[.\d]*)"
    r"|\w*crt\w*\.o|ld-.*|.*specs|liblto_plugin.*"
)


@dataclass(frozen=True)
class Installed:
    place: Path
    version: str
    identity: str
    # Paths under the toolchain's name in a sandbox, and the real files that they lead to.
    links: Mapping[str, Path]
    # The one of those directories that holds `bin`.
    home: str = "."


def _glob(home: Path, *patterns: str) -> list[Path]:
    return [path for pattern in patterns for path in home.glob(pattern)]


def _all_but(idle: re.Pattern[str], home: Path) -> list[str]:
    files = files_under(home, follow_links=True)
    return [path for path in files if not idle.fullmatch(path, len(str(home)))]


def _dotted_version(text: str) -> str:
    match = re.search(r"\d+(\.\d+)+", text)
    return match.group() if match else UNKNOWN


def java_version(home: Path) -> str:
    release = home / "release"
    text = release.read_text(encoding="utf-8") if release.is_file() else ""
    match = re.search(r'^JAVA_VERSION="(.*)"', text, re.MULTILINE)
    return match.group(1) if match else UNKNOWN


def _java_home(machine: Machine, home: Path) -> Installed:
    home = home.resolve()
    loaded = machine.loaded_by(_glob(home, "lib/server/libjvm.so", "lib/libzip.so"))
    identity = machine.fingerprint([*_all_but(_IDLE_IN_A_JDK, home), *loaded], home)
    return Installed(home, java_version(home), identity, {"home": home}, "home")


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
    return _java_home(machine, Path(home))


def find_graalvm(machine: Machine, path: str | None) -> Installed:
    advice = "Set GRAALVM_HOME or `[mochi-graalvm].path` to GraalVM's directory."
    home = path or machine.environment.get("GRAALVM_HOME")
    if not home:
        raise MochiError(f"No GraalVM archive is known for this version and platform. {advice}")
    if not Path(home, "bin/native-image").is_file():
        raise MochiError(f"{home} is not a GraalVM: it has no bin/native-image. {advice}")
    return _java_home(machine, Path(home))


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
    files: list[Path | str] = [*programs.values(), *machine.loaded_by([programs["bin/rustc"]])]
    files += _glob(home, "lib/librustc_driver*", "lib/libLLVM*")
    for directory in _glob(home, "lib/rustlib/*-*/lib", "lib/rustlib/*-*/bin"):
        files += files_under(directory, follow_links=True)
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
    named = (machine.which(path) or Path(path).absolute()) if path else None
    cc = _one_cc(machine, named or machine.which("cc", "gcc", "clang"))
    if not _is_for_musl(machine, cc.place) or not (gcc := machine.which("gcc", "clang")):
        return cc
    other = _one_cc(machine, gcc)
    identity = hashlib.sha256(f"{cc.identity} {other.identity}".encode()).hexdigest()
    return Installed(cc.place, cc.version, identity, {**cc.links, "bin/gcc": other.links["bin/cc"]})


def _parts_of_cc(machine: Machine, cc: Path, programs: Mapping[str, Path]) -> list[Path | str]:
    """Its programs and what they load, every header that it can find, and what it links."""

    def places(question: str, names: tuple[str, ...]) -> list[Path]:
        answers = (Path(machine.ask_once(cc, f"{question}={name}")) for name in names)
        return [each for each in answers if each.is_absolute() and each.exists()]

    passes = places("-print-prog-name", _C_PASSES)
    running = [each.resolve() for each in (*programs.values(), *passes)]
    parts: list[Path | str] = [*running, *machine.loaded_by(set(running))]
    for directory in {each.parent.resolve() for each in places("-print-file-name", _C_LIBRARIES)}:
        parts += (each for each in directory.iterdir() if _LINKED.fullmatch(each.name))
    searched = machine.ask_once(cc, "-v", "-fsyntax-only", "-xc", os.devnull)
    listed = searched.partition("<...> search starts here:")[2].partition("End of search")[0]
    for line in listed.strip().splitlines():
        if not line.endswith("(framework directory)"):
            parts += files_under(Path(line.strip()).resolve(), follow_links=True)
    return parts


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
    identity = machine.fingerprint(_parts_of_cc(machine, cc, programs), cc.resolve().parents[1])
    version = _dotted_version(re.sub(r"\(.*?\)", "", description.splitlines()[0]))
    if is_script(cc):
        programs |= dict.fromkeys(("bin/cc", "bin/gcc"), machine.with_own_path(cc))
    return Installed(cc, version, identity, programs)


def find_python(machine: Machine, path: str | None) -> Installed:
    usual = [machine.python, "python3", *(f"python3.{minor}" for minor in range(11, 15))]
    question = (
        "import os, sys, zlib; print(*sys.version_info[:3], sep='.'); "
        "print(sys.executable, os.path.dirname(os.__file__), getattr(zlib, '__file__', ''), '.', "
        "sep='\\n')"
    )
    for name in filter(None, [path] if path else usual):
        program = machine.which(str(name))
        if program and (answer := machine.ask_once(program, "-ISc", question)):
            version, *places = answer.splitlines()
            if tuple(map(int, version.split("."))) >= OLDEST_PYTHON:
                executable, library, zlib = (Path(each).resolve() for each in places[:3])
                loaded = machine.loaded_by([executable, zlib])
                files = [*map(str, (executable, *loaded)), *_all_but(_IDLE_IN_PYTHON, library)]
                identity = machine.fingerprint(files, library.parents[1])
                return Installed(executable, version, identity, {"bin/python3": executable})
    where = f"{path} is not one" if path else "there is none on PATH"
    raise MochiError(
        f"The Mochi compiler needs Python 3.11 or later, and {where}. "
        "Install it, and put it on PATH or set `[mochi-python].path` to it."
    )


def find_zig(machine: Machine, path: str | None) -> Installed:
    """It is known by its executable alone: the sources of its C libraries go with the release."""
    zig = machine.which(path or "zig")
    if not zig or not (version := machine.ask_once(zig, "version")):
        raise MochiError(
            f"Found no Zig: {path or '`zig`'} does not run, or is not on PATH. "
            "Install it, and put it on PATH or set `[mochi-zig].path` to it."
        )
    place = zig.resolve()
    identity = machine.fingerprint([place, *machine.loaded_by([place])], place.parent)
    return Installed(place, _dotted_version(version), identity, {"bin/zig": place})


def find_php(machine: Machine, path: str | None) -> Installed:
    """It is asked every time, since its `php.ini` chooses its extensions."""
    question = (
        'echo "\\n", PHP_VERSION, "\\n", PHP_BINARY, "\\n", ini_get("extension_dir"), "\\n", '
        'implode(",", get_loaded_extensions());'
    )
    php = machine.which(path or "php")
    answer = machine.ask(php, "-r", question).splitlines()[-4:] if php else []
    version = _dotted_version(answer[0]) if len(answer) == 4 else "0"
    if not php or version == UNKNOWN or tuple(map(int, version.split("."))) < OLDEST_PHP:
        where = f"{path or php} is not one" if path or php else "there is none on PATH"
        raise MochiError(
            f"Mochi needs PHP 8.4 or later, and {where}. "
            "Install it, and put it on PATH or set `[mochi-php].path` to it."
        )
    binary = Path(answer[1]).resolve()
    files = [binary, *machine.loaded_by([binary]), *Path(answer[2]).glob("*.so")]
    made_of = f"{machine.fingerprint(files, binary.parent.parent)} {answer[3]}"
    program = machine.with_own_path(php) if is_script(php) else php
    return Installed(
        php, version, hashlib.sha256(made_of.encode()).hexdigest(), {"bin/php": program}
    )


_FINDERS: dict[Tool, Callable[[Machine, str | None], Installed]] = {
    Tool.JDK: find_jdk,
    Tool.RUST: find_rust,
    Tool.GRAALVM: find_graalvm,
    Tool.CC: find_cc,
    Tool.PYTHON: find_python,
    Tool.ZIG: find_zig,
    Tool.PHP: find_php,
}


def find(tool: Tool, machine: Machine, path: str | None) -> Installed:
    return _FINDERS[tool](machine, path)
