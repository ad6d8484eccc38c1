"""The parameters of the call that the cursor is in."""

from __future__ import annotations

from collections.abc import Iterator

from lsprotocol import types as lsp

from transpiler.check.model.findings import Unplaced
from transpiler.check.model.lattice import present
from transpiler.ir import types as ty
from transpiler.java_api.errors import ClassFileError
from transpiler.lsp.builtins import BUILT_INS
from transpiler.lsp.cursor import BLANK, Cursor, mended
from transpiler.lsp.hover import java_member, markdown
from transpiler.lsp.java import Java, Shown
from transpiler.lsp.session import AtPosition, Session
from transpiler.syntax import tree
from transpiler.workspace.comments import comment_of
from transpiler.workspace.outline import Declaration, Kind, token_at
from transpiler.workspace.signatures import Signature, as_text, type_pieces

OPTIONS = lsp.SignatureHelpOptions(trigger_characters=["(", ","])


def signature_help(session: Session, params: AtPosition) -> lsp.SignatureHelp | None:
    file, offset = session.place(params)
    text = file.source.text
    is_empty = text[:offset].rstrip()[-1:] in "(,." and text[offset:].lstrip(" ")[:1] in ",)\n"
    inside = offset + is_empty

    def calls(nodes: list[tree.Node]) -> Iterator[tree.Call]:
        for node in reversed(nodes):
            if isinstance(node, tree.Call) and node.callee.end < offset and inside < node.end:
                yield node
            elif isinstance(node, tree.Block):
                return

    variant = mended(file, offset, BLANK * is_empty, lambda nodes: any(calls(nodes)))
    if variant is None:
        return None
    cursor = Cursor(session.workspace, variant, inside)
    call = next(calls(cursor.nodes))
    commas = (token_at(variant, each.end - 1) + 1 for each in call.args)
    tokens = variant.tokens
    given = sum(tokens.starts[at] < offset and tokens.texts[at] in ",)" for at in commas)
    try:
        overloads = [each for each in _called(cursor, call) if each.parameters is not None]
    except ClassFileError:
        return None
    needed = max(given + 1, len(call.args))
    fitting = (at for at, each in enumerate(overloads) if len(each.parameters or ()) >= needed)
    signatures = [_as_protocol(each) for each in overloads]
    return lsp.SignatureHelp(signatures, next(fitting, 0), given) if signatures else None


def _called(cursor: Cursor, call: tree.Call) -> list[Shown]:
    names, callee = cursor.names, call.callee
    workspace, path = names.workspace, names.file.path
    if cursor.probe:
        # An error further out may have kept the checker from this call.
        cursor.probe.type_of(tree.Call(call.start, call.end, callee, []))
    meaning = names.used_at(callee.end - 1)
    if isinstance(callee, tree.Field) and (methods := java_member(names, callee)):
        return methods
    if isinstance(meaning, Unplaced):
        known = BUILT_INS.get(getattr(callee, "name", ""))
        as_method = isinstance(callee, tree.Field)
        return (
            [Shown(known.signature, known.summary, known.parameters[as_method:])] if known else []
        )
    if isinstance(meaning, Declaration) and isinstance(meaning.node, tree.Import):
        symbol = names.findings.imports.get((path, meaning.node.start))
        return Java.of(workspace, path).named_by(symbol, called=True)
    if isinstance(meaning, Declaration):
        if meaning.kind in (Kind.FUNCTION, Kind.METHOD, Kind.VARIANT):
            signature = Signature(workspace, meaning, checked=meaning.file is not names.file)
            return [Shown(str(signature), comment_of(meaning), signature.parameters())]
    elif meaning:
        return Java.of(workspace, path).named_by(meaning, called=True)
    type_ = cursor.probe.type_of(callee) if cursor.probe else None
    if not isinstance(function := type_ and present(type_), ty.FunctionType):
        return []
    whole, *params = (type_pieces(workspace, names.file, t) for t in (function, *function.params))
    return [Shown(as_text(whole), "", list(map(as_text, params)))]


def _as_protocol(shown: Shown) -> lsp.SignatureInformation:
    """A parameter's label is its span, since two may have one text."""
    label, parameters = shown.signature, []
    end = label.find("(")
    for text in shown.parameters or ():
        start = label.index(text, end)
        end = start + len(text)
        is_plain = label[:end].isascii() and label.count(text) > 1
        parameters.append(lsp.ParameterInformation((start, end) if is_plain else text))
    documentation = markdown("", shown.comment) if shown.comment else None
    return lsp.SignatureInformation(label, documentation, parameters)
