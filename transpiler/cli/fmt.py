"""`mochic fmt`"""

from __future__ import annotations

import sys
from argparse import Namespace

from transpiler.driver.stack import on_deep_stack
from transpiler.workspace.tidy import format_files
from transpiler.workspaces import open_workspace


def run(options: Namespace) -> int:
    workspace = open_workspace(options.source_root, java=False)
    changed = on_deep_stack(lambda: format_files(workspace, options.files, options.check))
    if not options.check:
        return 0
    for path in changed:
        print(f"{path} is not formatted. Run `mochic fmt` on it.", file=sys.stderr)
    return 1 if changed else 0
