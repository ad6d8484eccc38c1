"""The commands and their options."""

from __future__ import annotations

import os
from argparse import REMAINDER, ArgumentParser, ArgumentTypeError, HelpFormatter
from importlib import import_module

from transpiler import VERSION
from transpiler.back_ends import BACK_ENDS, FORMATS


def run_command(arguments: list[str]) -> int:
    try:
        options = _parser("".join(arguments[:1])).parse_args(arguments)
    except SystemExit as stop:
        return int(stop.code or 0)
    status: int = import_module(f"transpiler.cli.{options.command}").run(options)
    return status


class _Formatter(HelpFormatter):
    def __init__(self, prog: str) -> None:
        # Asking the terminal for its width would import shutil on every run.
        super().__init__(prog, width=100)


def _parser(wanted: str) -> ArgumentParser:
    parser = ArgumentParser("mochic", description="The Mochi compiler.", formatter_class=_Formatter)
    parser.add_argument("--version", action="version", version=f"mochic {VERSION}")
    commands = parser.add_subparsers(dest="command", metavar="COMMAND", required=True)

    # Describing them all would take a twentieth of a small build.
    for name in [wanted] if wanted in _COMMANDS else _COMMANDS:
        add_options, summary = _COMMANDS[name]
        add_options(
            commands.add_parser(name, help=summary, description=summary, formatter_class=_Formatter)
        )
    return parser


def _check(check: ArgumentParser) -> None:
    _add_compiling_options(check)
    check.add_argument("files", metavar="FILE", nargs="+")


def _run(run: ArgumentParser) -> None:
    _add_compiling_options(run)
    run.add_argument("file", metavar="FILE")
    run.add_argument("arguments", metavar="ARGUMENT", nargs=REMAINDER, help="for the program")


def _test(test: ArgumentParser) -> None:
    _add_compiling_options(test)
    test.add_argument(
        "--filter",
        metavar="TEXT",
        action="append",
        default=[],
        help="run only the tests with this in their title; may be repeated",
    )
    test.add_argument("files", metavar="FILE", nargs="+")


def _build(build: ArgumentParser) -> None:
    build.add_argument(
        "--target", metavar="T", choices=FORMATS, required=True, help=", ".join(FORMATS)
    )
    build.add_argument(
        "-o", "--output", metavar="OUT", required=True, help="the file or directory to write"
    )
    build.add_argument(
        "--base-package", metavar="NAME", type=_java_package, help="for the generated Java"
    )
    build.add_argument("--crate-name", metavar="NAME", help="default: after the file")
    build.add_argument("--library", action="store_true", help="write a Rust or C library")
    _add_packaging_options(build)
    _add_compiling_options(build, back_end=False)
    build.add_argument("file", metavar="FILE")


def _fmt(fmt: ArgumentParser) -> None:
    fmt.add_argument("--check", action="store_true", help="change nothing; fail if any would")
    _add_source_roots(fmt)
    fmt.add_argument("files", metavar="FILE", nargs="+")


def _lint(lint: ArgumentParser) -> None:
    lint.add_argument("--fix", action="store_true", help="first apply the safe fixes")
    _add_source_roots(lint)
    lint.add_argument("files", metavar="FILE", nargs="+")


def _doc(doc: ArgumentParser) -> None:
    doc.add_argument("-o", "--output", metavar="DIR", required=True, help="the directory to write")
    _add_source_roots(doc)
    doc.add_argument("files", metavar="FILE", nargs="+")


def _lsp(lsp: ArgumentParser) -> None:
    lsp.add_argument("--stdio", action="store_true", help="the same; some editors pass it")
    _add_source_roots(lsp)


_COMMANDS = {
    "check": (_check, "report errors, and build nothing"),
    "run": (_run, "build a program and run it"),
    "test": (_test, "run the `test` blocks of files"),
    "build": (_build, "write a program as sources, a jar, an image or an executable"),
    "fmt": (_fmt, "format files in place"),
    "lint": (_lint, "report code that does nothing, or drops a failure"),
    "doc": (_doc, "write HTML pages of what the files' libraries export"),
    "lsp": (_lsp, "be an editor's language server, on standard input and output"),
}


