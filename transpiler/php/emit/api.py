"""What PHP calls: a class for a library, and one for each of its types, all in PHP's own values."""

from __future__ import annotations

from transpiler.analysis.change import is_agent
from transpiler.ir import nodes as ir
from transpiler.ir import types as ty
from transpiler.ir.program import Function, Library
from transpiler.ir.surface import Surface
from transpiler.ir.types import Type
from transpiler.php.emit.classes import constructor, short_name, variant_text
from transpiler.php.emit.code import in_comment, indented, listed, quote
from transpiler.php.emit.containers import has_plain_keys
from transpiler.php.emit.file import File, docblock, path_of
from transpiler.php.emit.names import API, PROGRAM, Names, class_of, class_word, namespace_of
from transpiler.php.emit.unit import START, Notes, member_name, module_of
from transpiler.source import MODULE_LIBRARIES


def _namespace(library: str) -> str:
    return namespace_of(API, library.replace(MODULE_LIBRARIES, "MochiStd/"))


def _public_class(of: ty.NamedType | ty.Variant) -> str:
    """The instances of a generic type share theirs."""
    if isinstance(of, ty.Variant):
        return f"{_public_class(of.union)}\\{class_of(PROGRAM, of).rpartition(chr(92))[2]}"
    return f"{_namespace(of.library) if of.library else API}\\{class_word(of.symbol)}"


def _is_mirrored(type_: Type) -> bool:
    return isinstance(type_, ty.NamedType) and bool(type_.name) and not is_agent(type_)


class _PublicFile(File):
    """In the class of a generic type, no field has a type of its own."""

    __slots__ = ("is_generic",)

    def __init__(self, name: str, is_generic: bool = False) -> None:
        super().__init__(PROGRAM, name)
        self.is_generic = is_generic

    def class_for(self, of: ty.NamedType | ty.Variant) -> str:
        is_public = isinstance(of, ty.Variant) or _is_mirrored(of)
        return self.use(_public_class(of)) if is_public else super().class_for(of)

    def hint(self, type_: Type) -> str:
        if self.is_generic:
            return "mixed"
        is_anonymous = isinstance(type_, ty.RecordType) and not type_.name
        if is_anonymous or isinstance(type_, (ty.ListType, ty.SetType, ty.MapType)):
            return "array"
        return super().hint(type_)

    def documented(self, type_: Type) -> str:
        if self.hint(type_) != "array":
            return "mixed" if self.is_generic else super().documented(type_)
        if isinstance(type_, ty.RecordType):
            shape = (f"{it.name}: {self.documented(it.type)}" for it in type_.fields)
            return f"array{{{listed(shape)}}}"
        parts = listed(map(self.documented, type_.parts))
        if not isinstance(type_, ty.MapType):
            return f"list<{parts}>"
        return f"array<{parts}>" if has_plain_keys(type_) else f"list<array{{{parts}}}>"


def generate_api(library: Library, notes: Notes) -> dict[str, str]:
    """By the path of each class."""
    above, _, last = library.name.rpartition("/")
    name = f"{_namespace(above) if above else API}\\{class_word(last.replace('-', '_'))}"
    file, names = _PublicFile(name), Names("bridge", ignores_case=True)
    surface = library.surface or Surface()
    # Each with its name and its comment.
    exports: dict[Function | ir.Variable, tuple[str, str]] = {
        **{it.code: (it.name, it.comment) for it in surface.functions},
        **{variable: (variable.name, comment) for variable, comment in surface.variables.items()},
        **{
            method.code: (f"{owner.erased.symbol}_{method.name}", method.comment)
            for owner in surface.types
            for method in owner.methods
        },
    }
    members = [
        _method(file, each, names.claim(title), comment, notes)
        for each, (title, comment) in exports.items()
    ]
    roots = [each.type for each in exports] + [each for each in library.types if each.exported]
    files: dict[str, str] = {}
    mirrors: list[ty.NamedType | ty.Variant] = []
    for type_ in filter(_is_mirrored, ty.reachable(roots)):
        assert isinstance(type_, ty.NamedType)
        files |= _public_classes(type_)
        mirrors += type_.variants if isinstance(type_, ty.UnionType) else [type_]
    rows = (f"\\{class_of(PROGRAM, it)}::class => \\{_public_class(it)}::class," for it in mirrors)
    bridge, module = file.runtime("Bridge"), file.use(module_of(PROGRAM, library.name), "Library")
    made = [
        f"return self::$bridge ??= new {bridge}({module}::{START}(...), [",
        *indented(rows),
        "]);",
    ]
    members.insert(0, [f"private static ?{bridge} $bridge = null;"])
    members.append([f"private static function bridge(): {bridge}", "{", *indented(made), "}"])
    about = _prose(surface.comment) or [f"The Mochi library {in_comment(library.name)}."]
    head = docblock(about)
    files[path_of(name)] = file.text([*head, f"final class {short_name(file)}"], members)
    return files


def _prose(comment: str) -> list[str]:
    """It must not end the docblock, add a tag to it, or be taken for one of our namespaces."""
    text = comment.replace("*/", "*&#47;").replace("@", "&#64;").replace("\\", "&#92;")
    return text.splitlines()


def _method(
    file: File, export: Function | ir.Variable, name: str, comment: str, notes: Notes
) -> list[str]:
    member = f"{file.use(module_of(PROGRAM, export.library or ''), 'Library')}::"
    if isinstance(export, Function):
        params, result = export.params, export.result
        callee = f"{member}{member_name(notes, export)}(...)"
    else:
        params, result = [], export.type
        callee = f"static fn (): mixed => {member}${member_name(notes, export)}"
    variables = Names()
    typed = [("param", each.type, f"${variables.claim(each.name)}") for each in params]
    given = listed(f"{quote(it[1:])} => {it}" for _, _, it in typed)
    signature = file.described(ty.function_of([each.type for each in params], result))
    call = f"self::bridge()->call({callee}, {signature}, [{given}]);"
    parameters = listed(f"{file.hint(type_)} {it}" for _, type_, it in typed)
    tags = [*file.tags([*typed, ("return", result, "")]), f"@throws {file.runtime('Panic')}"]
    returned = [f"/** @var {file.documented(result)} */", f"return {call}"]
    return [
        *docblock([*_prose(comment), *tags]),
        f"public static function {name}({parameters}): {file.hint(result)}",
        *("{", *indented([call] if result is ty.UNIT else returned), "}"),
    ]


def _public_classes(type_: ty.NamedType) -> dict[str, str]:
    file = _PublicFile(_public_class(type_), bool(type_.parts))
    if isinstance(type_, ty.RecordType):
        head = f"final readonly class {short_name(file)}"
        return {path_of(file.name): file.text([head], [constructor(file, type_)])}
    assert isinstance(type_, ty.UnionType)
    files = {path_of(file.name): file.text([f"interface {short_name(file)}"], [])}
    for variant in type_.variants:
        file = _PublicFile(_public_class(variant), bool(type_.parts))
        files[path_of(file.name)] = variant_text(file, variant, [])
    return files
