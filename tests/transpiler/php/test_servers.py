"""The bundles. PHP's own server is real. FrankenPHP and RoadRunner are stand-ins for the few
functions that their manuals give a worker, so that one process serves many requests."""

import http.client
import json
import re
import subprocess

import pytest

from tests.transpiler.php.harness import STRICT, run

SERVICE = """\
    import "std/http"

    var visits = 0
    let seen: map<string, int> = {}
    agent Counter {
      var count: int = 0
      intent next(): int {
        count = count + 1
        return count
      }
    }
    let counter = spawn Counter()

    fun depth(n: int): int { return depth(n + 1) * 3 % 7 + 1 }

    http.serve(http.listen(8080), fun(asked: http.Request): http.Response {
      visits = visits + 1
      seen[asked.path] = 1
      print("logged")
      match asked.path {
        "/panic" => panic("a secret")
        "/exit" => exit(0)
        "/deep" => print(depth(0))
        _ => {}
      }
      let said = [asked.method, asked.query["q"], asked.headers["x-tea"], asked.body]
      return http.json(201, [visits, len(seen), counter.next(), said])
    })
"""
PATHS = ["/a?q=1", "/panic", "/b?q=1", "/exit", "/deep", "/c?q=1"]
FRANKENPHP = """<?php
    function frankenphp_handle_request(callable $handler): bool {
        if (($_SERVER['REQUEST_URI'] = next($GLOBALS['argv'])) === false) return false;
        ob_start();
        $handler();
        fwrite(STDOUT, json_encode([http_response_code(), ob_get_clean()]) . "\\n");
        return true;
    }
    function getallheaders(): array { return ['X-Tea' => 'green']; }
    $_SERVER += ['FRANKENPHP_WORKER' => '1', 'REQUEST_METHOD' => 'GET'];
    require __DIR__ . '/../public/index.php';
"""
ROADRUNNER = """<?php
    namespace Spiral\\RoadRunner {
        class Worker { static function create() { return new self(); } }
    }
    namespace Spiral\\RoadRunner\\Http {
        class HttpWorker {
            function __construct(\\Spiral\\RoadRunner\\Worker $worker) {}
            function waitRequest(): ?object {
                $path = next($GLOBALS['argv']);
                return $path === false ? null : (object) [
                    'method' => 'GET', 'uri' => "http://localhost:8080$path", 'body' => '',
                    'remoteAddr' => '127.0.0.1', 'headers' => ['X-Tea' => ['green']],
                ];
            }
            function respond(int $status, string $body, array $headers): void {
                echo json_encode([$status, $body]), "\\n";
            }
        }
    }
"""


def bundle(mochic, server):
    mochic.write({"main.mochi": SERVICE})
    mochic("build", "--target", f"php-{server}", "main.mochi", "-o", "out")
    return mochic.directory / "out"


def test_the_handler_answers_under_phps_own_server(mochic):
    public = bundle(mochic, "frankenphp") / "public"
    command = ["php", *STRICT, "-denable_post_data_reading=0", "-S", "127.0.0.1:0", "index.php"]
    with subprocess.Popen(command, cwd=public, stderr=subprocess.PIPE, encoding="utf-8") as server:

        def ask(*request):
            connection = http.client.HTTPConnection("127.0.0.1", port, timeout=60)
            connection.request(*request)
            reply = connection.getresponse()
            return reply.status, reply.getheader("content-type"), reply.read().decode()

        try:
            port = int(re.search(r"127\.0\.0\.1:(\d+)", server.stderr.readline())[1])
            form = {"X-Tea": "green", "Content-Type": "multipart/form-data; boundary=b"}
            status, kind, body = ask("POST", "/a.php?q=z%C3%B6", "thé".encode(), form)
            assert (status, kind) == (201, "application/json")
            assert json.loads(body) == [1, 1, 1, ["POST", "zö", "green", "thé"]]
            assert ask("GET", "/panic")[::2] == (500, "internal server error\n")
            assert ask("PUT", "/", b"\xff")[0] == 400
            assert ask("PUT", "/", b"x" * (2**20 + 1))[0] == 413
        finally:
            server.terminate()
        log = server.stderr.read()
    assert "logged\n" in log
    assert "main.mochi:21: a secret" in log


@pytest.mark.parametrize(
    ("server", "stand_in", "script"),
    [("frankenphp", FRANKENPHP, "vendor/autoload.php"), ("roadrunner", ROADRUNNER, "worker.php")],
    ids=["frankenphp", "roadrunner"],
)
def test_a_worker_keeps_nothing_of_a_request(mochic, server, stand_in, script):
    directory = bundle(mochic, server)
    mochic.write({"out/vendor/autoload.php": stand_in})
    done = run("php", *STRICT, "-dmemory_limit=1G", directory / script, *PATHS)
    replies = [json.loads(line) for line in done.stdout.splitlines()]
    assert [status for status, _ in replies] == [201, 500, 201, 500, 500, 201]
    answers = [json.loads(body) for status, body in replies if status == 201]
    assert answers == [[1, 1, 1, ["GET", "1", "green", ""]]] * 3
    assert "exit(0) was called under a web server" in done.stderr
    assert "main.mochi:14: stack overflow" in done.stderr
    assert not re.search("Warning|Notice|Deprecated", done.stderr)


def test_a_program_that_serves_nothing_is_refused(mochic):
    mochic.write({"main.mochi": "print(1)"})
    done = mochic("build", "--target", "php-roadrunner", "main.mochi", "-o", "out", status=1)
    assert "call `http.serve`" in done.stderr
