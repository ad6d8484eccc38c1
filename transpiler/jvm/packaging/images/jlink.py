"""A directory with a program, its own Java runtime, and a script that starts it."""

from __future__ import annotations

import os
import shlex
import shutil

from transpiler.driver.errors import BuildError
from transpiler.driver.files import write_tree
from transpiler.jvm.packaging.images.runtime_image import Application, link_runtime
from transpiler.jvm.toolchain.jdk import Jdk

_JAR = "lib/program.jar"
# It needs no PATH, and may be reached through links.
LAUNCHER_START = """#!/bin/sh
script=$0
while :; do
  case $script in */*) ;; *) script=./$script ;; esac
  [ -L "$script" ] || break
  target=$(command -p readlink -- "$script")
  case $target in /*) script=$target ;; *) script=${script%/*}/$target ;; esac
done
# In the C locale, Java reads arguments and file names as ASCII.
case ${LC_ALL:-${LC_CTYPE:-$LANG}} in '' | C | POSIX) export LC_ALL=C.UTF-8 ;; esac
"""


def write_image(jdk: Jdk, application: Application, output: str) -> None:
    link_runtime(jdk, application, output)
    launcher = f"bin/{application.name}"
    if os.path.exists(os.path.join(output, launcher)):
        raise BuildError(
            f"the Java runtime has its own {launcher}. Rename the target, or for mochic the file."
        )
    shutil.copyfile(application.jar, os.path.join(output, _JAR))
    words = [
        'exec "${script%/*}/java"',
        *map(shlex.quote, application.jvm_options),
        f'-jar "${{script%/*}}/../{_JAR}" "$@"',
    ]
    write_tree(output, {launcher: f"{LAUNCHER_START}{' '.join(words)}\n"})
    os.chmod(os.path.join(output, _JAR), 0o644)
    os.chmod(os.path.join(output, launcher), 0o755)
