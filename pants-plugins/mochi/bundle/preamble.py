"""Runs first in `mochic.pex`, and spares it pex's bootstrap, which takes longer than compiling.

The compiler has no dependency to resolve. So its files are unpacked once, into a directory named
by their content, where Python keeps their bytecode. Anything unusual is left to pex.
"""

import os
import sys


def _unpack(archive: str, home: str) -> None:
    import shutil
    import tempfile
    import zipfile

    os.makedirs(os.path.dirname(home), exist_ok=True)
    with tempfile.TemporaryDirectory(dir=os.path.dirname(home)) as scratch:
        fresh = os.path.join(scratch, "home")
        with zipfile.ZipFile(archive) as pex:
            ours = [name for name in pex.namelist() if name.startswith(("transpiler/", "runtime/"))]
            pex.extractall(fresh, ours)
        # With these two, the shell script at the head of the file starts the compiler by itself.
        shutil.copy(f"{fresh}/transpiler/__main__.py", f"{fresh}/mochic.py")
        os.symlink(os.path.realpath(sys.executable), f"{fresh}/python")
        os.rename(fresh, home)


def _start_unpacked(archive: str) -> None:
    variable = os.environ.get
    if sys.version_info < (3, 11) or variable("PEX_PYTHON"):
        return
    caches = variable("XDG_CACHE_HOME") or os.path.expanduser("~/.cache")
    home = os.path.abspath(f"{variable('PEX_ROOT') or caches + '/pex'}/mochic/@CONTENT@")
    if not os.path.isdir(home):
        try:
            _unpack(archive, home)
        except OSError:
            # Another run came first, or the cache is read-only, which pex copes with.
            if not os.path.isdir(home):
                return
    sys.path[0] = home
    __import__("transpiler.__main__")


if __name__ == "__main__" and os.path.isfile(os.path.dirname(__file__)):
    _start_unpacked(os.path.dirname(__file__))
