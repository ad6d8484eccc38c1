"""What the rest of the compiler knows of a back end. It never asks for one by name."""

from __future__ import annotations

from collections.abc import Iterable


class Lowering:
    """The passes that a back end may ask for. `passes/pipeline.py` gives their order."""

    # A list that keeps its length has the type of an array.
    ARRAYS = "arrays"
    # A recursion that branches tests for its base case ahead of each call.
    BASE_CASES = "base cases"
    # A variable that an inner loop only reads is borrowed once, ahead of the loop.
    HOISTED_VARIABLES = "hoisted variables"
    # The exports are described for the host's language, with an instance of each generic function.
    HOST_SURFACE = "host surface"
    # The inner loops of code that runs once become functions, which a JIT compiles better.
    SEPARATE_INNER_LOOPS = "separate inner loops"
    # A loop that looks for a character becomes a search of the string.
    STRING_SEARCHES = "string searches"
    # Tasks run on threads, so each is told what it needs in order to run as if alone.
    TURNS = "turns"


class Target:
    """`title` completes the sentence "... is not available on".

    `foreign` has the languages that it can call: `java`, through imports, and `c` and `rust`,
    through `extern`. With a `collector`, no value needs to be dropped. One that `records_queries`
    gets `query.start` and `query.end`. One whose strings are not `utf8` gets `string.encoded` and
    `string.decoded`. A function of over `max_function_nodes` is cut up.
    """

    __slots__ = (
        "collector",
        "foreign",
        "lowerings",
        "max_function_nodes",
        "name",
        "records_queries",
        "sockets",
        "title",
        "unwinds",
        "utf8",
    )

    def __init__(
        self,
        name: str,
        title: str,
        *,
        unwinds: bool,
        sockets: bool,
        collector: bool,
        records_queries: bool,
        foreign: Iterable[str],
        lowerings: Iterable[str],
        max_function_nodes: int,
        utf8: bool = True,
    ) -> None:
        self.name = name
        self.title = title
        self.unwinds = unwinds
        self.sockets = sockets
        self.collector = collector
        self.records_queries = records_queries
        self.foreign = frozenset(foreign)
        self.lowerings = frozenset(lowerings)
        self.max_function_nodes = max_function_nodes
        self.utf8 = utf8
