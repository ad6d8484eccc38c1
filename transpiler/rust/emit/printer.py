"""Prints a Rust tree. A node's text starts at the margin, and its parent indents it."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence

from transpiler.rust.emit import tree as rust

_INDENT = "    "
# A list that is wider than this has an item on each line.
_WIDTH = 72

_LOOSEST, _COMPARISON, _CAST, _UNARY, _POSTFIX = 0, 5, 8, 9, 10
_PRECEDENCE = {
    "=": _LOOSEST,
    "..": 2,
    "||": 3,
    "&&": 4,
    **dict.fromkeys(("==", "!=", "<", "<=", ">", ">="), _COMPARISON),
    **dict.fromkeys("+-", 6),
    **dict.fromkeys("*/%", 7),
    "as": _CAST,
}
_BLOCK_LIKE = (rust.Block, rust.If, rust.Match, rust.Loop)
_ESCAPES = {'"': '\\"', "\\": "\\\\", "\n": "\\n", "\r": "\\r", "\t": "\\t"}


def print_file(items: Iterable[rust.Item]) -> str:
    return "\n\n".join(map(_item, items)) + "\n"


def quote(text: str) -> str:
    """A string literal."""
    return '"' + "".join(_ESCAPES.get(char) or _visible(char) for char in text) + '"'


def comment_text(text: str) -> str:
    """Users' text, made safe for a line comment."""
    return "".join(map(_visible, text))


def _visible(char: str) -> str:
    if char.isprintable():
        return char
    is_surrogate = "\ud800" <= char <= "\udfff"
    return f"\\u{{{0xFFFD if is_surrogate else ord(char):x}}}"


def _item(item: rust.Item) -> str:
    lines = list(item.preamble)
    if isinstance(item, rust.Function):
        result = f" -> {item.result}" if item.result else ""
        parameters = _delimited("(", item.parameters, ")")
        lines.append(f"{item.head}{parameters}{result} {_lines(_contents(item.body))}")
    elif isinstance(item, rust.Braced):
        lines.append(f"{item.head} {_lines(item.members)}")
    elif isinstance(item, rust.Group):
        text = _lines([print_file(item.items).rstrip()])
        lines.append(f"{item.head} {text}".replace(f"\n{_INDENT}\n", "\n\n"))
    elif isinstance(item, rust.Macro):
        lists = "".join(" " + _delimited("{ ", entries, " }") for entries in item.lists)
        lines.append(f"{item.name}({item.words}{lists});")
    return "\n".join(lines)


def _indented(lines: Iterable[str]) -> str:
    return ("\n" + "\n".join(lines)).replace("\n", "\n" + _INDENT) + "\n"


def _lines(lines: Sequence[str]) -> str:
    return "{" + _indented(lines) + "}" if lines else "{}"


def _delimited(opening: str, items: Sequence[str], closing: str) -> str:
    if not items:
        return opening.strip() + closing.strip()
    flat = ", ".join(items)
    if len(items) == 1 or (len(flat) <= _WIDTH and "\n" not in flat):
        return opening + flat + closing
    # Short items, such as the numbers of a table, share their lines.
    widest = max(map(len, items))
    step = _WIDTH // (widest + 2) if widest <= 12 and "\n" not in flat else 1
    rows = (", ".join(items[start : start + step]) + "," for start in range(0, len(items), step))
    return opening.strip() + _indented(rows) + closing.strip()


def _contents(block: rust.Block) -> list[str]:
    lines = [
        _PRINTERS[type(statement)](statement) + ("" if type(statement) in _BLOCK_LIKE else ";")
        for statement in block.statements
    ]
    return lines if block.value is None else [*lines, _expression(block.value)]


def _expression(node: rust.Expr) -> str:
    return _PRINTERS[type(node)](node)


def _precedence(node: rust.Expr) -> int:
    if type(node) is rust.Binary:
        return _PRECEDENCE[node.operator]
    if type(node) is rust.Unary:
        return _UNARY
    return _LOOSEST if isinstance(node, (*_BLOCK_LIKE, rust.Closure, rust.Jump)) else _POSTFIX


def _operand(node: rust.Expr, least: int) -> str:
    # Before a block, a bare struct literal would be read as that block's start.
    if _precedence(node) < least or type(node) is rust.StructLiteral:
        return f"({_expression(node)})"
    return _expression(node)


