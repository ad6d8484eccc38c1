"""What the commands that compile have in common."""

from __future__ import annotations

from argparse import Namespace

from transpiler.driver.project.loading import load_directory, load_project
from transpiler.driver.request import BuildRequest, Packaging


def load(path: str, options: Namespace, is_directory: bool = False) -> BuildRequest:
    return BuildRequest(
        (load_directory if is_directory else load_project)(path, options.source_root),
        strict_int=options.strict_int,
        optimise=not options.no_optimise,
        base_package=options.base_package,
        class_path=tuple(options.class_path),
        crate_name=options.crate_name,
        library=options.library,
        jvm_options=options.jvm_option,
        tool_args=options.tool_arg,
        packaging=Packaging(**vars(options)),
    )
