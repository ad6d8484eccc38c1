"""The step that signs a Phar. It is told where the key is, and no input or output holds it."""

from __future__ import annotations

from typing import Any

from transpiler.driver.files import read_bytes, write_tree
from transpiler.php.packaging import phar


def run(request: dict[str, Any]) -> None:
    archive, public_key = phar.signed(read_bytes(request["phar"]), request["key"])
    phar.write(request["output"], archive)
    write_tree(".", {f"{request['output']}.pubkey": public_key})
