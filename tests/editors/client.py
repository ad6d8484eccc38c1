"""Talks to `mochic lsp` as an editor does, in plain JSON."""

import json
import os
import queue
import re
import subprocess
import sys
import threading
from itertools import count
from pathlib import Path

CHECKOUT = Path(__file__).parents[2]
MOCHIC = (sys.executable, "-P", "-m", "transpiler")
_PATIENCE_SECONDS = 180
_UNITS = {"utf-8": ("utf-8", 1), "utf-16": ("utf-16-le", 2), "utf-32": ("utf-32-le", 4)}
_LINE = re.compile(r"[^\r\n]*(?:\r\n|\r|\n)|[^\r\n]*")


class Failure(Exception):
    """The server's answer to a request was an error."""


class Client:
    """Files go by their paths in `root`. `^` marks a position, in a piece of a file's text."""

    def __init__(self, root, command=MOCHIC, encoding="utf-16", env=None, watches=True):
        self.root, self.encoding = Path(root), encoding
        self.texts, self.versions, self.published, self.shown = {}, {}, {}, []
        variables = {**os.environ, "PYTHONPATH": str(CHECKOUT), **(env or {})}
        pipe = subprocess.PIPE
        self.process = subprocess.Popen(
            [*command, "lsp"], cwd=root, env=variables, stdin=pipe, stdout=pipe
        )
        self._ids, self._inbox = count(), queue.Queue()
        threading.Thread(target=self._read, daemon=True).start()
        abilities = {
            "general": {"positionEncodings": [encoding]},
            "workspace": {"didChangeWatchedFiles": {"dynamicRegistration": watches}},
            "textDocument": {"rename": {"prepareSupport": True}},
        }
        self.about = self.request("initialize", rootUri=self.root.as_uri(), capabilities=abilities)
        self.notify("initialized")

    def __enter__(self):
        return self

    def __exit__(self, failure, *_):
        with self.process:
            if failure:
                self.process.kill()
                return
            self.request("shutdown")
            self.notify("exit")
            assert self.process.wait(_PATIENCE_SECONDS) == 0

    def _read(self):
        while header := self.process.stdout.readline():
            while self.process.stdout.readline().strip():
                pass
            self._inbox.put(json.loads(self.process.stdout.read(int(header.split(b":")[1]))))
        self._inbox.put(None)

    def send(self, body):
        self.process.stdin.write(b"Content-Length: %d\r\n\r\n%s" % (len(body), body))
        self.process.stdin.flush()

    def _send(self, params=None, **message):
        message |= {"params": params} if params is not None else {}
        self.send(json.dumps({"jsonrpc": "2.0", **message}).encode())

    def _receive(self):
        message = self._inbox.get(timeout=_PATIENCE_SECONDS)
        assert message, "the server has stopped"
        if message.get("method") == "textDocument/publishDiagnostics":
            self.published[message["params"]["uri"]] = message["params"]
        elif message.get("method") == "window/showMessage":
            self.shown.append(message["params"]["message"])
        elif "method" in message and "id" in message:
            self._send(id=message["id"], result=None)
        return message

    def notify(self, method, **params):
        self._send(None if method == "exit" else params, method=method)

    def request(self, method, **params):
        self._send(params or None, method=method, id=(number := next(self._ids)))
        while "method" in (message := self._receive()) or message.get("id") != number:
            pass
        if "error" in message:
            raise Failure(message["error"]["message"])
        return message["result"]

    def uri(self, name):
        return name if ":" in name else (self.root / name).as_uri()

    def name(self, uri):
        return uri.removeprefix(f"{self.root.as_uri()}/")

    def text(self, name):
        if name in self.texts:
            return self.texts[name]
        return (self.root / name.removeprefix("file://")).read_bytes().decode()

    def type(self, name, text=None):
        """Opens the file, or replaces its text. Nothing is saved."""
        self.texts[name] = text = self.text(name) if text is None else text
        is_new = name not in self.versions
        # No number comes twice, so a late answer is never taken for a new one.
        self.versions[name] = next(self._ids)
        document = {"uri": self.uri(name), "version": self.versions[name]}
        if is_new:
            document |= {"languageId": "mochi", "text": text}
            self.notify("textDocument/didOpen", textDocument=document)
        else:
            changes = [{"text": text}]
            self.notify("textDocument/didChange", textDocument=document, contentChanges=changes)

    def close(self, name):
        del self.texts[name], self.versions[name]
        self.published.pop(self.uri(name), None)
        self.notify("textDocument/didClose", textDocument={"uri": self.uri(name)})

    def diagnostics(self, name, until=None):
        """Those of its latest version, or else the first whose messages pass the test."""
        while True:
            last = self.published.get(self.uri(name))
            if last and until and until([each["message"] for each in last["diagnostics"]]):
                return last["diagnostics"]
            if last and not until and last.get("version") == self.versions[name]:
                return last["diagnostics"]
            self._receive()

    def position(self, name, marked):
        text, (codec, size) = self.text(name), _UNITS[self.encoding]
        offset = text.index(marked.replace("^", "")) + marked.index("^")
        *lines, last = re.split(r"\r\n|\r|\n", text[:offset])
        return {"line": len(lines), "character": len(last.encode(codec)) // size}

    def offset(self, name, position):
        lines, (codec, size) = _LINE.findall(self.text(name)), _UNITS[self.encoding]
        before = lines[position["line"]].encode(codec)[: position["character"] * size]
        return len("".join(lines[: position["line"]])) + len(before.decode(codec))

    def covered(self, name, range_):
        return self.text(name)[slice(*(self.offset(name, range_[e]) for e in ("start", "end")))]

    def ask(self, method, name, marked=None, **params):
        params |= {"position": self.position(name, marked)} if marked else {}
        document = {"uri": self.uri(name)}
        return self.request(f"textDocument/{method}", textDocument=document, **params)

    def ask_while_typing(self, method, name, marked_text, **params):
        self.type(name, marked_text.replace("^", ""))
        return self.ask(method, name, marked_text, **params)

    def edited(self, name, edits):
        text = self.text(name)
        spans = [[self.offset(name, e["range"][end]) for end in ("start", "end")] for e in edits]
        for (start, end), edit in sorted(zip(spans, edits, strict=True), key=lambda p: p[0])[::-1]:
            text = text[:start] + edit["newText"] + text[end:]
        return text

    def apply(self, workspace_edit):
        for uri, edits in workspace_edit["changes"].items():
            self.type(self.name(uri), self.edited(self.name(uri), edits))
        # The first may have been checked before the last had arrived.
        for uri in workspace_edit["changes"]:
            self.type(self.name(uri))
