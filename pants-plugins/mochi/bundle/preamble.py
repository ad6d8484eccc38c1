"""Runs first in `mochic.pex`, and spares it pex's bootstrap, which takes longer than compiling.

The compiler has no dependency to resolve. So its files are unpacked once, into a directory named
by their content, where Python keeps their bytecode. Anything unusual is left to pex.
"""

import marshal
import os
import sys
from importlib.machinery import ModuleSpec, SourceFileLoader
from types import CodeType

_OURS = ("transpiler/", "runtime/", "mochic.py")
_LISTING = "files"


def _states(home: str, names: list[str]) -> str:
    """Every run asks this of a thousand files."""
    directory = os.open(home, os.O_RDONLY)
    try:
        # The size, and the time of modification in whole seconds.
        return repr([os.stat(name, dir_fd=directory)[6:9:2] for name in names])
    finally:
        os.close(directory)


def _is_whole(home: str) -> bool:
    """Cleaners delete the files that are seldom read, and a full disk cuts them short."""
    try:
        with open(f"{home}/{_LISTING}", encoding="utf-8") as file:
            *names, states = file.read().split("\n")
        return states == _states(home, names)
    except (OSError, ValueError):
        return False


class _Loader(SourceFileLoader):
    def get_code(self, fullname: str) -> "CodeType | None":
        """No source has changed, so any bytecode of this Python's will do."""
        directory, _, file = self.path.rpartition("/")
        path = f"{directory}/__pycache__/{file[:-3]}.{sys.implementation.cache_tag}.pyc"
        try:
            with open(path, "rb", buffering=0) as bytecode:
                code: CodeType = marshal.loads(bytecode.readall()[16:])
        except (OSError, EOFError, ValueError):
            return super().get_code(fullname)
        return code


class _Finder:
    """Python's own search would take a fifth of the time of a small build."""

    def __init__(self, home: str) -> None:
        self._home = home

    def find_spec(self, name: str, *_: object) -> "ModuleSpec | None":
        if not name.startswith("transpiler."):
            return None
        stem = f"{self._home}/{name.replace('.', '/')}"
        is_package = not os.access(f"{stem}.py", os.F_OK)
        path = f"{stem}/__init__.py" if is_package else f"{stem}.py"
        if is_package and not os.access(path, os.F_OK):
            return None
        spec = ModuleSpec(name, _Loader(name, path), origin=path)
        spec.submodule_search_locations = [stem] if is_package else None
        spec.has_location = True
        spec.cached = ""
        return spec


def _unpack(archive: str, home: str) -> None:
    import tempfile
    import zipfile

    os.makedirs(os.path.dirname(home), exist_ok=True)
    with tempfile.TemporaryDirectory(dir=os.path.dirname(home)) as scratch:
        fresh = os.path.join(scratch, "home")
        with zipfile.ZipFile(archive) as pex:
            ours = [n for n in pex.namelist() if n.startswith(_OURS) and not n.endswith("/")]
            pex.extractall(fresh, ours)
        # With this and mochic.py, the shell script at the head of the file starts the compiler.
        os.symlink(os.path.realpath(sys.executable), f"{fresh}/python")
        with open(f"{fresh}/{_LISTING}", "w", encoding="utf-8") as file:
            file.write("\n".join([*ours, _states(fresh, ours)]))
        if os.path.lexists(home) and not _is_whole(home):
            os.rename(home, os.path.join(scratch, "damaged"))
        os.rename(fresh, home)


def _start_unpacked(archive: str) -> None:
    variable = os.environ.get
    if sys.version_info < (3, 11) or variable("PEX_PYTHON"):
        return
    caches = variable("XDG_CACHE_HOME") or os.path.expanduser("~/.cache")
    home = os.path.abspath(f"{variable('PEX_ROOT') or caches + '/pex'}/mochic/@CONTENT@")
    if not _is_whole(home):
        try:
            _unpack(archive, home)
        except OSError:
            # Another run came first, or the cache is read-only, which pex copes with.
            if not _is_whole(home):
                return
    sys.path[:] = [home, *(each for each in sys.path if each != archive)]
    sys.meta_path.insert(0, _Finder(home))
    __import__("transpiler.__main__")


if __name__ == "__main__" and os.path.isfile(os.path.dirname(__file__)):
    _start_unpacked(os.path.dirname(__file__))
