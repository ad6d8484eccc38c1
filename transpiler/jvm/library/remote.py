"""A Maven repository that can be written to: a server, or a folder."""

from __future__ import annotations

import os
from base64 import b64encode
from collections.abc import Mapping
from http.client import HTTPException
from pathlib import Path
from urllib.error import HTTPError
from urllib.parse import quote, unquote, urlsplit
from urllib.request import Request, urlopen

from transpiler.maven.requirement import MavenError

_TIMEOUT_SECONDS = 120
_LOOPBACK = ("localhost", "127.0.0.1", "::1")


class Folder:
    def __init__(self, url: str) -> None:
        self._root = Path(unquote(urlsplit(url).path))

    def get(self, path: str) -> bytes | None:
        file = self._root / path
        return file.read_bytes() if file.is_file() else None

    def put(self, path: str, data: bytes) -> None:
        file = self._root / path
        partial = file.with_name(f".{file.name}.{os.getpid()}")
        try:
            file.parent.mkdir(parents=True, exist_ok=True)
            partial.write_bytes(data)
            partial.replace(file)
        except OSError as error:
            raise MavenError(
                f"cannot write {file}: {error.strerror}. Check the repository's URL."
            ) from None


class Server:
    """Its login is in the variables whose names start with `prefix`."""

    def __init__(self, url: str, prefix: str, environment: Mapping[str, str]) -> None:
        self._url = url.rstrip("/")
        self._advice = f"Set {prefix}USERNAME and {prefix}PASSWORD, or {prefix}TOKEN."
        self._login = ""
        if token := environment.get(f"{prefix}TOKEN", "").strip():
            self._login = f"Bearer {token}"
        elif user := environment.get(f"{prefix}USERNAME"):
            pair = f"{user}:{environment.get(f'{prefix}PASSWORD', '')}"
            self._login = f"Basic {b64encode(os.fsencode(pair)).decode()}"
        # http.client would refuse it with the value in its message.
        if not (self._login.isascii() and self._login.isprintable()):
            raise MavenError(f"{prefix}TOKEN has a character that HTTP cannot carry. Set it again.")
        parts = urlsplit(url)
        if self._login and parts.scheme == "http" and parts.hostname not in _LOOPBACK:
            raise MavenError(f"a login to {url} would cross the network in the clear. Use https.")

    def get(self, path: str) -> bytes | None:
        return self._exchange("GET", path, None)

    def put(self, path: str, data: bytes) -> None:
        self._exchange("PUT", path, data)

    def _exchange(self, method: str, path: str, data: bytes | None) -> bytes | None:
        url = f"{self._url}/{quote(path)}"
        headers = {"Content-Type": "application/octet-stream", "User-Agent": "mochic"}
        request = Request(url, data, headers, method=method)
        if self._login:
            # A download may be redirected to another host.
            request.add_unredirected_header("Authorization", self._login)
        try:
            with urlopen(request, timeout=_TIMEOUT_SECONDS) as response:
                body: bytes = response.read()
                return body
        except HTTPError as error:
            if method == "GET" and error.code == 404:
                return None
            advice = self._advice if error.code in (401, 403) else "Check the repository's URL."
            raise MavenError(f"{method} {url} gave {error.code} {error.reason}. {advice}") from None
        except (OSError, HTTPException) as error:
            reason = getattr(error, "reason", error)
            raise MavenError(f"cannot reach {url}: {reason}. Publishing again is safe.") from None
