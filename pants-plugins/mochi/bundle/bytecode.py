"""Unpacks the compiler with bytecode in place of its modules, which a step then starts at once.

usage: bytecode.py SOURCES_ZIP DIRECTORY
"""

import marshal
import sys
import zipfile
from importlib.util import MAGIC_NUMBER
from pathlib import Path

# The rest of the header describes a source file, and there is none.
_HEADER = MAGIC_NUMBER + bytes(12)


def main(sources: str, directory: str) -> None:
    with zipfile.ZipFile(sources) as archive:
        for name in archive.namelist():
            path, data = Path(directory, name), archive.read(name)
            if path.suffix == ".py":
                path = path.with_suffix(".pyc")
                data = _HEADER + marshal.dumps(compile(data, name, "exec"))
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(data)


if __name__ == "__main__":
    main(*sys.argv[1:])
