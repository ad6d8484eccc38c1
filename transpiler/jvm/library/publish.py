"""Uploads the artifacts of a repository that `package` wrote."""

from __future__ import annotations

import shutil
import subprocess
import time
from collections.abc import Callable, Iterator, Mapping
from graphlib import TopologicalSorter
from pathlib import Path
from xml.etree import ElementTree

from transpiler.jvm.library.pom import render_versions
from transpiler.jvm.library.remote import Folder, Server
from transpiler.jvm.library.repository import METADATA, RUNTIME_GROUP, with_checksums
from transpiler.maven.requirement import SNAPSHOT, Coordinate, MavenError

Signer = Callable[[Path], bytes]


def publish(directory: Path, remote: Folder | Server, sign: Signer | None) -> Iterator[str]:
    """Says what became of each artifact. Nothing is sent until all are known to be sendable."""
    uploads: dict[Coordinate, dict[str, bytes]] = {}
    for own in _artifacts(directory):
        # A POM goes last, since it is what says that an artifact is there.
        files = [*sorted((directory / own.directory).glob("*.jar")), directory / own.path("pom")]
        paths = {file.relative_to(directory).as_posix(): file for file in files}
        if not own.version.endswith(SNAPSHOT) and remote.get(own.path("pom")) is not None:
            compared = (own.path("jar"), own.path("pom"))
            is_same = all(remote.get(each) == paths[each].read_bytes() for each in compared)
            if not is_same and own.group != RUNTIME_GROUP:
                raise MavenError(
                    f"the repository has another {own}, and a release must not change. "
                    "Raise the version in `coordinates`."
                )
            yield f"{own} is there already{'' if is_same else ', from another build, and is kept'}."
            uploads[own] = {}
            continue
        signatures = {f"{path}.asc": sign(file) for path, file in paths.items()} if sign else {}
        uploads[own] = signatures | with_checksums({p: f.read_bytes() for p, f in paths.items()})
    for own, contents in uploads.items():
        for path, data in contents.items():
            remote.put(path, data)
        _list_version(own, remote, is_new=bool(contents))
        if contents:
            yield f"Sent {own}{', signed' if sign else ''}."


def _artifacts(directory: Path) -> list[Coordinate]:
    """Each after those that it depends on."""

    def named(element: ElementTree.Element) -> Coordinate:
        group, artifact, version = (
            element.findtext(f"{{*}}{tag}", "") for tag in ("groupId", "artifactId", "version")
        )
        return Coordinate(group, artifact, version)

    poms = [ElementTree.parse(path).getroot() for path in sorted(directory.rglob("*.pom"))]
    needs = {named(pom): [*map(named, pom.iterfind("{*}dependencies/*"))] for pom in poms}
    return [each for each in TopologicalSorter(needs).static_order() if each in needs]


def _list_version(own: Coordinate, remote: Folder | Server, is_new: bool) -> None:
    path = f"{own.module_path}/{METADATA}"
    try:
        listing = ElementTree.fromstring(remote.get(path) or b"<metadata/>")
    except ElementTree.ParseError as error:
        raise MavenError(f"the repository's {path} is not XML: {error}. Mend it.") from None
    known = [each.text.strip() for each in listing.iterfind(".//{*}versions/*") if each.text]
    if is_new or own.version not in known:
        now = time.strftime("%Y%m%d%H%M%S", time.gmtime())
        text = render_versions(own, [*known, own.version], now)
        for name, data in with_checksums({path: text}).items():
            remote.put(name, data)


def gpg_signer(environment: Mapping[str, str]) -> Signer:
    """It takes the variables that Maven's own GPG plugin does."""
    gpg = shutil.which("gpg", path=environment.get("PATH"))
    if not gpg:
        raise MavenError("`sign` needs GnuPG, and `gpg` is not on PATH. Install it.")
    command = [gpg, "--detach-sign", "--armor", "--output", "-"]
    if key := environment.get("MAVEN_GPG_KEY_FINGERPRINT"):
        command += ["--local-user", key]
    if passphrase := environment.get("MAVEN_GPG_PASSPHRASE", ""):
        command += ["--batch", "--pinentry-mode", "loopback", "--passphrase-fd", "0"]

    def sign(file: Path) -> bytes:
        done = subprocess.run(
            [*command, "--", file], input=passphrase.encode(), capture_output=True, check=False
        )
        if done.returncode:
            raise MavenError(
                f"gpg could not sign {file.name}:\n{done.stderr.decode(errors='replace')}"
                "Check MAVEN_GPG_KEY_FINGERPRINT and MAVEN_GPG_PASSPHRASE."
            )
        return done.stdout

    return sign
