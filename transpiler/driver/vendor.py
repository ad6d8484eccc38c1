"""The third-party libraries of `lsp` and `doc`. No other command pays for finding them."""

from __future__ import annotations

import os
import sys
from importlib.util import find_spec

from transpiler.driver.errors import BuildError
from transpiler.driver.files import VENDOR


def require(module: str) -> None:
    """The PEX carries them. In a checkout they are the launcher's, or else installed."""
    directory = VENDOR if os.path.isdir(VENDOR) else os.environ.get("MOCHI_VENDOR")
    if directory:
        sys.path.insert(1, os.path.abspath(directory))
        # What Pants mounts for a step is shared with other steps, and must not change.
        sys.dont_write_bytecode |= "MOCHI_RUNTIMES" in os.environ
    if not find_spec(module):
        raise BuildError(
            f"this command needs the Python package {module}. Use the mochic of the wheel, or in a "
            'checkout first run `eval "$(3rdparty/provide --env)"`.'
        )
