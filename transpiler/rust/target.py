"""What Rust can do, on an operating system and on WASI."""

from transpiler.target import Lowering, Target


def _target(name: str, title: str, has_system: bool, *lowerings: str) -> Target:
    return Target(
        name,
        title,
        unwinds=has_system,
        sockets=has_system,
        collector=False,
        records_queries=False,
        foreign=["c", "rust"],
        lowerings=[
            Lowering.BASE_CASES,
            Lowering.HOISTED_VARIABLES,
            Lowering.STRING_SEARCHES,
            *lowerings,
        ],
        # rustc's time grows faster than a function's size.
        max_function_nodes=1500,
    )


RUST = _target("rust", "the Rust back end", has_system=True)
RUST_ON_WASI = _target("wasi", "the Rust back end for WASI", has_system=False)
RUST_IN_PYTHON = _target("python", "a Python extension", True, Lowering.HOST_SURFACE)
