"""Pushes diagnostics: the edited file's at once, and the others' between the editor's messages."""

from __future__ import annotations

import asyncio
import time
from collections.abc import Callable

from lsprotocol import types as lsp

from transpiler.diagnostics import Diagnostic
from transpiler.driver.errors import internal_error
from transpiler.lsp.positions import Lines
from transpiler.lsp.session import Session

_MOST_PER_FILE = 500
_TURN_SECONDS = 0.005
# A file that takes longer than this to check is checked when the typing pauses.
_SLOW_SECONDS = 0.05
_LONGEST_PAUSE = 0.3
_POLL_SECONDS = 1.0


def as_protocol(lines: Lines, found: Diagnostic) -> lsp.Diagnostic:
    is_error = found.severity == "error"
    is_idle = not is_error and found.message.endswith(("never used", "never run"))
    return lsp.Diagnostic(
        lines.range(found.start, found.end),
        f"{found.message}\nhint: {found.hint}" if found.hint else found.message,
        severity=lsp.DiagnosticSeverity.Error if is_error else lsp.DiagnosticSeverity.Warning,
        source="mochi",
        tags=[lsp.DiagnosticTag.Unnecessary] if is_idle else None,
    )


class Publisher:
    def __init__(
        self,
        session: Session,
        send: Callable[[lsp.PublishDiagnosticsParams], None],
        warn: Callable[[str], None],
    ) -> None:
        self._session = session
        self._workspace = session.workspace
        self._send = send
        self._warn = warn
        self._published: dict[str, list[lsp.Diagnostic]] = {}
        self._warnings: set[str] = set()
        # Documents whose editor awaits an answer to their version, even if nothing has changed.
        self._edited: dict[str, None] = {}
        self._seconds_to_check = 0.0
        self._needs_survey = False
        self._turn: asyncio.TimerHandle | None = None

    def edited(self, path: str) -> None:
        self._edited[path] = None
        is_slow = self._seconds_to_check > _SLOW_SECONDS
        self.schedule(min(self._seconds_to_check, _LONGEST_PAUSE) if is_slow else 0)

    def look_at_disk(self, survey: bool = False, retry: bool = False) -> None:
        self._needs_survey |= self._workspace.refresh(retry) or survey
        self.wake()

    def poll(self) -> None:
        """For an editor that does not report changes on the disk. It takes 2% of a core at most."""
        started = time.process_time()
        self.look_at_disk()
        pause = max(_POLL_SECONDS, 50 * (time.process_time() - started))
        asyncio.get_running_loop().call_later(pause, self.poll)

    def wake(self) -> None:
        if self._turn is None and (self._workspace.affected or self._edited or self._needs_survey):
            # Not at once: a message takes the loop several turns to read.
            self.schedule(0.001)

    def schedule(self, delay: float) -> None:
        if self._turn:
            self._turn.cancel()
        self._turn = asyncio.get_running_loop().call_later(delay, self._take_turn)

    def _take_turn(self) -> None:
        self._turn, started = None, time.monotonic()
        affected = self._workspace.affected
        if self._edited:
            self._publish(self._edited.popitem()[0], always=True)
            self._seconds_to_check = time.monotonic() - started
        elif shown := [path for path in self._session.documents if path in affected]:
            self._publish(shown[0])
        elif self._needs_survey:
            self._needs_survey = False
            self._session.survey()
        else:
            while affected and time.monotonic() - started < _TURN_SECONDS:
                self._publish(next(reversed(affected)))
        for problem in set(self._workspace.graph.roots.problems) - self._warnings:
            self._warnings.add(problem)
            self._warn(problem)
        self.wake()

    def _publish(self, path: str, always: bool = False) -> None:
        session = self._session
        self._workspace.affected.pop(path, None)
        document = session.documents.get(path)
        found = self._diagnostics(path) if document or path in session.sources else []
        if always or found != self._published.get(path, []):
            self._published[path] = found
            version = document.version if document else None
            self._send(lsp.PublishDiagnosticsParams(session.uri_of(path), found, version))

    def _diagnostics(self, path: str) -> list[lsp.Diagnostic]:
        workspace = self._workspace
        file = workspace.files[path]
        try:
            found = workspace.errors(path) + workspace.warnings(path)
        except Exception as error:  # noqa: BLE001 (the other files are still of use)
            found = [Diagnostic(file.source, 0, 0, *internal_error(error))]
        return [as_protocol(self._session.lines(file), each) for each in found[:_MOST_PER_FILE]]