def _arguments(arguments: Iterable[rust.Expr]) -> str:
    return _delimited("(", [_expression(argument) for argument in arguments], ")")


def _unary(node: rust.Unary) -> str:
    is_doubled = type(node.operand) is rust.Unary and node.operand.operator == node.operator
    return node.operator + _operand(node.operand, _POSTFIX if is_doubled else _UNARY)


def _binary(node: rust.Binary) -> str:
    level = _PRECEDENCE[node.operator]
    if level == _LOOSEST:
        return f"{_expression(node.left)} = {_expression(node.right)}"
    left = _operand(node.left, level + 1 if level == _COMPARISON else level)
    # After a type, `<` would open its arguments.
    if node.operator == "<" and _ends_in_cast(node.left):
        left = f"({left})"
    space = "" if node.operator == ".." else " "
    return f"{left}{space}{node.operator}{space}{_operand(node.right, level + 1)}"


def _ends_in_cast(node: rust.Expr) -> bool:
    return type(node) is rust.Binary and (node.operator == "as" or _ends_in_cast(node.right))


def _tuple(node: rust.Tuple) -> str:
    return f"({_expression(node.items[0])},)" if len(node.items) == 1 else _arguments(node.items)


def _struct_literal(node: rust.StructLiteral) -> str:
    fields = ((name, _expression(value)) for name, value in node.fields)
    items = [name if name == value else f"{name}: {value}" for name, value in fields]
    return f"{node.path} {_delimited('{ ', items, ' }')}"


def _labelled(label: str, text: str) -> str:
    return f"{label}: {text}" if label else text


def _block(node: rust.Block) -> str:
    lines = _contents(node)
    if not node.statements and lines and len(lines[0]) <= _WIDTH // 2 and "\n" not in lines[0]:
        return _labelled(node.label, f"{{ {lines[0]} }}")
    return _labelled(node.label, _lines(lines))


def _closure(node: rust.Closure) -> str:
    result = f" -> {node.result}" if node.result else ""
    return f"{'move ' if node.moves else ''}|{node.parameter}|{result} {_expression(node.body)}"


def _if(node: rust.If) -> str:
    text = f"if {_expression(node.condition)} {_block(node.then)}"
    if node.otherwise is None:
        return text
    rest = [*node.otherwise.statements, *filter(None, [node.otherwise.value])]
    if len(rest) == 1 and type(rest[0]) is rust.If:
        return f"{text} else {_if(rest[0])}"
    return f"{text} else {_block(node.otherwise)}"


def _match(node: rust.Match) -> str:
    arms = [
        f"{pattern} => {_expression(body)}{'' if type(body) is rust.Block else ','}"
        for pattern, body in node.arms
    ]
    return f"match {_expression(node.subject)} {_lines(arms)}"


def _loop(node: rust.Loop) -> str:
    if node.head is None:
        head = "loop"
    else:
        head = (f"for {node.pattern} in " if node.pattern else "while ") + _expression(node.head)
    return _labelled(node.label, f"{head} {_block(node.body)}")


def _jump(node: rust.Jump) -> str:
    return node.keyword if node.value is None else f"{node.keyword} {_expression(node.value)}"


def _let(node: rust.Let) -> str:
    text = f"let {node.pattern}: {node.type}" if node.type else f"let {node.pattern}"
    return text if node.value is None else f"{text} = {_expression(node.value)}"


_PRINTERS: dict[type, Callable[..., str]] = {
    rust.Atom: lambda node: node.text,
    rust.Call: lambda node: node.callee + _arguments(node.arguments),
    rust.MethodCall: lambda node: (
        f"{_operand(node.receiver, _POSTFIX)}.{node.method}{_arguments(node.arguments)}"
    ),
    rust.Field: lambda node: f"{_operand(node.base, _POSTFIX)}.{node.name}",
    rust.Unary: _unary,
    rust.Binary: _binary,
    rust.Array: lambda node: _delimited("[", [_expression(item) for item in node.items], "]"),
    rust.Tuple: _tuple,
    rust.StructLiteral: _struct_literal,
    rust.Block: _block,
    rust.Closure: _closure,
    rust.If: _if,
    rust.Match: _match,
    rust.Loop: _loop,
    rust.Jump: _jump,
    rust.Let: _let,
}
