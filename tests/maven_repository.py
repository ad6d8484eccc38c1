"""Small Maven repositories, as folders and on loopback."""

import base64
import hashlib
import io
import os
import ssl
import threading
import zipfile
from contextlib import contextmanager
from datetime import datetime
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer


def jar_bytes(entries):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w") as jar:
        for name, content in entries.items():
            jar.writestr(zipfile.ZipInfo(name), content)
    return data.getvalue()


def _coordinate_xml(coordinate):
    tags = ("groupId", "artifactId", "version")
    parts = zip(tags, coordinate.split(":"), strict=False)
    return "".join(f"<{tag}>{part}</{tag}>" for tag, part in parts)


def parent(coordinate):
    return f"<parent>{_coordinate_xml(coordinate)}</parent>"


def dependency(coordinate, exclude=(), **tags):
    exclusions = "".join(f"<exclusion>{_coordinate_xml(each)}</exclusion>" for each in exclude)
    extra = "".join(f"<{tag}>{value}</{tag}>" for tag, value in tags.items())
    return (
        f"<dependency>{_coordinate_xml(coordinate)}{extra}"
        f"<exclusions>{exclusions}</exclusions></dependency>"
    )


def _dependencies_xml(dependencies):
    items = (each if each.startswith("<") else dependency(each) for each in dependencies)
    return f"<dependencies>{''.join(items)}</dependencies>"


class Repository:
    def __init__(self, root):
        self.root = root
        self.url = root.as_uri()

    def path(self, coordinate, suffix=".jar"):
        group, artifact, version = coordinate.split(":")
        name = f"{artifact}-{version}{suffix}"
        return self.root.joinpath(*group.split("."), artifact, version, name)

    def sha256(self, coordinate, suffix=".jar"):
        return hashlib.sha256(self.path(coordinate, suffix).read_bytes()).hexdigest()

    def publish(
        self,
        coordinate,
        *needs,
        jar=True,
        packaging="jar",
        classifiers=(),
        managed=(),
        moved=None,
        xml="",
    ):
        """`jar` is its entries, or True for one resource that is named after the artifact.
        `xml` is more of the POM."""
        pom = self.path(coordinate, ".pom")
        pom.parent.mkdir(parents=True, exist_ok=True)
        relocation = f"<relocation>{_coordinate_xml(moved)}</relocation>" if moved else ""
        pom.write_text(
            f"<project><modelVersion>4.0.0</modelVersion>{_coordinate_xml(coordinate)}"
            f"<packaging>{packaging}</packaging>{_dependencies_xml(needs)}"
            f"<dependencyManagement>{_dependencies_xml(managed)}</dependencyManagement>"
            f"<distributionManagement>{relocation}</distributionManagement>{xml}</project>"
        )
        artifact = coordinate.split(":")[1]
        if jar:
            entries = {f"{artifact}.txt": coordinate} if jar is True else jar
            self.path(coordinate).write_bytes(jar_bytes(entries))
        for name in classifiers:
            content = jar_bytes({f"{artifact}-{name}.txt": coordinate})
            self.path(coordinate, f"-{name}.jar").write_bytes(content)
        module = pom.parent.parent
        versions = sorted(path.name for path in module.iterdir() if path.is_dir())
        listed = "".join(f"<version>{version}</version>" for version in versions)
        (module / "maven-metadata.xml").write_text(
            f"<metadata>{_coordinate_xml(coordinate.rpartition(':')[0])}"
            f"<versioning><versions>{listed}</versions></versioning></metadata>"
        )

    def deploy_snapshot(self, coordinate, build, *needs):
        """As `mvn deploy` does. `build` is like `20260102.030405-6`."""
        self.publish(coordinate, *needs, jar={"build.txt": build})
        for suffix in (".pom", ".jar"):
            path = self.path(coordinate, suffix)
            path.rename(path.with_name(path.name.replace("SNAPSHOT", build)))
        time, number = build.split("-")
        value = coordinate.rpartition(":")[2].replace("SNAPSHOT", build)
        updated = time.replace(".", "")
        files = "".join(
            f"<snapshotVersion><extension>{extension}</extension><value>{value}</value>"
            f"<updated>{updated}</updated></snapshotVersion>"
            for extension in ("jar", "pom")
        )
        path.with_name("maven-metadata.xml").write_text(
            f"<metadata>{_coordinate_xml(coordinate)}<versioning><snapshot><timestamp>{time}"
            f"</timestamp><buildNumber>{number}</buildNumber></snapshot><lastUpdated>{updated}"
            f"</lastUpdated><snapshotVersions>{files}</snapshotVersions></versioning></metadata>"
        )
        # HTTP tells the time of a change to the second.
        when = datetime.strptime(f"{time}Z", "%Y%m%d.%H%M%S%z").timestamp()
        os.utime(path.with_name("maven-metadata.xml"), (when, when))

    @contextmanager
    def served(self, login=None, throttled=None, certificate=None):
        """Yields the server, with `url` and `requests`. Paths that end in `throttled` get 429."""
        server = ThreadingHTTPServer(("127.0.0.1", 0), partial(_Handler, directory=self.root))
        server.login, server.throttled, server.requests = login, throttled, []
        server.url = f"{'https' if certificate else 'http'}://127.0.0.1:{server.server_port}"
        if certificate:
            context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
            context.load_cert_chain(*certificate)
            server.socket = context.wrap_socket(server.socket, server_side=True)
        threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        try:
            yield server
        finally:
            server.shutdown()
            server.server_close()


class _Handler(SimpleHTTPRequestHandler):
    def send_head(self):
        server = self.server
        server.requests.append(self.path)
        expected = server.login and f"Basic {base64.b64encode(server.login.encode()).decode()}"
        if expected and self.headers["Authorization"] != expected:
            self.send_response(401)
            self.send_header("WWW-Authenticate", 'Basic realm="fixture"')
            self.send_header("Content-Length", "0")
            return self.end_headers()
        if server.throttled is not None and self.path.endswith(server.throttled):
            return self.send_error(429)
        return super().send_head()

    def log_message(self, *_):
        pass
