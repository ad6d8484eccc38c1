"""The step that writes the HTML pages of some files' libraries."""

from __future__ import annotations

from typing import Any

from transpiler.driver import vendor
from transpiler.driver.files import write_tree
from transpiler.workspaces import open_workspace


def run(request: dict[str, Any]) -> None:
    vendor.require("markdown_it")
    from transpiler.doc.pages import site

    workspace = open_workspace(request["roots"], request["programs"], java=False)
    write_tree(request["output"], site(workspace, request["files"]))
