"""The classes of records, unions and variants. That of a structural type depends on it alone."""

from __future__ import annotations

from transpiler.analysis.change import can_change
from transpiler.ir import types as ty
from transpiler.php.emit.code import indented, listed, quote
from transpiler.php.emit.file import File, docblock, path_of
from transpiler.php.emit.names import class_of, properties


def classes_of(root: str, type_: ty.NamedType, is_fixed: bool) -> dict[str, str]:
    """By path. No field of a record that `is_fixed` is ever assigned or emptied."""
    file = File(root, class_of(root, type_))
    name = [f"public const string NAME = {quote(type_.run_time_name)};"]
    if can_change(type_, lambda record: record.mutable, sets_change=True):
        name.append("public const bool CHANGES = true;")
    if isinstance(type_, ty.RecordType):
        head = f"final {'readonly ' * is_fixed}class {short_name(file)}"
        head += f" implements {file.runtime('Record')}"
        members = [name, _fields(file, type_), constructor(file, type_)]
        return {path_of(file.name): file.text([head], members)}
    assert isinstance(type_, ty.UnionType)
    cases = indented(f"{file.class_for(each)}::class," for each in type_.variants)
    head = f"interface {short_name(file)} extends {file.runtime('Variant')}"
    name[0] = name[0].replace("NAME", "UNION", 1)
    variants = ["public const array VARIANTS = [", *cases, "];"]
    sealed = "|".join(file.class_for(each) for each in type_.variants)
    tags = docblock([f"@phpstan-sealed {sealed}", f"@psalm-inheritors {sealed}"])
    files = {path_of(file.name): file.text([*tags, head], [name, variants])}
    for variant in type_.variants:
        file = File(root, class_of(root, variant))
        name = [f"public const string NAME = {quote(variant.name)};"]
        files[path_of(file.name)] = variant_text(file, variant, [name, _fields(file, variant)])
    return files


def variant_text(file: File, variant: ty.Variant, members: list[list[str]]) -> str:
    """One without fields has only one value."""
    kind = "final readonly class" if variant.fields else "enum"
    head = f"{kind} {short_name(file)} implements {file.class_for(variant.union)}"
    last = constructor(file, variant) if variant.fields else ["case Value;"]
    return file.text([head], [*members, last])


def short_name(file: File) -> str:
    return file.name.rpartition("\\")[2]


def _fields(file: File, of: ty.RecordType | ty.Variant) -> list[str]:
    entries = (f"{quote(field.name)} => {file.described(field.type)}" for field in of.fields)
    return [f"public const array FIELDS = [{listed(entries)}];"]


def constructor(file: File, of: ty.RecordType | ty.Variant) -> list[str]:
    names = properties(of)
    typed = [("param", field.type, f"${names[field.name]}") for field in of.fields]
    promoted = indented(f"public {file.hint(type_)} {name}," for _, type_, name in typed)
    lines = [*docblock(file.tags(typed)), "public function __construct(", *promoted, ") {", "}"]
    return lines if typed else []
