"""What the JVM can do."""

from transpiler.target import Lowering, Target

JVM = Target(
    "jvm",
    "the JVM back end",
    unwinds=True,
    sockets=True,
    collector=True,
    records_queries=True,
    utf8=False,
    foreign=["java"],
    lowerings=[
        Lowering.ARRAYS,
        Lowering.BASE_CASES,
        Lowering.HOST_SURFACE,
        Lowering.SEPARATE_INNER_LOOPS,
        Lowering.STRING_SEARCHES,
        Lowering.TURNS,
    ],
    # A node takes about four bytes of bytecode, and HotSpot compiles methods of up to 8,000.
    max_function_nodes=1500,
)
