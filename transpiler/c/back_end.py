"""C, as the command line and the steps see it."""

from __future__ import annotations

from transpiler.c.target import C_ON_WASI, C
from transpiler.driver.back_end import BackEnd

TYPE_CHECKING = False
if TYPE_CHECKING:
    from transpiler.driver.request import BuildRequest
    from transpiler.ir.program import Library

_FORMATS = {
    "c": "formats:binary",
    "c-source": "formats:source",
    "c-linux-x64": "formats:linux_x64",
    "c-linux-arm64": "formats:linux_arm64",
    "c-macos-x64": "formats:macos_x64",
    "c-macos-arm64": "formats:macos_arm64",
    "c-windows-x64": "formats:windows_x64",
    "c-wasm32-wasip1": "formats:wasi",
}


class CBackEnd(BackEnd):
    targets = (C, C_ON_WASI)
    formats = _FORMATS
    package = "transpiler.c"

    def command(self, request: BuildRequest, tests: bool = False) -> list[str] | None:
        from transpiler.c.formats import command

        return command(request, tests)

    def standard_library(self, libraries: list[Library]) -> dict[str, str]:
        from transpiler.c.emit import generate_standard

        return generate_standard(libraries)
