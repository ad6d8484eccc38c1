"""What the compiler is given."""

from __future__ import annotations

from transpiler.source import SourceFile
from transpiler.target import Target

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Sequence

    from transpiler.java_api.class_path import ClassPath

MAX_RESOURCE_BYTES = 4_000_000


class LibrarySource:
    """`imports` maps a file's path and the text of one of its imports to a library's name.

    `inner_names` has `cart` if this is `shop`, and there is a `shop/cart` or a `shop/cart/line`.
    `meant_package` is that of the files beside a test file which is in no package with them.
    `read_resource` gives a file's bytes, or None if there is none. Without it, each is empty.
    """

    __slots__ = ("files", "imports", "inner_names", "meant_package", "name", "read_resource")

    def __init__(
        self,
        name: str,
        files: list[SourceFile],
        imports: dict[tuple[str, str], str],
        inner_names: Sequence[str] = (),
        meant_package: str = "",
        read_resource: Callable[[str], bytes | None] | None = None,
    ) -> None:
        self.name = name
        self.files = files
        self.imports = imports
        self.inner_names = inner_names
        self.meant_package = meant_package
        self.read_resource = read_resource


class Options:
    """`tests` keeps `test` blocks.

    `java_classes` is called only for a library that uses Java, so others need no JDK.
    """

    __slots__ = ("java_classes", "optimise", "strict_int", "target", "tests")

    def __init__(
        self,
        target: Target,
        strict_int: bool = False,
        tests: bool = False,
        optimise: bool = True,
        java_classes: Callable[[], ClassPath] | None = None,
    ) -> None:
        self.target = target
        self.strict_int = strict_int
        self.tests = tests
        self.optimise = optimise
        self.java_classes = java_classes
