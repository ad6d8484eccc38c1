"""PHP, as the command line and the steps see it."""

from __future__ import annotations

import os

from transpiler.driver.back_end import BackEnd
from transpiler.php.target import PHP

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from transpiler.driver.request import BuildRequest
    from transpiler.ir.program import Library


class PhpBackEnd(BackEnd):
    targets = (PHP,)
    formats = {
        f"php-{name}": f"formats:{name}"
        for name in ("source", "phar", "composer", "frankenphp", "roadrunner")
    }
    package = "transpiler.php"

    def build(self, format: str, request: BuildRequest, output: str) -> None:
        if request.packaging.signing_key:
            from transpiler.php.formats import signed_phar

            signed_phar(format, request, output)
        else:
            super().build(format, request, output)

    def command(self, request: BuildRequest, tests: bool = False) -> list[str] | None:
        from transpiler.php.formats import command

        return command(request, tests)

    def suite_command(self, suite: dict[str, Any]) -> list[str]:
        from transpiler.php.toolchain import run_command

        return run_command(os.path.abspath(suite["program"]))

    def standard_library(self, libraries: list[Library]) -> dict[str, str]:
        from transpiler.php.emit import generate_standard

        return generate_standard(libraries)
