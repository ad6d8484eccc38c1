"""What C can do, on an operating system and on WASI."""

from transpiler.target import Lowering, Target


def _target(name: str, title: str, has_system: bool) -> Target:
    return Target(
        name,
        title,
        unwinds=has_system,
        sockets=has_system,
        collector=False,
        records_queries=False,
        foreign=["c"],
        lowerings=[Lowering.STRING_SEARCHES, *[Lowering.TURNS] * has_system],
        # An optimiser's time grows faster than a function's size.
        max_function_nodes=1500,
    )


C = _target("c", "the C back end", has_system=True)
C_ON_WASI = _target("c-wasi", "the C back end for WASI", has_system=False)
