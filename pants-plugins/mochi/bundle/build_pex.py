"""Builds `mochic.pex`, for the wheel, for the plugin and for `transpiler:mochic` alike.

usage: build_pex.py CHECKOUT OUTPUT PEX_WHEEL

It needs no Pants and imports nothing of the plugin. The bytes depend only on the sources and on the
version of pex: the file holds no bytecode and is not compressed.
"""

from __future__ import annotations

import hashlib
import io
import json
import os
import subprocess
import sys
import tempfile
import zipfile
from glob import escape, glob
from importlib.util import find_spec
from pathlib import Path

SOURCE_DIRECTORIES = ("transpiler", "runtime")
LEFT_OUT = ("__pycache__", "BUILD", "target")
_PARSER_JARS = "runtime/jvm/lib/"
_C_LIBRARIES = "runtime/c/lib/"
# The libraries of `mochic lsp` and `doc`. As one of the runtimes, they reach no other step.
VENDOR = "vendor"
_VENDORED = f"runtime/{VENDOR}/"
_MODULES = {
    "attrs": ("attr", "attrs"),
    **{name: (name,) for name in ("cattrs", "lsprotocol", "mdurl", "pygls")},
    "markdown_it_py": ("markdown_it",),
    "typing_extensions": ("typing_extensions.py",),
}

# Looking for Python can cost more than compiling (`python3` is often a shim), so the one that
# unpacked the compiler is used again.
_HEADER = """/bin/sh
home="${PEX_ROOT:-${XDG_CACHE_HOME:-$HOME/.cache}/pex}/mochic/@CONTENT@"
if [ -x "$home/python" ] && [ -s "$home/mochic.py" ] && [ -z "$PEX_PYTHON" ]; then
  exec "$home/python" -EsS "$home/mochic.py" "$0" "$@"
fi
exec python3 "$0" "$@"
"""
# It follows the preamble in that mochic.py, which is given the PEX to mend the directory from.
_QUICK_START = """
_start_unpacked(sys.argv.pop(1))
sys.exit(f"error: {os.path.dirname(__file__)} is damaged and cannot be written. Delete it.")
"""

STEPS_SCRIPT = "mochic.py"
# Where a step that has no cache to unpack the compiler into is given it as bytecode.
STEPS_BYTECODE = "__tools/mochic"
# Where a step finds a compiler that is already running.
WARM_VARIABLE = "MOCHI_WARM_STEPS"
# It follows the preamble. Python starts a script some milliseconds sooner than it does a zip.
_STEPS_START = f"""
# What Pants needs in order to take this for Java, and the ticket: see `cli/warm/relay.py`.
if sys.argv[1] == "-cp":
    sys.argv[1:] = sys.argv[3:-1]
if os.path.isdir("{STEPS_BYTECODE}"):
    import _locale

    os.environ.pop("{WARM_VARIABLE}", None)
    # Without it a JVM names files in ASCII, and jlink writes other bytes.
    if sys.platform == "linux":
        try:
            _locale.setlocale(_locale.LC_CTYPE, "C.UTF-8")
        except _locale.Error:
            sys.exit("error: this worker has no locale C.UTF-8. On Debian, install libc-bin.")
    sys.path.append("{STEPS_BYTECODE}")
    sys.meta_path.insert(0, __import__("bytecode").Modules())
    __import__("transpiler.__main__")
_start_unpacked(os.path.join(os.path.dirname(__file__), "sources.zip"))
sys.exit("error: cannot unpack the Mochi compiler. Is Pants' named_caches_dir writable?")
"""


def source_files(checkout: Path) -> dict[str, str]:
    """Every run of Pants in a checkout lists them, and strings cost less than `Path` objects."""

    def is_left_out(name: str) -> bool:
        return name in LEFT_OUT or name.startswith(".")

    found: dict[str, str] = {}
    for top in SOURCE_DIRECTORIES:
        for directory, children, files in os.walk(checkout / top):
            children[:] = [name for name in children if not is_left_out(name)]
            prefix = os.path.relpath(directory, checkout)
            found |= {f"{prefix}/{n}": f"{directory}/{n}" for n in files if not is_left_out(n)}
    return dict(sorted(found.items()))


def parser_jars(directory: str) -> dict[str, str]:
    """Those under a directory, by their names in the PEX."""
    return {_PARSER_JARS + jar.name: str(jar) for jar in sorted(Path(directory).rglob("*.jar"))}


def c_libraries(directory: str) -> dict[str, str]:
    """The files under a directory, by their names in the PEX."""
    files = sorted(Path(directory).glob("*/*"))
    return {f"{_C_LIBRARIES}{file.parent.name}/{file.name}": str(file) for file in files}


def vendored_files(site: str) -> dict[str, str]:
    """The modules and licences of those that are installed in a directory, by their names here."""
    found = {}
    for distribution, modules in _MODULES.items():
        [about] = glob(f"{escape(site)}/{distribution}-*.dist-info")
        [licence, *_] = sorted(glob(f"{escape(about)}/**/LICENSE*", recursive=True))
        found[f"{os.path.basename(about).removesuffix('.dist-info')}.license"] = licence
        for module in modules:
            pattern = module if module.endswith(".py") else f"{module}/**/*.py"
            paths = glob(f"{escape(site)}/{pattern}", recursive=True)
            found |= {path[len(site) + 1 :]: path for path in paths}
    return {_VENDORED + name: path for name, path in sorted(found.items())}


