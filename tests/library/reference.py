"""Reads the doc comments of the standard modules, and makes the manual's page of them.

A comment's lines that start with `>` are an example, and those after them are what it prints.
"""

import re
from dataclasses import dataclass
from pathlib import Path

MODULES = Path(__file__).parents[2] / "runtime/std/modules"
_EXPORT = re.compile(r"(?m)((?:^//.*\n)*)^export (fun|let|type) (.*(?:(?<=\{)\n(?:.+\n)*?\})?)")
_HEAD = """# The standard library

`import "std/text"` gives `text.replace`. A module needs no target and no lockfile entry, and
a repository's own `std/text` comes first. An argument that makes no sense panics, at the line that
gave it. A jar or an executable holds only the functions that are called. On Rust, a program that
resizes a list or a set in place reaches every list through one more pointer.

This page is made from the modules' comments, and CI runs each example on every back end.
"""


@dataclass(frozen=True)
class Entry:
    signature: str
    summary: str
    example: list[str]
    output: list[str]


def module_names():
    return sorted(path.stem for path in MODULES.glob("*.mochi"))


def _text(module):
    """With each signature that `fmt` has wrapped back on one line."""
    return re.sub(
        r"(?m)^(export fun .*\()\n((?:  .*\n)+)\)",
        lambda wrapped: f"{wrapped[1]}{' '.join(wrapped[2].split()).rstrip(',')})",
        (MODULES / f"{module}.mochi").read_text("utf-8"),
    )


def _signature(kind, declaration):
    head, *body = declaration.splitlines()
    if kind == "type":
        fields = [line.strip() for line in body[:-1] if not line.strip().startswith("//")]
        return f"{head} {', '.join(fields)} }}" if 0 < len(fields) <= 4 else head.removesuffix(" {")
    return head.removesuffix(" {") if kind == "fun" else head.partition(" = ")[0]


def entries(module):
    for comment, kind, declaration in _EXPORT.findall(_text(module)):
        lines = [line[3:] for line in comment.splitlines()]
        code = [at for at, line in enumerate(lines) if line.startswith("> ")]
        assert code, f"{module}: no example for {declaration}"
        summary, output = " ".join(lines[: code[0]]), lines[code[-1] + 1 :]
        assert summary, f"{module}: nothing is said of {declaration}"
        yield Entry(_signature(kind, declaration), summary, [lines[at][2:] for at in code], output)


def examples(module):
    """A program, and what it prints."""
    found = list(entries(module))
    blocks = ("if true {\n" + "\n".join(each.example) + "\n}\n" for each in found)
    output = "".join(f"{line}\n" for each in found for line in each.output)
    return f'import "std/{module}"\n' + "".join(blocks), output


def page():
    def code(lines):
        text = "<br>".join(f"``{x.strip()}``" if "`" in x else f"`{x.strip()}`" for x in lines)
        return text.replace("|", "\\|")

    parts = [_HEAD, " · ".join(f"[{name}](#{name})" for name in module_names()) + "\n"]
    for module in module_names():
        introduction = re.sub(r"(?m)^// ", "", re.match(r"(?://.*\n)+", _text(module))[0])
        rows = [
            f"| {code([it.signature])} | {it.summary} | {code(it.example)} | {code(it.output)} |\n"
            for it in entries(module)
        ]
        table = "| Name | | Example | Prints |\n|---|---|---|---|\n" + "".join(rows)
        parts += [f"## {module}\n", introduction, table]
    return "\n".join(parts)
