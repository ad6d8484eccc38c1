"""`mochic lsp`"""

from __future__ import annotations

import gc
from argparse import Namespace

from transpiler.driver import vendor
from transpiler.driver.stack import on_deep_stack


def run(options: Namespace) -> int:
    vendor.require("pygls")
    from transpiler.lsp.server import serve
    from transpiler.workspaces import open_workspace

    workspace = open_workspace(options.source_root)
    # Unlike the other commands it lives long. What is loaded by now never becomes garbage.
    gc.freeze()
    gc.enable()
    return on_deep_stack(lambda: serve(workspace))
