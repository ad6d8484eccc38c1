"""From Mochi's names to Java's. What one library must know of another's depends on names alone.

The names of libraries, and the symbols of a library's types, arrive distinct even on a disk that
ignores case, and no type has the name of a library inside its own. Nothing here undoes that: a
name that Java or a disk cannot take as it is gets a digest, after a `$` that no Mochi name has.
"""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from transpiler.ir.types import NamedType

KEYWORDS = frozenset(
    """_ abstract assert boolean break byte case catch char class const continue default do double
    else enum extends false final finally float for goto if implements import instanceof int
    interface long native new null package private protected public return short static strictfp
    super switch synchronized this throw throws transient true try void volatile while""".split()  # noqa: SIM905
)
# A variable or a type with one of these names would hide the packages under it.
_PACKAGE_ROOTS = frozenset(("com", "dev", "java", "javax", "org"))
_NOT_FOR_TYPES = frozenset(("permits", "record", "sealed", "var", "yield"))
_INHERITED = frozenset(
    ("clone", "equals", "finalize", "getClass", "hashCode", "notify", "notifyAll", "toString")
) | {"wait", "yield"}

INITIALIZE = "mochiInitialize"
_NOT_FOR_FUNCTIONS = KEYWORDS | _INHERITED | {"run", INITIALIZE}
_NOT_FOR_FIELDS = _INHERITED | {
    "TYPE",
    "mochiCompare",
    "mochiField",
    "mochiFields",
    "mochiSet",
    "mochiShape",
}
_NOT_FOR_METHODS = KEYWORDS | _INHERITED

# A file's name may have 255 bytes, and a variant's holds two of these.
_LONGEST_NAME = 100
_LONGEST_HINT = 48
# Of the classes that Mochi code uses for its values. No directory is spelled so.
_TYPES_PACKAGE = "$types"


def package_of(library: str, base_package: str) -> str:
    segments = [base_package]
    parent = ""
    for directory in library.split("/"):
        segment = _short(_avoiding(_escape(directory.replace("-", "_")), KEYWORDS))
        # javac refuses a package that is named like a class.
        if parent and (_is_like_code(segment, parent) or segment == facade_name(parent)):
            segment = with_digest(segment, segment)
        # It also takes the package `Shop$1` for a class inside `Shop`, if there is one.
        segments.append(f"${segment}" if "$" in segment[1:] else segment)
        parent = directory
    return ".".join(segments)


def structural_package(base_package: str) -> str:
    return f"{base_package}.{_TYPES_PACKAGE}"


def types_package(library: str, base_package: str) -> str:
    return f"{package_of(library, base_package)}.{_TYPES_PACKAGE}"


def facade_name(library: str) -> str:
    """`geo/unit_circle` gives `UnitCircle`."""
    words = library.rpartition("/")[2].replace("-", "_").split("_")
    return _short(_escape("".join(word[:1].upper() + word[1:] for word in words)))


def facade_class(library: str, base_package: str) -> str:
    return f"{package_of(library, base_package)}.{facade_name(library)}"


def implementation_class(library: str, base_package: str) -> str:
    return f"{facade_class(library, base_package)}Impl"


def glue_class(library: str, base_package: str) -> str:
    return f"{implementation_class(library, base_package)}_$Glue"


def view_method(type: NamedType, rank: int) -> str:
    """In its library's glue. A record has the rank -1."""
    return f"{_escape(type.symbol)}${rank + 1}"


def method_name(name: str) -> str:
    """Of a function or a method, as Java callers see it."""
    return _avoiding(_escape(name, letters=True), _NOT_FOR_METHODS)


def _is_like_code(name: str, library: str) -> bool:
    """Whether a class of the library's code could be called so, on a disk that ignores case."""
    name, main = name.lower(), f"{facade_name(library)}Impl".lower()
    return name in (main, f"{main}tests") or name.startswith(f"{main}_")


