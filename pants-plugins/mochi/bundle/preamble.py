"""Runs first in `mochic.pex`, and spares it pex's bootstrap, which takes longer than compiling.

The compiler has no dependency to resolve. So its files are unpacked once, into a directory named
by their content, where Python keeps their bytecode. Anything unusual is left to pex.
"""

import os
import sys

_OURS = ("transpiler/", "runtime/", "mochic.py")
_LISTING = "files"


def _states(home: str, names: list[str]) -> list[str]:
    states = (os.stat(f"{home}/{name}") for name in names)
    return [f"{name}\t{each.st_size} {int(each.st_mtime)}" for name, each in zip(names, states)]


def _is_whole(home: str) -> bool:
    """Cleaners delete the files that are seldom read, and a full disk cuts them short."""
    try:
        with open(f"{home}/{_LISTING}", encoding="utf-8") as file:
            *lines, end = file.read().split("\n")
        return end == "end" and lines == _states(home, [line.split("\t")[0] for line in lines])
    except (OSError, ValueError):
        return False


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
            file.write("\n".join([*_states(fresh, ours), "end"]))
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
    __import__("transpiler.__main__")


if __name__ == "__main__" and os.path.isfile(os.path.dirname(__file__)):
    _start_unpacked(os.path.dirname(__file__))
