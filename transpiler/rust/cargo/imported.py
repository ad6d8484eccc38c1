"""The crates that `import rust` names, and the repository's lockfile of them.

They are dependencies of the runtime's crate, so all that serves its own serves them. The lockfile
is that crate's `Cargo.lock`, after comments that say what it was made from.
"""

from __future__ import annotations

import json
import os
from collections.abc import Mapping
from tempfile import TemporaryDirectory

from transpiler.driver.errors import BuildError
from transpiler.driver.files import read_bytes
from transpiler.ir.program import Library
from transpiler.rust.cargo.runtime_crate import Imported, RuntimeCrate
from transpiler.rust.cargo.third_party import run_online, write_runtime_alone
from transpiler.rust.cargo.toolchain import Rust
from transpiler.syntax.crates import parse_crate

# From the repository's root.
LOCKFILE = "3rdparty/rust/crates.lock"
_ADVICE = "Run `pants generate-lockfiles --resolve=mochi-crates`."
_HEADER = f"# The crates of `import rust`. Do not edit. {_ADVICE}\n# "


def pinned_crates(libraries: list[Library], base: str) -> Imported:
    """Those whose functions the libraries declare."""
    functions = [each for library in libraries for each in library.functions if each.crate]
    if not functions:
        return Imported()
    path = os.path.join(base, LOCKFILE)
    text = read_bytes(path).decode(errors="replace") if os.path.isfile(path) else ""
    origin, _, lock = text.replace("\r\n", "\n").removeprefix(_HEADER).partition("\n")
    try:
        made_from = json.loads(origin) if text else {"crates": {}}
        pinned, wanted = made_from["crates"], {}
        for function in functions:
            assert function.crate
            name, version, features = function.crate
            known = wanted[name] = pinned.get(name)
            if not known or known["version"] != version or set(features) - set(known["features"]):
                place = f"{function.file}:{function.line}"
                raise BuildError(f"{place}: {LOCKFILE} does not pin {name}@{version}. {_ADVICE}")
        if made_from["runtime"] != RuntimeCrate(()).pins_digest():
            raise BuildError(f"{LOCKFILE} was made for another release of Mochi. {_ADVICE}")
        _whole(Imported(pinned, lock)).third_party()
    except (ValueError, LookupError, TypeError, StopIteration):
        raise BuildError(f"{LOCKFILE} is damaged. {_ADVICE}") from None
    # No other crate's pin may be in the key of this program's steps.
    needed = _whole(Imported(wanted, lock))
    return Imported(wanted, needed.lockfile(needed.package["name"], needed.package["version"]))


def lock_crates(rust: Rust, files: Mapping[str, list[str]], environment: Mapping[str, str]) -> str:
    """The lockfile's text. `files` has what each Mochi file imports."""
    wanted: dict[str, dict[str, str | list[str]]] = {}
    askers: dict[str, str] = {}
    for file, text in sorted((file, each) for file, texts in files.items() for each in texts):
        if not (crate := parse_crate(text)):
            raise BuildError(f'{file}: write "{text}" as a name and a version, as in "hex@0.4.3".')
        name, version, features = crate
        known = wanted.setdefault(name, {"version": version, "features": []})
        if known["version"] != version:
            raise BuildError(
                f"{file} imports {name}@{version}, and {askers[name]} imports "
                f"{name}@{known['version']}. A repository has one version of a crate: choose one."
            )
        if RuntimeCrate(()).may_depend_on(name):
            raise BuildError(f"{file}: Mochi's runtime uses `{name}`, so it cannot be imported.")
        known["features"], askers[name] = sorted({*known["features"], *features}), file
    with TemporaryDirectory() as scratch:
        # It starts from the runtime's own pins, and cargo keeps all of them that it can.
        write_runtime_alone(_whole(Imported()), scratch, with_sources=False)
        runtime = _whole(Imported(wanted))
        manifest = runtime.manifest(runtime.package["name"], runtime.package["version"])
        with open(f"{scratch}/Cargo.toml", "w", encoding="utf-8") as file_:
            file_.write(f'{manifest}\n[workspace]\nresolver = "3"\n')
        run_online(rust, ["update", "--workspace"], scratch, environment, "resolve the crates")
        lock = read_bytes(f"{scratch}/Cargo.lock").decode()
    made_from = {"crates": wanted, "runtime": RuntimeCrate(()).pins_digest()}
    return f"{_HEADER}{json.dumps(made_from, sort_keys=True)}\n{lock}"


def _whole(imported: Imported) -> RuntimeCrate:
    return RuntimeCrate(RuntimeCrate(()).optional_features, imported)