class Names:
    """Distinct Mochi names of one kind give distinct Java names."""

    __slots__ = ("_not_for_fields", "_not_for_types", "_not_for_variables", "base_package")

    def __init__(self, base_package: str) -> None:
        self.base_package = base_package
        self._not_for_variables = KEYWORDS | _PACKAGE_ROOTS | {base_package.partition(".")[0]}
        self._not_for_fields = self._not_for_variables | _NOT_FOR_FIELDS
        self._not_for_types = self._not_for_variables | _NOT_FOR_TYPES | {"TYPE"}

    def variable(self, name: str) -> str:
        return _avoiding(_escape(name, letters=True), self._not_for_variables)

    def function(self, name: str) -> str:
        return _avoiding(_escape(name, letters=True), _NOT_FOR_FUNCTIONS)

    def field(self, name: str) -> str:
        return _avoiding(_escape(name, letters=True), self._not_for_fields)

    def type(self, symbol: str, library: str) -> str:
        is_free = self._fits(symbol) and not _is_like_code(symbol, library)
        return symbol if is_free else with_digest(symbol, symbol)

    def offered_class(self, type: NamedType) -> str:
        """The class that Java callers see. It may be the library's own, but not just like it."""
        simple, facade = self.type(type.symbol, type.library), facade_name(type.library)
        if simple != facade and simple.lower() == facade.lower():
            simple = with_digest(simple, simple)
        return f"{package_of(type.library, self.base_package)}.{simple}"

    def variants(self, names: list[str], union: str) -> dict[str, str]:
        """By name, the classes inside the class `union`, each of which is a file."""
        spelled: dict[str, str] = {}
        files: set[str] = set()
        for name in names:
            is_free = self._fits(name) and name.lower() not in files
            files.add(name.lower())
            simple = name if is_free else with_digest(name, name)
            spelled[name] = f"{simple}$" if simple == union else simple
        return spelled

    def _fits(self, name: str) -> bool:
        """Only ASCII is the same file's name in every locale."""
        is_reserved = _stem(name) in self._not_for_types
        return name.isascii() and len(name) <= _LONGEST_NAME and not is_reserved


def with_digest(hint: str, identity: str) -> str:
    """The digest starts with a digit, so that this is never the name of a class inside another."""
    from hashlib import blake2b

    letters = "".join(filter(_is_plain, hint))[:_LONGEST_HINT]
    start = letters if letters[:1].isalpha() else f"Named{letters}"
    return f"{start}$0{blake2b(identity.encode(), digest_size=10).hexdigest()}"


def readable(name: str) -> str:
    """A name that the compiler made up, such as `first<int>`, with underscores for punctuation."""
    if name.isidentifier():
        return name
    words = "".join(c if c.isalnum() or c == "_" or c > "\x7f" else " " for c in name).split()
    return "_".join(words) or "value"


def _short(name: str) -> str:
    return name if len(name) <= _LONGEST_NAME else with_digest(name, name)


def _avoiding(name: str, reserved: frozenset[str]) -> str:
    """`class` becomes `class_`, and so `class_` must become `class__`."""
    return f"{name}_" if _stem(name) in reserved else name


def _stem(name: str) -> str:
    return name.rstrip("_") or "_"


def _escape(name: str, letters: bool = False) -> str:
    if name.isascii() and name.isidentifier():
        return name
    escaped = "".join(
        c if _is_plain(c) or (letters and _is_letter(c)) else f"${ord(c):x}$" for c in name
    )
    return f"${escaped}" if not escaped or escaped[0].isdigit() else escaped


def _is_plain(character: str) -> bool:
    return character.isascii() and (character.isalnum() or character == "_")


def _is_letter(character: str) -> bool:
    # Every Python and every JDK agree about a version of Unicode this old.
    from unicodedata import ucd_3_2_0

    return character <= "\uffff" and ucd_3_2_0.category(character) in ("Lu", "Ll", "Lo")
