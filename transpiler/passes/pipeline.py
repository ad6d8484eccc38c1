"""The passes, in their order."""

from __future__ import annotations

from transpiler.analysis.effects import Effects
from transpiler.analysis.places import RESIZES, TASKS
from transpiler.analysis.variables import mark_variables
from transpiler.inputs import Options
from transpiler.ir.program import Function, Library
from transpiler.passes.arrays import use_arrays
from transpiler.passes.base_cases import meet_base_cases_early
from transpiler.passes.control_flow import tidy_control_flow
from transpiler.passes.counting import count_loops
from transpiler.passes.early_exits import list_as_needed
from transpiler.passes.flatten import flatten
from transpiler.passes.fusion import fuse_loops
from transpiler.passes.hoist import hoist_rows
from transpiler.passes.inner_loops import separate_inner_loops
from transpiler.passes.ownership import decide_ownership
from transpiler.passes.records import mark_immutable_records
from transpiler.passes.room import make_room
from transpiler.passes.searches import search_at_once
from transpiler.passes.simplify import simplify
from transpiler.passes.split import is_too_large, split_functions
from transpiler.passes.tail_calls import loop_tail_calls, return_early
from transpiler.passes.updates import move_updated_values
from transpiler.source import is_rule
from transpiler.target import Lowering


def run_passes(library: Library, options: Options) -> None:
    """Rewrites the checker's output, in place, into what a back end takes."""
    target = options.target
    owners = mark_variables(library)
    if options.optimise:
        if owners:
            from transpiler.passes.closures import remove_closures

            remove_closures(library, owners)
        simplify(library)
        if Lowering.BASE_CASES in target.lowerings:
            for function in library.functions:
                meet_base_cases_early(function)
    functions, effects, large = _lower(library, options)
    if large:
        split_functions(library, large, target.max_function_nodes)
        # Locals have become globals and elements, whose updates are still to be found.
        functions, effects, _ = _lower(library, options)
    if effects:
        for function in functions:
            if Lowering.STRING_SEARCHES in target.lowerings:
                search_at_once(function)
            list_as_needed(function, effects)
            make_room(function)
            hoist_rows(function, effects, Lowering.HOISTED_VARIABLES in target.lowerings)
        mark_immutable_records(library, effects)
        decide_ownership(library, functions, effects, collected=target.collector)
    else:
        from transpiler.passes.always_share import always_share

        for function in functions:
            always_share(function)
    if effects:
        _describe_exports(library, effects)
        if Lowering.TURNS in target.lowerings and not any(map(is_rule, library.files)):
            _decide_needs(library, effects)
        if Lowering.ARRAYS in target.lowerings:
            use_arrays(library, effects)
        if Lowering.SEPARATE_INNER_LOOPS in target.lowerings:
            separate_inner_loops(library)


def _describe_exports(library: Library, effects: Effects) -> None:
    for function in library.functions:
        if function.exported:
            function.resizes = bool(effects.of_function(function) & RESIZES)
            function.uses_tasks = bool(effects.of_function(function) & TASKS)


def _decide_needs(library: Library, effects: Effects) -> None:
    if effects.has_tasks or any(function.exported for function in library.functions):
        from transpiler.analysis.sharing.needs import decide_needs

        decide_needs(library, effects)


def _lower(
    library: Library, options: Options
) -> tuple[list[Function], Effects | None, list[Function]]:
    """Gives every function and closure, their effects if wanted, and the functions to split."""
    effects = Effects(library) if options.optimise else None
    functions, large = [], []
    # One function at a time, while it is in the processor's cache.
    for outer in library.all_functions():
        if effects:
            move_updated_values(outer, effects)
        for function in flatten(outer):
            functions.append(function)
            _lower_loops(function, effects)
        if is_too_large(outer, options.target.max_function_nodes):
            large.append(outer)
    return functions, effects, large


def _lower_loops(function: Function, effects: Effects | None) -> None:
    return_early(function.body)
    loop_tail_calls(function)
    tidy_control_flow(function)
    if effects:
        count_loops(function, effects)
        fuse_loops(function, effects)
        if function in effects.grouping:
            from transpiler.passes.groups import fold_groups

            fold_groups(function, effects)
