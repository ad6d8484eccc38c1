"""A service of three libraries that pass `Result` along, served through Netty, from the wheel."""

import subprocess
from http.client import HTTPConnection
from xml.etree import ElementTree

from tests.e2e.stock import StockRepo, documented, output

NETTY = """
jvm_artifact(
    name="netty",
    group="io.netty",
    artifact="netty-codec-http",
    version="4.1.115.Final",
    packages=["io.netty.**"],
)
"""
PROGRAMS = """
mochi_jvm_binary(name="server", main="main.mochi")
mochi_jvm_binary(name="image", main="main.mochi", format="jlink")
"""


def answers(command, *queries):
    pipe = subprocess.PIPE
    with subprocess.Popen(command, stdin=pipe, stdout=pipe, encoding="utf-8") as server:
        port, replies = int(server.stdout.readline()), []
        for query in queries:
            connection = HTTPConnection("127.0.0.1", port, timeout=120)
            connection.request("GET", f"/?{query}")
            reply = connection.getresponse()
            replies.append((reply.status, reply.read().decode()))
        server.communicate("\n", timeout=120)
    assert server.returncode == 0
    return replies


def test_it_is_packaged_tested_with_coverage_and_run(wheel, tmp_path):
    with StockRepo.from_wheel(tmp_path / "repo", wheel, documented("mixed.md", "java")) as repo:
        repo.copy("store")
        repo.write({"3rdparty/BUILD": NETTY, "store/server/BUILD": PROGRAMS})
        repo.pants("tailor", "store::")
        report = 'deploy_jar(name="app", main="store.report.Report", dependencies=[":report"])'
        repo.write({"store/report/BUILD": repo.read("store/report/BUILD") + report})
        repo.pants("generate-lockfiles")
        repo.pants("package", "::")
        repo.pants("test", "--use-coverage", "::")

    dist = repo.root / "dist"
    files = ElementTree.parse(dist / "coverage/mochi/coverage.xml").iter("class")
    covered = {each.get("filename"): float(each.get("line-rate")) for each in files}
    assert covered["store/stock/stock.mochi"] == covered["store/orders/orders.mochi"] == 1
    assert 0 < covered["store/pricing/pricing.mochi"] < 1

    assert output("java", "-jar", dist / "store.report/app.jar") == "true\n"
    jar, image = dist / "store.server/server.jar", dist / "store.server/image/bin/image"
    for command in (["java", "-jar", jar], [image]):
        assert answers(command, "item=caf%C3%A9&count=2", "item=cake&count=1") == [
            (200, "café 840"),
            (404, "we have no cake"),
        ]
