"""Rust, as the command line and the steps see it."""

from __future__ import annotations

from transpiler.driver.back_end import BackEnd
from transpiler.rust.target import RUST, RUST_ON_WASI

TYPE_CHECKING = False
if TYPE_CHECKING:
    from transpiler.driver.request import BuildRequest
    from transpiler.ir.program import Library

_FORMATS = {
    "rust": "formats:executable",
    "rust-source": "formats:source",
    "rust-crate": "formats:crate",
    "rust-linux-x64": "formats:linux_x64",
    "rust-linux-arm64": "formats:linux_arm64",
    "rust-wasm32-wasip1": "formats:wasi",
    "python-wheel": "formats:python_wheel",
}


class RustBackEnd(BackEnd):
    targets = (RUST, RUST_ON_WASI)
    formats = _FORMATS
    package = "transpiler.rust"

    def command(self, request: BuildRequest, tests: bool = False) -> list[str] | None:
        from transpiler.rust.formats import command

        return command(request, tests)

    def standard_library(self, libraries: list[Library]) -> dict[str, str]:
        from transpiler.rust.emit.standard import generate_standard

        return generate_standard(libraries)
