"""Runs cargo on crates that are already downloaded, with nothing of the user's settings."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from pathlib import Path

from transpiler.driver.errors import BuildError
from transpiler.rust.cargo import third_party
from transpiler.rust.cargo.runtime_crate import Locked
from transpiler.rust.cargo.toml_text import toml_value
from transpiler.rust.cargo.toolchain import Rust, run_tool


class OfflineCargo:
    """Unpacks the `.crate` files that are in `crates` under `scratch`, where it also builds."""

    def __init__(self, rust: Rust, packages: list[Locked], crates: str, scratch: str) -> None:
        self._rust = rust
        self._scratch = scratch
        self.vendor = f"{scratch}/vendor"
        # One remapping then hides the paths of the crates and of what their scripts generate.
        self.built = Path(self.vendor, "target")
        third_party.vendor(packages, crates, self.vendor)

    def build(
        self,
        subject: str,
        directory: str,
        options: Sequence[str],
        flags: Sequence[str],
        variables: Mapping[str, str],
    ) -> list[Path]:
        """The libraries for the platform. `options` are for cargo, and `flags` for rustc."""
        rust = self._rust
        command = [rust.cargo, "build", "--release", "--offline", "--target", rust.triple, *options]
        command += ['--config=source.crates-io.replace-with="pinned"']
        command += [f"--config=source.pinned.directory={toml_value(self.vendor)}"]
        environment = {
            **rust.environment(),
            **variables,
            "CARGO_HOME": f"{self._scratch}/home",
            "CARGO_TARGET_DIR": str(self.built),
            # Not `allow`: cargo learns from rustc's warnings which kinds of crate a platform lacks.
            "CARGO_ENCODED_RUSTFLAGS": "\x1f".join([*flags, "--cap-lints=warn"]),
        }
        done = run_tool(command, directory, environment)
        if done.returncode:
            raise BuildError(f"cargo could not compile {subject}:\n{done.stderr}".rstrip())
        return list(self.built.glob(f"{rust.triple}/release/deps/*.rlib"))
