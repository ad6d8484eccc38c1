"""Python's own client, and what `server.mochi` must answer it."""

import json
import re
import socket
import time
from contextlib import closing
from http.client import HTTPConnection

TEXT = "é😀" * 100


def echo(method, path, query=None, tea=None, body=""):
    return 200, [method, path, query or {}, tea, body, "127.0.0.1"]


EXPECTED = {
    "query": echo("GET", "/a b/é", {"x": "1 2", "y": "a=&", "z": ""}),
    "post": echo("POST", "/", body=TEXT),
    "chunked": echo("PUT", "/", body="abcd"),
    "get with a body": echo("GET", "/", body="GET /stop HTTP/1.1\r\n\r\n"),
    "at the limit": echo("POST", "/", body="a" * 1000),
    "head": (200, ""),
    "repeated header": echo("GET", "/", tea="green, black"),
    "panic": (500, "internal server error\n"),
    "header": (204, "", "hello"),
    "split header": (500, "internal server error\n", None),
    "parent": (400, "the path or the query is not valid\n"),
    "bad escape": (400, "the path or the query is not valid\n"),
    "not UTF-8": (400, "the body is not UTF-8\n"),
    "one connection": True,
    "over the limit": (413, "the body is too large\n"),
    "far over the limit": (413, "the body is too large\n"),
    "chunks over the limit": (413, "the body is too large\n"),
    "nonsense": b"HTTP/1.1 400",
    "continue": b"HTTP/1.1 100",
    "huge head": b"",
    "waiting": (200, "woken"),
    "stop": echo("GET", "/stop"),
}

_POST = b"POST / HTTP/1.1\r\n"
_CHUNKED = _POST + b"Transfer-Encoding: Chunked\r\n\r\n"
_LAST = b"GET / HTTP/1.1\r\nConnection: Close\r\n\r\n"
# By RFC 9112, the statuses of all that is answered before the connection ends. They are for the
# back ends whose HTTP is `runtime/std/http_wire.mochi`, and `_LAST` is sent after each.
FRAMINGS = {
    b"\r\nGET / HTTP/1.1\r\nx-tea:\t\xa0 \r\n\r\n": [200, 200],
    b"GET / HTTP/1.0\r\n\r\n": [200],
    _POST + b"Content-Length: 2\r\nExpect: 100-Continue\r\n\r\nab": [100, 200, 200],
    _CHUNKED + b"A;x=1\r\n0123456789\r\n0\r\nlate: 1\r\n\r\n": [200, 200],
    _CHUNKED + b"fffffffffffffff\r\n": [413],
    _CHUNKED + b"1\r\nab\r\n0\r\n\r\n": [400],
    _CHUNKED + b"+1\r\na\r\n0\r\n\r\n": [400],
    _POST + b"Content-Length: 0\r\nContent-Length: 0\r\n\r\n": [400],
    _POST + b"Content-Length: 0\r\nTransfer-Encoding: chunked\r\n\r\n": [400],
    _POST + b"Content-Length: +0\r\n\r\n": [400],
    _POST + b"Transfer-Encoding: gzip\r\n\r\n": [400],
    _POST + b"name : 1\r\n\r\n": [400],
    _POST + b"name: 1\r2\r\n\r\n": [400],
    _POST + b"name: 1\n\r\n": [400],
    b"GET  / HTTP/1.1\r\n\r\n": [400],
    b"GET / HTTP/2.0\r\n\r\n": [400],
    _POST + b"a: b\r\n" * 11_000 + b"\r\n": [],
}


def converse(port_file, is_over, framings):
    while not port_file.exists() and not is_over.is_set():
        time.sleep(0.05)
    port = int(port_file.read_text())
    with closing(HTTPConnection("127.0.0.1", port, timeout=60)) as kept:
        try:
            answers = _on_one_connection(kept) | _on_others(port)
            answers |= {sent: _statuses(port, sent + _LAST) for sent in framings}
        finally:
            stopped = _alone(port, "GET", "/stop")
    return answers | {"stop": stopped}


def _answer(connection, *headers):
    response = connection.getresponse()
    text = response.read().decode()
    is_json = text and response.getheader("content-type") == "application/json"
    return response.status, json.loads(text) if is_json else text, *map(response.getheader, headers)


def _on_one_connection(kept):
    def ask(method, target, body=None, *headers):
        kept.request(method, target, body)
        return _answer(kept, *headers)

    answers = {"query": ask("GET", "/a%20b/%C3%A9?x=1+2&y=a=%26&z&x=3")}
    first = kept.sock
    kept.putrequest("GET", "/")
    kept.putheader("X-Tea", "green")
    kept.putheader("x-TEA", "black")
    kept.endheaders()
    return answers | {
        "repeated header": _answer(kept),
        "post": ask("POST", "/", TEXT.encode()),
        "chunked": ask("PUT", "/", iter([b"ab", b"cd"])),
        "get with a body": ask("GET", "/", b"GET /stop HTTP/1.1\r\n\r\n"),
        "at the limit": ask("POST", "/", b"a" * 1000),
        "head": ask("HEAD", "/"),
        "panic": ask("GET", "/panic?key=hidden"),
        "header": ask("GET", "/header?text=hello", None, "x-said"),
        "split header": ask("GET", "/header?text=a%0D%0Ax-said:%20b", None, "x-said"),
        "parent": ask("GET", "/a/%2e%2e/b"),
        "bad escape": ask("GET", "/%ff"),
        "not UTF-8": ask("POST", "/", b"\xff"),
        "one connection": kept.sock is first,
    }


def _alone(port, method, target, body=None):
    with closing(HTTPConnection("127.0.0.1", port, timeout=60)) as connection:
        connection.request(method, target, body)
        return _answer(connection)


def _start_of_reply(port, sent):
    with socket.create_connection(("127.0.0.1", port), timeout=60) as raw:
        try:
            raw.sendall(sent)
            return raw.recv(12, socket.MSG_WAITALL)
        except ConnectionError:
            return b""


def _statuses(port, sent):
    with socket.create_connection(("127.0.0.1", port), timeout=60) as raw:
        raw.sendall(sent)
        with raw.makefile("rb") as replies:
            return [*map(int, re.findall(rb"HTTP/1\.1 (\d+)", replies.read()))]


def _on_others(port):
    with closing(HTTPConnection("127.0.0.1", port, timeout=60)) as waiting:
        waiting.request("GET", "/wait")
        expecting = b"POST / HTTP/1.1\r\nExpect: 100-continue\r\nContent-Length: 1\r\n\r\n"
        answers = {
            "over the limit": _alone(port, "POST", "/", b"a" * 1001),
            "far over the limit": _alone(port, "POST", "/", b"a" * 20_000_000),
            "chunks over the limit": _alone(port, "POST", "/", iter([b"a" * 600] * 2)),
            "nonsense": _start_of_reply(port, b"tea\r\n\r\n"),
            "continue": _start_of_reply(port, expecting),
            "huge head": _start_of_reply(port, b"GET / HTTP/1.1\r\na: %s\r\n\r\n" % (b"b" * 10**5)),
        }
        _alone(port, "GET", "/wake")
        return answers | {"waiting": _answer(waiting)}
