"""The passes, in their order."""

from __future__ import annotations

from transpiler.inputs import Options
from transpiler.ir.program import Function, Library
from transpiler.passes.control_flow import tidy_control_flow
from transpiler.passes.counting import count_loops
from transpiler.passes.effects import Effects
from transpiler.passes.flatten import flatten
from transpiler.passes.fusion import fuse_loops
from transpiler.passes.hoist import hoist_rows
from transpiler.passes.inner_loops import separate_inner_loops
from transpiler.passes.ownership import decide_ownership
from transpiler.passes.records import mark_immutable_records
from transpiler.passes.room import make_room
from transpiler.passes.simplify import simplify
from transpiler.passes.split import split_large_functions
from transpiler.passes.tail_calls import loop_tail_calls, return_early
from transpiler.passes.updates import move_updated_values
from transpiler.passes.variables import mark_variables

# A node takes about four bytes of bytecode, and HotSpot compiles methods of up to 8,000.
MAX_FUNCTION_NODES = 1500


def run_passes(library: Library, options: Options, max_nodes: int = MAX_FUNCTION_NODES) -> None:
    """Rewrites the checker's output, in place, into what a back end takes."""
    owners = mark_variables(library)
    if options.optimise:
        if owners:
            from transpiler.passes.closures import remove_closures

            remove_closures(library, owners)
        simplify(library)
    functions, effects = _lower(library, options)
    if split_large_functions(library, max_nodes):
        # Locals have become globals and elements, whose updates are still to be found.
        functions, effects = _lower(library, options)
    if effects:
        for function in functions:
            make_room(function)
            hoist_rows(function, effects, variables_too=options.target != "jvm")
        mark_immutable_records(library, effects)
        decide_ownership(library, functions, effects, collected=options.target == "jvm")
        if options.target == "jvm":
            separate_inner_loops(library)
    else:
        from transpiler.passes.always_share import always_share

        for function in functions:
            always_share(function)


def _lower(library: Library, options: Options) -> tuple[list[Function], Effects | None]:
    """Gives every function and closure, and their effects if they are wanted."""
    effects = Effects(library) if options.optimise else None
    if effects:
        move_updated_values(effects)
    functions = [inner for outer in library.all_functions() for inner in flatten(outer)]
    for function in functions:
        return_early(function.body)
        loop_tail_calls(function)
        tidy_control_flow(function)
        if effects:
            count_loops(function, effects)
            fuse_loops(function, effects)
            if function in effects.grouping:
                from transpiler.passes.groups import fold_groups

                fold_groups(function, effects)
    return functions, effects
