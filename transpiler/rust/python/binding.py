"""The root of an extension's crate: the table that the runtime makes a Python module from."""

from __future__ import annotations

from transpiler.ir import types
from transpiler.ir.nodes import Variable
from transpiler.rust.emit import tree as rust
from transpiler.rust.emit.api import present_value
from transpiler.rust.emit.modules import Module, argument_tuple
from transpiler.rust.emit.mutation import Mutations
from transpiler.rust.emit.printer import quote
from transpiler.rust.emit.scope import is_reference
from transpiler.rust.emit.survey import Symbol, symbol_of
from transpiler.rust.python.offer import Entry, Offer, declaration_of
from transpiler.rust.python.shallow import shallow_functions


class Binding:
    def __init__(self, offer: Offer) -> None:
        self.offer = offer
        # The parameters whose arguments a call may change. `lower` finds them.
        self.changed: set[Variable] = set()
        self._shallow: set[Symbol] = set()

    def lower(self, root: Module, top_level: list[rust.Node]) -> list[rust.Item]:
        root.crate.features |= {"python", "stacks", "bigint"}
        functions = [f for each in root.crate.modules.values() for f in each.library.functions]
        self._shallow = shallow_functions(functions)
        mutations = Mutations(functions, frozenset())
        items: list[rust.Item] = [rust.Function("fn top_level", [], "", rust.Block(top_level))]
        listed = []
        for entry in self.offer.entries:
            parameters = [] if isinstance(entry.code, Variable) else entry.code.params
            self.changed.update(filter(mutations.may_change_a_copy, parameters))
            items += self._export(root, entry, parameters)
            # Python reads the signature from the start of the text.
            doc = f"{entry.name}({', '.join(entry.parameters)})\n--\n\n{entry.comment}"
            listed.append(f"rt::python::Function::of::<Export{entry.position}>({_c_text(doc)}),")
        table = [
            "static INTERFACE: rt::python::Interface = rt::python::Interface {",
            "    top_level,",
            *("    classes: &[", *(f"        {each}" for each in self._classes(root)), "    ],"),
            *("    functions: &[", *(f"        {each}" for each in listed), "    ],"),
            "};",
        ]
        return [*items, rust.Lines(*table), rust.Lines("rt::python_module!(INTERFACE);")]

    def _classes(self, root: Module) -> list[str]:
        named = [t for t in root.crate.survey.types.values() if isinstance(t, types.NamedType)]
        # An object that is given as an `any` becomes the first instance of its generic type.
        named.sort(key=lambda each: sum(part is not types.ANY for part in each.parts))
        lines = []
        for type_ in named:
            found = self.offer.classes.get(declaration_of(type_))
            if found or type_.key in types.TEXTUAL_RECORDS:
                names = ", ".join(map(quote, found.variants or [found.name])) if found else ""
                fields = f"module: {quote(found.module if found else '')}, names: &[{names}]"
                of = f"rt::Type::of::<{root.spell(type_)}>"
                lines.append(f"rt::python::Class {{ of: {of}, {fields} }},")
        return lines

    def _export(self, root: Module, entry: Entry, parameters: list[Variable]) -> list[rust.Item]:
        given = [f"given{position}" for position in range(len(parameters))]
        if isinstance(entry.code, Variable):
            result, value = entry.code.type, present_value(root, entry.code)
        else:
            passed = zip(given, map(is_reference, parameters), strict=True)
            arguments = (rust.Atom(f"&{name}" if is_lent else name) for name, is_lent in passed)
            result, value = entry.code.result, rust.Call(root.function_path(entry.code), *arguments)
        described = ", ".join(
            f"({quote(name)}, {str(each in self.changed).lower()})"
            for name, each in zip(entry.parameters, parameters, strict=True)
        )
        signature = f"{{ name: {_c_text(entry.name)}, parameters: &[{described}] }}"
        spelled = [root.spell(each.type) for each in parameters]
        pattern = f"{argument_tuple(given, 'rt::More({}, {})')}: Self::Arguments"
        is_shallow = not isinstance(entry.code, Variable) and symbol_of(entry.code) in self._shallow
        members = [
            rust.Lines(
                f"type Arguments = {argument_tuple(spelled, 'rt::More<{}, {}>')};",
                f"type Result = {root.spell(result)};",
                f"const SIGNATURE: rt::python::Signature = rt::python::Signature {signature};",
                f"const IS_SHALLOW: bool = {str(is_shallow).lower()};",
            ),
            rust.Function("fn call", [pattern], "Self::Result", rust.Block([], value)),
        ]
        name = f"Export{entry.position}"
        return [
            rust.Lines(f"struct {name};"),
            rust.Group(f"impl rt::python::Export for {name}", members),
        ]


def _c_text(text: str) -> str:
    return "c" + quote(text.replace("\0", "\ufffd"))
