"""`fetch` on both back ends, against servers on the loopback interface."""

import gzip
import json
import ssl
import subprocess
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import unquote

PROGRAM = """\
let plain = args()[0]
let secure = args()[1]
let stranger = args()[2]

fun attempt(title: string, url: string, options: map<string, any>) {
  try {
    let body: string = fetch url with options
    print(title, body)
  } catch code {
    print(title, code)
  }
}

let key = {"X-Key": "secret"}
attempt("get", plain + "/a b/é", {"query": {"q": "x&y z", "n": [1, 2]}, "headers": key})
attempt("post", plain + "/", {"body": {"a": [1.5]}})
attempt("put", plain + "/", {"method": "put", "body": "né"})
attempt("see other", plain + "/303?./moved", {"body": "x", "headers": key})
attempt("temporary", plain + "/307?" + secure + "/moved", {"body": "x", "headers": key})
attempt("downgrade", secure + "/302?" + plain, {})
attempt("circle", plain + "/circle", {})
attempt("slow", plain + "/slow", {"timeout": 0.2})
attempt("untrusted", stranger, {})
attempt("option", plain, {"verb": "GET"})
attempt("no scheme", "nowhere", {})
writeFile("a b.txt", "local")
attempt("file from data", "file:a%20b.txt", {})
let written = "file:" + "a%20b.txt"
print(httpGet(written), httpGet("file:" + "a b.txt"))
attempt("query only", plain + "/a/pages", {})
attempt("dots", plain + "/302?" + "/a/b/../c/./d%3Fx=1%23top", {})
attempt("latin", plain + "/latin", {})
attempt("zipped", plain + "/zipped", {})
attempt("login", "http://an%40:pw@" + plain[len("http://"):], {})
let decoded: map<string, any> = fetch secure + "/json"
print(decoded["path"])
print(httpGet(plain + "/404?key=secret"))
"""
EXPECTED = """\
get {"method": "GET", "path": "/a%20b/%C3%A9?n=1&n=2&q=x%26y%20z", "X-Key": "secret"}
post {"method": "POST", "path": "/", "Content-Type": "application/json", "body": "{\\"a\\":[1.5]}"}
put {"method": "PUT", "path": "/", "Content-Type": "text/plain; charset=utf-8", "body": "né"}
see other {"method": "GET", "path": "/moved", "X-Key": "secret"}
temporary {"method": "POST", "path": "/moved", "Content-Type": "text/plain; charset=utf-8", \
"body": "x"}
downgrade 98
circle 98
slow 98
untrusted 98
option 98
no scheme 98
file from data 98
local local
query only {"method": "GET", "path": "/a/pages?p=2"}
dots {"method": "GET", "path": "/a/c/d?x=1"}
latin café
zipped unzipped
login {"method": "GET", "path": "/", "Authorization": "Basic YW5AOnB3"}
/json
"""


class Echo(BaseHTTPRequestHandler):
    """Describes the request. `/STATUS?LOCATION` answers with that status."""

    def respond(self):
        body = self.rfile.read(int(self.headers.get("Content-Length", 0))).decode()
        name, _, location = self.path[1:].partition("?")
        if self.path == "/slow":
            self.server.closing.wait()
            return
        if self.path == "/circle":
            name, location = "302", "circle"
        if self.path == "/a/pages":
            name, location = "302", "?p=2"
        seen = {"method": self.command, "path": self.path}
        seen |= {key: self.headers[key] for key in ("X-Key", "Content-Type", "Authorization")}
        seen["body"] = body
        reply = json.dumps({k: v for k, v in seen.items() if v}, ensure_ascii=False).encode()
        self.send_response(int(name) if name.isdigit() else 200)
        if self.path == "/latin":
            reply = "café".encode("latin-1")
            self.send_header("Content-Type", 'text/plain; charset="ISO-8859-1"')
        if self.path == "/zipped":
            reply = gzip.compress(b"unzipped")
            self.send_header("Content-Encoding", "gzip")
        self.send_header("Location", unquote(location))
        self.send_header("Content-Length", str(len(reply)))
        self.end_headers()
        self.wfile.write(reply)

    do_GET = do_POST = do_PUT = respond  # noqa: N815

    def log_message(self, *_):
        pass


def make_certificate(directory, name):
    certificate, key = directory / f"{name}.pem", directory / f"{name}.key"
    command = ["openssl", "req", "-x509", "-newkey", "rsa:2048", "-noenc", "-subj", f"/CN={name}"]
    command += ["-addext", "subjectAltName=IP:127.0.0.1", "-addext", "basicConstraints=CA:FALSE"]
    subprocess.run([*command, "-out", certificate, "-keyout", key], check=True, capture_output=True)
    return certificate, key


@contextmanager
def serving(certificate=None):
    with ThreadingHTTPServer(("127.0.0.1", 0), Echo) as server:
        server.closing = threading.Event()
        if certificate:
            context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
            context.load_cert_chain(*certificate)
            server.socket = context.wrap_socket(server.socket, server_side=True)
        threading.Thread(target=server.serve_forever).start()
        try:
            yield f"{'https' if certificate else 'http'}://127.0.0.1:{server.server_port}"
        finally:
            server.closing.set()
            server.shutdown()


def test_fetch(snippets, back_end, tmp_path):
    trusted, unknown = (make_certificate(tmp_path, name) for name in ("trusted", "unknown"))
    store = ["-keystore", tmp_path / "trust.p12", "-storepass", "password"]
    keytool = ["keytool", "-importcert", "-noprompt", "-file", trusted[0], *store]
    subprocess.run(keytool, check=True, capture_output=True)
    trust = f"-Djavax.net.ssl.trustStore={store[1]} -Djavax.net.ssl.trustStorePassword=password"
    variables = ("SSL_CERT_FILE", str(trusted[0])), ("JAVA_TOOL_OPTIONS", trust)
    with serving() as plain, serving(trusted) as secure, serving(unknown) as stranger:
        arguments = plain, secure, stranger
        outcome = snippets.outcome(PROGRAM, back_end, arguments=arguments, environment=variables)
    assert outcome.stdout == EXPECTED, str(outcome)
    assert f"main.mochi:37: panic: fetch {plain}/404: HTTP status 404 (code 98)" in outcome.stderr


def test_a_host_may_have_an_underscore(snippets, tmp_path):
    """Only the JVM can be told of a host's name without changing the machine's settings."""
    (tmp_path / "hosts").write_text("127.0.0.1 order_service\n")
    variables = (("JAVA_TOOL_OPTIONS", f"-Djdk.net.hosts.file={tmp_path}/hosts"),)
    program = 'print(httpGet(args()[0] + "/a", {"body": "b"}))'
    with serving() as plain:
        url = plain.replace("127.0.0.1", "order_service")
        printed = snippets.output(program, ["jvm"], arguments=(url,), environment=variables)
    assert json.loads(printed)["body"] == "b"
