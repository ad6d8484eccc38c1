"""Lowers the operations on strings, which are UTF-8, and printing."""

from __future__ import annotations

from functools import reduce

from transpiler.ir import nodes as ir
from transpiler.ir import types as ty
from transpiler.ir.ownership import variable_in
from transpiler.php.emit.code import JOIN, LOOSE, UNARY, Code, choice, infix
from transpiler.php.emit.scope import bare, is_op

TYPE_CHECKING = False
if TYPE_CHECKING:
    from transpiler.php.emit.expressions import Expressions

# What a loop keeps of a string that it does not change, for each operation.
KEPT = {"string.get": "points", "string.character": "points", "string.length": "length"}


def joined(parts: list[Code]) -> Code:
    return reduce(lambda left, right: infix(left, ".", right, JOIN), parts)


def parts_of(lowering: Expressions, nodes: list[ir.Expr]) -> list[Code]:
    """For `.`, which makes text of an int by itself."""
    return lowering.in_order(
        [
            it.operands[0] if is_op(it, "str") and it.operands[0].type is ty.INT else it
            for it in nodes
        ]
    )


def lower_concat(lowering: Expressions, node: ir.Intrinsic) -> Code:
    first, *rest = node.operands
    variable = variable_in(first)
    # A local that is given its own longer text is a case for `.=`.
    is_local = variable and not variable.library and variable not in lowering.scope.function.params
    if type(first) is ir.Move and not is_local:
        return joined([lowering.taken(first), *parts_of(lowering, rest)])
    return joined(parts_of(lowering, node.operands))


def _kept(lowering: Expressions, node: ir.Intrinsic) -> str:
    """The variable for what a loop knows of the string, if any."""
    kind, variable = KEPT[node.op], variable_in(node.operands[0])
    if variable not in lowering.scope.indexed:
        return ""
    names = lowering.scope.indexed[variable]
    if kind not in names:
        names[kind] = lowering.scope.claim(f"{variable.name} {kind}")
    return names[kind]


def lower_length(lowering: Expressions, node: ir.Intrinsic) -> Code:
    [text] = node.operands
    if type(text) is ir.Constant:
        return Code(str(len(str(text.value))))
    found, kept = lowering.scope.call("Text::length", [lowering.lower(text)]), _kept(lowering, node)
    if variable_in(text) in lowering.scope.measured:
        return Code(kept)
    return choice(f"{kept} !== null", kept, f"({kept} = {found})") if kept else found


def _from_cache(lowering: Expressions, node: ir.Intrinsic, name: str) -> Code:
    """The runtime remembers the code points of the latest strings, and asking it costs a call."""
    scope = lowering.scope
    if node.op == "string.character" and lowering.unit.bounds.of(node.operands[1])[0] < 0:
        return scope.call(name, lowering.all(node.operands), node.line)
    (text, index), again = zip(*lowering.held(node.operands), strict=True)
    known = f"{lowering.file.runtime('Text::$points')}[{text}][{index}]"
    return Code(f"{known} ?? {scope.call(name, [*again], node.line)}", LOOSE)


def lower_code_point(lowering: Expressions, node: ir.Intrinsic) -> Code:
    scope, name = lowering.scope, node.op.replace("string.", "Text::")
    text, index = map(bare, node.operands)
    is_ascii = type(text) is ir.Constant and str(text.value).isascii()
    if not (is_ascii or variable_in(text) in scope.indexed):
        return _from_cache(lowering, node, name)
    whole, is_ready = lowering.lower(text), is_ascii or variable_in(text) in scope.measured
    points = whole if is_ascii else Code(_kept(lowering, node))
    if is_ready and lowering.unit.bounds.is_position(node):
        return Code(f"{points}[{lowering.lower(index)}]")
    [(first, again)] = lowering.held([index])
    found = points.text if is_ready else f"({points} ??= {scope.call('Text::points', [whole])})"
    sure = scope.call(name, [whole, again], node.line)
    if node.op == "string.character" and lowering.unit.bounds.of(index)[0] < 0:
        # `s[-1:0]` is empty.
        return choice(f"{first.atom} < 0", sure, Code(f"{found}[{again}] ?? ''", LOOSE))
    slow = sure if is_ready else Code(f"{found}[{again}] ?? {sure}", LOOSE)
    return choice(f"isset({points}[{first}])", f"{points}[{again}]", slow)


def lower_unit(lowering: Expressions, node: ir.Intrinsic) -> Code:
    (text, text_again), (offset, again) = lowering.held(node.operands)
    return choice(f"isset({text.atom}[{offset}])", f"\\ord({text_again}[{again}])", "-1")


def _text_of(lowering: Expressions, node: ir.Expr) -> Code:
    code = lowering.lower(node)
    if node.type is ty.STRING:
        return code
    if node.type is ty.INT:
        return Code(f"(string) {code.operand}", UNARY)
    if node.type is ty.BOOL:
        return choice(code, "'true'", "'false'")
    return lowering.scope.call("Forms::float" if node.type is ty.FLOAT else "Forms::plain", [code])


def lower_str(lowering: Expressions, node: ir.Intrinsic) -> Code:
    return _text_of(lowering, node.operands[0])


def lower_print(lowering: Expressions, node: ir.Intrinsic) -> Code:
    scope, operands = lowering.scope, node.operands
    if len(operands) == 1 and operands[0].type is not ty.ANY:
        text = _text_of(lowering, operands[0])
    else:
        text = scope.call("Forms::printed", lowering.all(operands))
    return scope.call("Console::line" if is_op(node, "print") else "Console::report", [text])
