"""What PHP can do."""

from __future__ import annotations

from transpiler.target import Lowering, Target


def _php(*lowerings: str) -> Target:
    return Target(
        "php",
        "the PHP back end",
        unwinds=True,
        sockets=True,
        # PHP counts references, so a list that is moved can grow where it is.
        collector=False,
        records_queries=False,
        foreign=["c"],
        lowerings=lowerings,
        # OPcache's optimiser takes more than linear time in a function's size.
        max_function_nodes=20000,
    )


PHP = _php()
# For a library that PHP itself calls.
PHP_API = _php(Lowering.HOST_SURFACE)
