"""The step that signs a Phar. It is told where the key is, and no input or output holds it."""

from __future__ import annotations

from typing import Any

from transpiler.php.packaging import phar


def run(request: dict[str, Any]) -> None:
    phar.sign(request["phar"], request["key"], request["output"], f"{request['output']}.pubkey")