def _add_source_roots(command: ArgumentParser) -> None:
    command.add_argument(
        "--source-root",
        metavar="DIR",
        action="append",
        default=[],
        help="where imports that are not relative start; may be repeated",
    )


def _add_compiling_options(command: ArgumentParser, back_end: bool = True) -> None:
    if back_end:
        usual = next(iter(BACK_ENDS))
        command.add_argument("--target", choices=BACK_ENDS, default=usual, help=f"default: {usual}")
        command.set_defaults(base_package=None, crate_name=None, library=False, tool_arg=())
    command.add_argument(
        "--class-path",
        metavar="PATH",
        type=_existing_path,
        action="append",
        default=[],
        help="a jar or a directory of Java classes that the program calls; may be repeated",
    )
    _add_source_roots(command)
    command.add_argument(
        "--jvm-option",
        metavar="TEXT",
        action="append",
        default=[],
        help="for the JVM that runs the program, as --jvm-option=-Xmx1g; may be repeated",
    )
    command.add_argument("--strict-int", action="store_true", help="panic when an int overflows")
    command.add_argument("--no-optimise", action="store_true", help="skip the optional passes")


def _add_packaging_options(build: ArgumentParser) -> None:
    build.add_argument(
        "--version", metavar="TEXT", help="of a jar, an installer, a crate, a wheel or a package"
    )
    build.add_argument("--build-version", metavar="TEXT", help="what `std/build` tells the program")
    build.add_argument("--module", metavar="NAME", help="the Python package in a wheel")
    build.add_argument("--package", metavar="VENDOR/NAME", help="of a Composer package")
    build.add_argument("--namespace", metavar="NAME", help="of its classes; default: the vendor")
    build.add_argument("--signing-key", metavar="FILE", help="an RSA key in PEM, to sign a Phar")
    build.add_argument(
        "--allow-duplicate-classes",
        action="store_true",
        help="of two different classes with one name, keep the first",
    )
    for option, metavar, parse, summary in (
        ("--duplicate-resources", "GLOB=RULE", _pair, "first, last or concatenate"),
        ("--manifest", "NAME=VALUE", _pair, "an attribute of the jar's manifest"),
        ("--tool-arg", "TEXT", str, "for jpackage or native-image, as --tool-arg=-Ob"),
    ):
        text = f"{summary}; may be repeated"
        build.add_argument(
            option, metavar=metavar, type=parse, action="append", default=[], help=text
        )
    build.add_argument(
        "--extra-modules",
        metavar="NAME,...",
        type=lambda text: text.split(","),
        action="extend",
        default=[],
        help="more JDK modules for a jlink or jpackage image",
    )
    build.add_argument(
        "--linking",
        choices=("dynamic", "mostly_static", "static"),
        default="dynamic",
        help="of a native image",
    )
    build.add_argument(
        "--build-memory-gb", metavar="N", type=_positive, help="the heap of native-image"
    )


def _pair(text: str) -> tuple[str, str]:
    name, equals, value = text.partition("=")
    if not equals:
        raise ArgumentTypeError(f"{text!r} has no `=`")
    return name, value


def _positive(text: str) -> int:
    if not text.isdecimal() or not int(text):
        raise ArgumentTypeError(f"{text!r} is not a whole number above 0")
    return int(text)


def _existing_path(text: str) -> str:
    if not os.path.exists(text):
        raise ArgumentTypeError(f"there is no file or directory {text}")
    return os.path.abspath(text)


def _java_package(name: str) -> str:
    if not all(part.isascii() and part.isidentifier() for part in name.split(".")):
        raise ArgumentTypeError(f"{name!r} is not a Java package name, such as com.example.app")
    return name
