"""Libraries, functions and variables."""

from __future__ import annotations

from transpiler.ir.nodes import New, Stmt, Variable
from transpiler.ir.types import FunctionType, NamedType, RecordType, Type, function_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from transpiler.ir.surface import Surface

# The name of a closure that the program did not name.
ANONYMOUS = "closure"


class Needs:
    """What code needs before it runs on a thread: one of three levels, and perhaps `DEEP`."""

    # It shares nothing that changes; it only reads such things; it may write them.
    NONE, READ, ALONE = 0, 1, 2
    # It may recurse.
    DEEP = 4
    UNKNOWN = ALONE | DEEP


class Function:
    """A function of a library, the body of a closure, a test or a library's top level.

    The names of a library's functions and globals are distinct. A function with a result never
    runs off the end of its body.
    """

    __slots__ = (
        "body",
        "c_symbol",
        "crate",
        "exported",
        "file",
        "itself",
        "library",
        "line",
        "method_name",
        "name",
        "needs",
        "params",
        "receiver",
        "resizes",
        "result",
        "sharing",
        "template",
        "uses_tasks",
    )

    def __init__(
        self, library: str, name: str, params: list[Variable], result: Type, file: str, line: int
    ) -> None:
        self.library = library
        self.name = name
        self.params = params
        self.result = result
        self.file = file
        self.line = line
        # Empty for a function of another library, and for one that C provides.
        self.body: list[Stmt] = []
        self.exported = False
        # A method takes its record as the first parameter.
        self.receiver: RecordType | None = None
        self.method_name = ""
        # For a closure that calls itself: the variable that holds it whenever it runs.
        self.itself: Variable | None = None
        # The symbol that an `extern fun` binds. Its types are int, float, bool and unit.
        self.c_symbol = ""
        # For an `extern rust fun`: the crate's name, version and features. The symbol is then a
        # path inside it, and strings, lists and optionals cross too.
        self.crate: tuple[str, str, list[str]] | None = None
        # For an instance of another library's generic function: that library, and the key in its
        # `template_lines` whose line is to be added to every line in this function.
        self.template: tuple[str, str] | None = None
        # The passes set the rest. An interface has the first three for each exported function.
        # Whether a call may change the length of a list or a set, and may start a task or wait.
        self.resizes = self.uses_tasks = True
        # What it does to values that tasks may share, as `analysis.sharing` encodes that.
        self.sharing: list[object] | None = None
        self.needs = Needs.UNKNOWN

    @property
    def type(self) -> FunctionType:
        return function_of([param.type for param in self.params], self.result)

    def __repr__(self) -> str:
        return f"<function {self.library}:{self.name}>"


class Test:
    """A `test` block. It runs after the library's top level, and fails by panicking."""

    __slots__ = ("function", "title")

    def __init__(self, title: str, function: Function) -> None:
        self.title = title
        self.function = function


class Library:
    """The unit of compilation.

    Functions, globals and types of other libraries appear in it as objects with that `library`
    and no body: across libraries they are the same by name, not by identity.
    """

    __slots__ = (
        "files",
        "functions",
        "globals",
        "imports",
        "inner_names",
        "name",
        "open_agents",
        "package",
        "surface",
        "template_lines",
        "tests",
        "top_level",
        "types",
    )

    def __init__(self, name: str, files: list[str], imports: list[str]) -> None:
        self.name = name
        self.files = files
        # The name in its `package` clauses, if it has them.
        self.package = ""
        # The libraries whose top level runs, once, before this one's.
        self.imports = imports
        # The next part of the name of each library whose name starts with this one's.
        self.inner_names: list[str] = []
        # The functions, of `functions`, that make up the top level. They run in this order.
        self.top_level: list[Function] = []
        # Every function but closures, which are inside their `Closure` nodes, and tests.
        self.functions: list[Function] = []
        self.tests: list[Test] = []
        # A global is only assigned, never declared, and is never read before it is assigned.
        self.globals: list[Variable] = []
        # The records and unions that this library owns. Structural types are found by use.
        self.types: list[NamedType] = []
        # Where each generic function that others can instantiate starts.
        self.template_lines: dict[str, int] = {}
        # Where it makes another library's agent from values that something else still holds.
        self.open_agents: set[New] = set()
        # If it exports anything, and the target asks for `HOST_SURFACE`.
        self.surface: Surface | None = None

    def all_functions(self) -> list[Function]:
        return [*self.functions, *(test.function for test in self.tests)]
