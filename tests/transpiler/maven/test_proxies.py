"""Locking through a proxy on loopback, which leads only to the test's own repository."""

import base64
import select
import socket
import subprocess
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from socketserver import BaseRequestHandler
from urllib.parse import urlsplit

import pytest

from tests.transpiler.maven.wishes import failure, versions, wanting
from tests.transpiler.std.test_fetch import make_certificate
from transpiler.maven.proxy import proxy_settings


def pass_on(one, other):
    while ready := select.select([one, other], [], [], 60)[0]:
        if not (data := ready[0].recv(1 << 16)):
            break
        (other if ready[0] is one else one).sendall(data)


class Socks(BaseRequestHandler):
    def handle(self):
        self.request.recv(1024)
        self.request.sendall(b"\5\0")  # Version 5, with no login.
        self.server.requests.append(self.request.recv(1024))
        self.request.sendall(b"\5\0\0\1" + bytes(6))
        with socket.create_connection(self.server.repository) as onward:
            pass_on(self.request, onward)


class Relay(BaseHTTPRequestHandler):
    def relay(self):
        server = self.server
        login = server.login and f"Basic {base64.b64encode(server.login.encode()).decode()}"
        if login and self.headers["Proxy-Authorization"] != login:
            self.send_response(407)
            self.send_header("Proxy-Authenticate", 'Basic realm="fixture"')
            self.send_header("Content-Length", "0")
            return self.end_headers()
        server.requests.append(self.path)
        with socket.create_connection(server.repository) as onward:
            if self.command == "CONNECT":
                self.send_response(200)
                self.end_headers()
            else:
                onward.sendall(
                    f"{self.command} {urlsplit(self.path).path} HTTP/1.0\r\n\r\n".encode()
                )
            pass_on(self.connection, onward)
        return None

    do_CONNECT = do_GET = do_HEAD = relay  # noqa: N815

    def log_message(self, *_):
        pass


@contextmanager
def proxy_to(repository, login=None, handler=Relay):
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        server.repository, server.login, server.requests = repository.server_address, login, []
        server.place = f"127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        try:
            yield server
        finally:
            server.shutdown()


def test_http_goes_through_its_proxy_unless_no_proxy_names_the_host(repo, lock, download):
    repo.publish("t:lib:1")
    with repo.served() as server, proxy_to(server) as proxy:
        locked, _ = lock(wanting("t:lib:1"), [server.url], http_proxy=proxy.place)
        assert [urlsplit(each).path for each in proxy.requests].count("/t/lib/1/lib-1.jar") == 1
        assert len(proxy.requests) == len(server.requests)
        proxy.requests.clear()
        download(locked, [server.url], ALL_PROXY=proxy.place, NO_PROXY="example.com, 127.0.0.0/8")
        assert not proxy.requests
        with proxy_to(server, handler=Socks) as socks:
            download(locked, [server.url], all_proxy=f"socks5://{socks.place}")
        assert socks.requests


def test_https_is_tunnelled_with_a_login_that_no_command_line_shows(repo, lock, tmp_path):
    repo.publish("t:lib:1")
    certificate = make_certificate(tmp_path, "repository")
    store = ["-keystore", tmp_path / "trust.jks", "-storetype", "JKS", "-storepass", "password"]
    keytool = ["keytool", "-importcert", "-noprompt", "-file", certificate[0], *store]
    subprocess.run(keytool, check=True, capture_output=True)
    with repo.served(certificate=certificate) as server, proxy_to(server, "ada:s3@<ret") as proxy:
        variables = {
            "HTTPS_PROXY": f"http://ada:s3%40%3Cret@{proxy.place}",
            "_JAVA_OPTIONS": f"-Djavax.net.ssl.trustStore={store[1]}",
        }
        assert versions(lock(wanting("t:lib:1"), [server.url], **variables).lock) == {"t:lib": "1"}
    assert set(proxy.requests) == {urlsplit(server.url).netloc}
    assert "s3" not in " ".join(proxy_settings(variables, [server.url], tmp_path).arguments)


def test_no_proxy_covers_a_domain_and_its_hosts(tmp_path):
    variables = {"https_proxy": "127.0.0.1", "no_proxy": ".a.example,b.example:8081"}
    arguments = proxy_settings(variables, ["central"], tmp_path).arguments
    assert "-J-Dhttp.nonProxyHosts=a.example|*.a.example|b.example|*.b.example" in arguments


@pytest.mark.parametrize(
    "value", ["http://ada:secret@127.0.0.1:port", "ftp://ada:secret@127.0.0.1"]
)
def test_a_malformed_proxy_is_named_but_not_quoted(repo, lock, value):
    with repo.served() as server:
        message = failure(lock, wanting("t:lib:1"), [server.url], HTTP_PROXY=value)
    assert "HTTP_PROXY does not name a proxy" in message and "secret" not in message
