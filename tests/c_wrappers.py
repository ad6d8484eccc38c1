"""Programs that stand between a build and the real C compiler, as ccache and `musl-gcc` do."""

import os

# Under a compiler's name it runs the next of that name on PATH, and otherwise its first argument.
_CCACHE = """
name=${0##*/}
[ "$name" = ccache ] && name=$1 && shift
IFS=:
for directory in $PATH; do
  [ -x "$directory/$name" ] && ! [ "$directory/$name" -ef "$0" ] && exec "$directory/$name" "$@"
done
echo "ccache: error: Could not find compiler $name in PATH" >&2
exit 1
"""


def script(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(f"#!/bin/sh\n{text}\n")
    path.chmod(0o755)
    return path


def ccache_on_path(directory):
    """A value for PATH, in which `cc` and `gcc` are links to ccache."""
    script(directory / "ccache", _CCACHE)
    for name in ("cc", "gcc"):
        (directory / name).symlink_to("ccache")
    return f"{directory}:{os.environ['PATH']}"


def musl_gcc(directory):
    """It calls gcc by name, and links nothing that needs glibc."""
    specs = directory / "musl-gcc.specs"
    command = script(directory / "musl-gcc", f'exec gcc "$@" -specs "{specs}"')
    specs.write_text("*link:\n+ -lonly_for_musl\n\n")
    return command
