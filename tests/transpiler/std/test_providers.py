"""`generate` against loopback servers that speak the providers' chat APIs."""

import json
import subprocess
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from tests.batch import BACK_ENDS
from transpiler import back_ends as compiler
from transpiler.driver.project.loading import load_project
from transpiler.driver.request import BuildRequest

KEY = "key-made-up-for-this-test"

PROGRAM = """
let which = args()[0]
if which == "openai" {
  print(generate openai { model: "m", system: "Be brief", prompt: "Café?", max_tokens: 9 })
} else if which == "anthropic" {
  print(generate anthropic { model: "m", system: "Be brief", prompt: "Café?", temperature: 0.5 })
} else if which == "ollama" {
  print(generate ollama { model: "m", system: "Be brief", prompt: "Café?", max_tokens: 9 })
} else if which == "no model" {
  print(generate openai { prompt: "Café?" })
} else {
  print(generate oracle { prompt: "Café?" })
}
"""
SYSTEM = {"role": "system", "content": "Be brief"}
CUT = "cut at the limit of tokens; raise `max_tokens`"
USER = {"role": "user", "content": "Café?"}


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.server.requests.append((self.path, self.headers, body))
        status, headers, reply = self.server.first.pop() if self.server.first else self.server.reply
        content = json.dumps(reply, ensure_ascii=False).encode()
        self.send_response(status)
        for name, value in {"Content-Length": len(content), **headers}.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(content)

    def log_message(self, *_):
        pass


@pytest.fixture
def serve():
    servers = []

    def start(reply, status=200, headers=()):
        server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        server.requests, server.reply = [], (status, dict(headers), reply)
        server.first = []
        server.host = f"127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        servers.append(server)
        return server

    yield start
    for server in servers:
        server.shutdown()
        server.server_close()


@pytest.fixture(scope="module", params=BACK_ENDS)
def ask(request, tmp_path_factory):
    directory = tmp_path_factory.mktemp("program")
    (directory / "main.mochi").write_text(PROGRAM, encoding="utf-8")
    command = compiler.BACK_ENDS[request.param].command(
        BuildRequest(load_project(str(directory / "main.mochi")))
    )

    def run(server, which, status=0, **overrides):
        env = {
            "OPENAI_BASE_URL": f"http://{server.host}/v1/",
            "ANTHROPIC_BASE_URL": f"http://{server.host}",
            "OLLAMA_HOST": server.host,
            "OPENAI_API_KEY": KEY,
            "ANTHROPIC_API_KEY": KEY,
        }
        variables = {name: value for name, value in (env | overrides).items() if value is not None}
        done = subprocess.run(
            [*command, which], env=variables, capture_output=True, encoding="utf-8", check=False
        )
        assert done.returncode == status, done.stderr
        assert KEY not in done.stdout + done.stderr
        return done

    return run


def test_openai(serve, ask):
    server = serve({"choices": [{"message": {"role": "assistant", "content": "Oui ☕"}}]})
    assert ask(server, "openai").stdout == "Oui ☕\n"
    [(path, headers, body)] = server.requests
    assert (path, headers["Authorization"]) == ("/v1/chat/completions", f"Bearer {KEY}")
    assert body == {"model": "m", "messages": [SYSTEM, USER], "max_completion_tokens": 9}


def test_anthropic(serve, ask):
    blocks = [{"type": "thinking", "thinking": "Hm"}, *({"type": "text", "text": t} for t in "ab")]
    server = serve({"content": blocks})
    assert ask(server, "anthropic").stdout == "ab\n"
    [(path, headers, body)] = server.requests
    assert (path, headers["x-api-key"]) == ("/v1/messages", KEY)
    assert headers["anthropic-version"] == "2023-06-01"
    assert body == {
        "model": "m",
        "system": "Be brief",
        "messages": [USER],
        "temperature": 0.5,
        "max_tokens": 4096,
    }


def test_ollama(serve, ask):
    server = serve({"message": {"role": "assistant", "content": "Yes"}, "done": True})
    assert ask(server, "ollama").stdout == "Yes\n"
    [(path, headers, body)] = server.requests
    assert (path, headers["Authorization"]) == ("/api/chat", None)
    assert body == {
        "model": "m",
        "messages": [SYSTEM, USER],
        "stream": False,
        "options": {"num_predict": 9},
    }


@pytest.mark.parametrize(
    ("which", "status", "reply", "message"),
    [
        ("openai", 401, {"error": {"message": f"Bad key {KEY}"}}, "status 401: Bad key [key]"),
        ("ollama", 404, {"error": "model not found"}, "status 404: model not found"),
        ("anthropic", 200, ["no", "reply"], "the response holds no text"),
        (
            "openai",
            200,
            {"choices": [{"finish_reason": "length", "message": {"content": ""}}]},
            CUT,
        ),
        ("anthropic", 200, {"stop_reason": "max_tokens", "content": [{"text": "Par"}]}, CUT),
        ("ollama", 200, {"done_reason": "length", "message": {"content": "Par"}}, CUT),
        ("no model", 200, {}, "add `model:"),
        ("unknown", 200, {}, "use openai, anthropic or ollama"),
    ],
)
def test_a_failure_is_code_99_with_its_cause(serve, ask, which, status, reply, message):
    error = ask(serve(reply, status), which, status=1).stderr
    assert message in error and "(code 99)" in error


@pytest.mark.parametrize(
    ("key", "message"),
    [(None, "set OPENAI_API_KEY"), (f"{KEY}\nmore", "cannot send the header authorization")],
)
def test_nothing_is_sent_without_a_usable_key(serve, ask, key, message):
    server = serve({})
    assert message in ask(server, "openai", status=1, OPENAI_API_KEY=key).stderr
    assert server.requests == []


def test_a_redirect_to_another_server_does_not_take_the_key(serve, ask):
    other = serve({"content": [{"type": "text", "text": "moved"}]})
    first = serve({}, 307, {"Location": f"http://{other.host}/elsewhere"})
    assert ask(first, "anthropic").stdout == "moved\n"
    [(_, headers, body)] = other.requests
    assert headers["x-api-key"] is None and body["messages"] == [USER]


def test_a_busy_provider_is_asked_again_but_not_for_ever(serve, ask):
    server = serve({"content": [{"type": "text", "text": "at last"}]})
    server.first = [(status, {"Retry-After": "0"}, {}) for status in (429, 529)]
    assert (ask(server, "anthropic").stdout, len(server.requests)) == ("at last\n", 3)
    for wait, requests in (("0", 5), ("3600", 1)):
        busy = serve({}, 429, {"Retry-After": wait})
        assert "HTTP status 429" in ask(busy, "openai", status=1).stderr
        assert len(busy.requests) == requests
