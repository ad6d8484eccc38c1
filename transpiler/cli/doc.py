"""`mochic doc`"""

from __future__ import annotations

from argparse import Namespace

from transpiler.driver import vendor
from transpiler.driver.files import Staged, write_tree
from transpiler.driver.stack import on_deep_stack
from transpiler.workspaces import open_workspace


def run(options: Namespace) -> int:
    vendor.require("markdown_it")
    from transpiler.doc.pages import site

    files = on_deep_stack(lambda: site(open_workspace(options.source_root), options.files))
    with Staged(options.output) as fresh:
        write_tree(fresh, files)
    return 0