def _installed_site() -> str:
    """The launcher's, or else where the wheel's build requirements are."""
    if site := os.environ.get("MOCHI_VENDOR"):
        return site
    spec = find_spec("pygls")
    if not (spec and spec.origin):
        sys.exit("error: install the build requirements that pyproject.toml lists.")
    return os.path.dirname(os.path.dirname(spec.origin))


def _contents(checkout: Path) -> dict[str, bytes]:
    """The rules put the runtimes' libraries among the sources, so their step needs no network."""
    files = source_files(checkout)
    with tempfile.TemporaryDirectory() as downloads:
        for home, script, listing in (
            (_PARSER_JARS, "transpiler/maven/parser_pins.py", parser_jars),
            (_C_LIBRARIES, "transpiler/c/library_pins.py", c_libraries),
        ):
            if not any(name.startswith(home) for name in files):
                directory = tempfile.mkdtemp(dir=downloads)
                if subprocess.call([sys.executable, "-I", checkout / script, directory]):
                    sys.exit(1)
                files |= listing(directory)
        if not any(name.startswith(_VENDORED) for name in files):
            files |= vendored_files(_installed_site())
        return {name: Path(path).read_bytes() for name, path in sorted(files.items())}


def _preamble(sources: dict[str, bytes]) -> tuple[str, str]:
    """The code that unpacks these sources, and the name under which it does so."""
    preamble = Path(__file__).with_name("preamble.py").read_text(encoding="utf-8")
    content = hashlib.sha256(repr((sources, preamble)).encode()).hexdigest()[:32]
    return preamble.replace("@CONTENT@", content), content


def build_pex(checkout: Path, output: Path, pex_wheel: Path | None = None) -> None:
    """Without `pex_wheel`, pex must be installed in the Python that is running."""
    sources = _contents(checkout)
    preamble, content = _preamble(sources)
    with tempfile.TemporaryDirectory() as directory:
        scratch = Path(directory)
        for name, data in {**sources, "mochic.py": (preamble + _QUICK_START).encode()}.items():
            (scratch / "sources" / name).parent.mkdir(parents=True, exist_ok=True)
            (scratch / "sources" / name).write_bytes(data)
        (scratch / "preamble.py").write_text(preamble, "utf-8")
        env = {name: value for name, value in os.environ.items() if not name.startswith("PEX")}
        # pex writes both into the file.
        env.pop("SOURCE_DATE_EPOCH", None)
        env.pop("XDG_CACHE_HOME", None)
        if pex_wheel:
            with zipfile.ZipFile(pex_wheel) as wheel:
                wheel.extractall(scratch / "pex")
            env["PYTHONPATH"] = str(scratch / "pex")
        subprocess.run(
            [
                *(os.path.abspath(sys.executable), "-m", "pex", "--output-file", "mochic.pex"),
                *("--sources-directory", "sources", "--entry-point", "transpiler"),
                *("--preamble-file", "preamble.py", "--python-shebang", "/bin/sh"),
                *("--no-compress", "--no-emit-warnings"),
            ],
            cwd=scratch,
            env={**env, "PEX_ROOT": str(scratch / "root"), "PEX_IGNORE_RCFILES": "1"},
            stdout=subprocess.DEVNULL,
            check=True,
        )
        _finish(scratch / "mochic.pex", _HEADER.replace("@CONTENT@", content), output)


def _finish(pex: Path, header: str, output: Path) -> None:
    """Copies `pex` behind `header`, without the file modes that the umask left in it."""
    output.parent.mkdir(parents=True, exist_ok=True)
    output.write_text(f"#!{header}", encoding="utf-8")
    with zipfile.ZipFile(pex) as built, zipfile.ZipFile(output, "a") as finished:
        for name in sorted(built.namelist()):
            entry = zipfile.ZipInfo(name)
            entry.external_attr = (0o40755 if entry.is_dir() else 0o100644) << 16
            data = built.read(name)
            if name == "PEX-INFO":
                # Given this as an option, pex would want such a Python for the build too.
                info = {**json.loads(data), "interpreter_constraints": [">=3.11"]}
                data = json.dumps(info, sort_keys=True).encode()
            finished.writestr(entry, data)
    output.chmod(0o755)


def take_apart(pex: bytes) -> tuple[dict[str, bytes], dict[str, dict[str, bytes]]]:
    """The files of the compiler alone, which `STEPS_SCRIPT` starts, and those of each runtime."""
    with zipfile.ZipFile(io.BytesIO(pex)) as whole:
        files = {name: whole.read(name) for name in whole.namelist() if not name.endswith("/")}
    runtimes: dict[str, dict[str, bytes]] = {}
    for name, data in files.items():
        if name.startswith("runtime/"):
            runtime, _, path = name.removeprefix("runtime/").partition("/")
            runtimes.setdefault(runtime, {})[path] = data
    sources = {name: data for name, data in files.items() if name.startswith("transpiler/")}
    preamble, _ = _preamble(sources)
    output = io.BytesIO()
    with zipfile.ZipFile(output, "w") as compiler:
        for name, data in sources.items():
            compiler.writestr(zipfile.ZipInfo(name), data)
    script = (preamble + _STEPS_START).encode()
    return {STEPS_SCRIPT: script, "sources.zip": output.getvalue()}, runtimes


if __name__ == "__main__":
    build_pex(*map(Path, sys.argv[1:]))
