"""Connects each message of the protocol to what answers it."""

from __future__ import annotations

import logging
import os
import sys
from collections.abc import Callable
from typing import Any

from lsprotocol import types as lsp
from pygls.exceptions import JsonRpcException, JsonRpcInvalidParams
from pygls.lsp.server import LanguageServer
from pygls.protocol import LanguageServerProtocol

from transpiler import VERSION
from transpiler.driver.errors import internal_error
from transpiler.lsp import (
    actions,
    completion,
    hints,
    hover,
    navigation,
    rename,
    semantic_tokens,
    signature_help,
    symbols,
)
from transpiler.lsp.publishing import Publisher
from transpiler.lsp.session import Refused, Session
from transpiler.workspace.checking import Workspace

# Each answer, and the options that it is announced with.
_REQUESTS: dict[str, tuple[Callable[[Session, Any], object], object]] = {
    lsp.TEXT_DOCUMENT_HOVER: (hover.hover, None),
    lsp.TEXT_DOCUMENT_DEFINITION: (navigation.definition, None),
    lsp.TEXT_DOCUMENT_REFERENCES: (navigation.references, None),
    lsp.TEXT_DOCUMENT_DOCUMENT_HIGHLIGHT: (navigation.highlights, None),
    lsp.TEXT_DOCUMENT_PREPARE_RENAME: (rename.prepare, None),
    lsp.TEXT_DOCUMENT_RENAME: (rename.rename, None),
    lsp.TEXT_DOCUMENT_COMPLETION: (completion.complete, completion.OPTIONS),
    lsp.TEXT_DOCUMENT_SIGNATURE_HELP: (signature_help.signature_help, signature_help.OPTIONS),
    lsp.TEXT_DOCUMENT_DOCUMENT_SYMBOL: (symbols.in_document, None),
    lsp.WORKSPACE_SYMBOL: (symbols.in_workspace, None),
    lsp.TEXT_DOCUMENT_INLAY_HINT: (hints.inferred_types, None),
    lsp.TEXT_DOCUMENT_SEMANTIC_TOKENS_FULL: (semantic_tokens.tokens, semantic_tokens.LEGEND),
    lsp.TEXT_DOCUMENT_FORMATTING: (actions.formatting, None),
    lsp.TEXT_DOCUMENT_CODE_ACTION: (actions.quick_fixes, actions.OPTIONS),
}
_WATCHED = "**/*.{mochi,java,toml,lock}"


class _Protocol(LanguageServerProtocol):
    # The session applies changes. pygls takes a form feed or U+2028 for the end of a line.
    lsp_text_document__did_change = None  # type: ignore[assignment,unused-ignore]

    def structure_message(self, data: dict[str, Any]) -> Any:
        """pygls leaves a request that it cannot read without an answer."""
        try:
            return super().structure_message(data)
        except JsonRpcException:
            if "id" in data and "method" in data:
                self._send_response(data["id"], error=JsonRpcInvalidParams().to_response_error())
            raise


def serve(workspace: Workspace) -> int:
    """Until the editor says to exit, or goes away. It returns the exit status."""
    # Java looks for classes in the working directory, which is likely to be the opened folder.
    os.chdir("/")
    if not os.environ.get("MOCHI_TRACEBACK"):
        # pygls logs a traceback for each request that is refused. The editor has the reason.
        logging.disable()
    output, sys.stdout = sys.stdout.buffer, sys.stderr
    connection = _Connection(workspace)
    connection.server.start_io(sys.stdin.buffer, os.fdopen(os.dup(output.fileno()), "wb"))
    return 0 if connection.was_shut_down else 1


class _Connection:
    def __init__(self, workspace: Workspace) -> None:
        self.server = server = LanguageServer("mochic", VERSION, protocol_cls=_Protocol)
        self.was_shut_down = False
        self._session = Session(workspace)
        self._publisher = Publisher(
            self._session,
            server.text_document_publish_diagnostics,
            lambda text: server.window_show_message(
                lsp.ShowMessageParams(lsp.MessageType.Warning, text)
            ),
        )
        for method, (answer, options) in _REQUESTS.items():
            self._on(method, lambda params, answer=answer: answer(self._session, params), options)
        self._on(lsp.INITIALIZED, self._start)
        self._on(lsp.SHUTDOWN, lambda _: setattr(self, "was_shut_down", True))
        self._on(lsp.TEXT_DOCUMENT_DID_OPEN, self._open)
        self._on(lsp.TEXT_DOCUMENT_DID_CHANGE, self._change)
        self._on(lsp.TEXT_DOCUMENT_DID_SAVE, lambda _: self._publisher.look_at_disk(retry=True))
        self._on(lsp.TEXT_DOCUMENT_DID_CLOSE, self._close)
        self._on(lsp.WORKSPACE_DID_CHANGE_WATCHED_FILES, lambda _: self._publisher.look_at_disk())
        self._on(lsp.WORKSPACE_DID_CHANGE_WORKSPACE_FOLDERS, lambda _: self._take_folders())

    def _on(self, method: str, handle: Callable[..., object], options: object = None) -> None:
        # Were its parameter an `object`, pygls would pass the server in it.
        def guarded(params: Any) -> object:
            try:
                return handle(params)
            except Refused as refusal:
                raise JsonRpcException(str(refusal), lsp.LSPErrorCodes.RequestFailed) from None
            except Exception as error:  # noqa: BLE001 (the next request may well succeed)
                text = "\n".join(internal_error(error))
                raise JsonRpcException(text, lsp.ErrorCodes.InternalError) from None
            finally:
                self._publisher.wake()

        self.server.feature(method, options)(guarded)

    def _start(self, _: object) -> None:
        encoding = self.server.workspace.position_encoding or lsp.PositionEncodingKind.Utf16
        self._session.encoding = lsp.PositionEncodingKind(encoding).value
        self._take_folders()
        abilities = self.server.client_capabilities.workspace
        watching = abilities and abilities.did_change_watched_files
        if watching and watching.dynamic_registration:
            watchers = {"watchers": [{"globPattern": _WATCHED}]}
            wish = lsp.Registration("files", lsp.WORKSPACE_DID_CHANGE_WATCHED_FILES, watchers)
            self.server.client_register_capability(lsp.RegistrationParams([wish]))
        else:
            self._publisher.poll()

    def _take_folders(self) -> None:
        known = self.server.workspace
        uris = list(known.folders) or filter(None, [known.root_uri])
        self._session.folders = [self._session.path_of(uri) for uri in uris]
        self._publisher.look_at_disk(survey=True)

    def _open(self, params: lsp.DidOpenTextDocumentParams) -> None:
        document = params.text_document
        self._publisher.look_at_disk(survey=True)
        self._publisher.edited(self._session.open(document.uri, document.version, document.text))

    def _change(self, params: lsp.DidChangeTextDocumentParams) -> None:
        document, changes = params.text_document, params.content_changes
        self._publisher.edited(self._session.change(document.uri, document.version, changes))

    def _close(self, params: lsp.DidCloseTextDocumentParams) -> None:
        self._session.close(params.text_document.uri)
        self._publisher.look_at_disk(survey=True)
