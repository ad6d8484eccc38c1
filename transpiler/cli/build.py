"""`mochic build`"""

from __future__ import annotations

import os
from argparse import Namespace

from transpiler.back_ends import FORMATS
from transpiler.cli.loading import load
from transpiler.driver.errors import BuildError

# What the one file of a target may be called. None of them is text.
_OUTPUT_ENDINGS = ("", ".jar", ".wasm", ".deb", ".rpm", ".pkg", ".dmg", ".exe", ".bin", ".out")


def run(options: Namespace) -> int:
    takes_directory = options.target in FORMATS[options.target].directory_formats
    request = load(options.file, options, takes_directory and os.path.isdir(options.file))
    output = options.output
    inputs = [*request.project.shown.values(), *request.class_path]
    if os.path.isfile(output):
        if any(os.path.samefile(output, each) for each in inputs):
            raise BuildError(f"{output} is a source of the program. Give `-o` another name.")
        if os.path.splitext(output)[1] not in _OUTPUT_ENDINGS and _is_text(output):
            raise BuildError(
                f"{output} is text, so no build wrote it. Move it away, or give `-o` another name."
            )
    FORMATS[options.target].build(options.target, request, output)
    return 0


def _is_text(path: str) -> bool:
    with open(path, "rb") as file:
        start = file.read(4096)
    return bool(start) and b"\0" not in start
