"""What to suggest for a name that is missing because an import, or its qualifier, is."""

from __future__ import annotations

from transpiler.check.model.context import Unit
from transpiler.check.model.symbols import Namespace, Scope
from transpiler.diagnostics import suggestion

# A step that checks a library is not given the modules that it does not import.
STANDARD_MODULES = frozenset(
    """bits data date decimal encoding errors flags fs http io lists maps math process queues random
    regex sets text""".split()  # noqa: SIM905
)


def on_importing(unit: Unit, scope: Scope, name: str) -> str:
    """For the `name` of `name.member`."""
    if path := unit.import_paths.get(name):
        return f'add `import "{path}"`: each file has imports of its own'
    if name in STANDARD_MODULES:
        return f'add `import "std/{name}"`, or import your own `{name}`'
    if near := unit.near_miss(name, scope.value_names()):
        return near
    if name[0].isupper():
        return 'import it: a Java class by its package and name, as in `import "java/util/UUID"`'
    return f'import it by its path from a source root, as in `import "{name}"`'


def on_qualifying(scope: Scope, name: str, is_type: bool) -> str | None:
    """If a library that is imported exports the name."""
    around: Scope | None = scope
    while around:
        for alias, symbol in around.values.items():
            if isinstance(symbol, Namespace) and name in (
                symbol.members.types if is_type else symbol.members.values
            ):
                return suggestion(name, f"{alias}.{name}")
        around = around.parent
    return None
