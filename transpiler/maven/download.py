"""Brings locked jars from the repositories into the store."""

from __future__ import annotations

import subprocess
import tempfile
from collections.abc import Mapping, Sequence
from pathlib import Path
from xml.sax.saxutils import escape

from transpiler.maven.coursier import Coursier
from transpiler.maven.lockfile import LockedJar
from transpiler.maven.requirement import MavenError
from transpiler.maven.store import Store, verify

_COPY_DEPENDENCIES = "org.apache.maven.plugins:maven-dependency-plugin:3.6.1:copy-dependencies"


def download_with_coursier(jars: Sequence[LockedJar], coursier: Coursier, store: Store) -> None:
    urls = {jar.coordinate: jar.url for jar in jars}
    # The lockfile is the checksum. The cache is new, so that wrong bytes do not stay in it.
    with tempfile.TemporaryDirectory() as cache:
        try:
            files = coursier.fetch(urls, Path(cache), "--checksum=none")
        except MavenError as error:
            raise _failure(str(error), "`[coursier].repos`") from None
        _keep(jars, files, store)


def download_with_maven(jars: Sequence[LockedJar], mvn: str, store: Store) -> None:
    """For `mochic` on a machine that has Maven and no Coursier."""
    with tempfile.TemporaryDirectory() as scratch:
        Path(scratch, "pom.xml").write_text(_project_needing(jars))
        options = ["--batch-mode", "--quiet", "-Dmdep.useRepositoryLayout", "-DoutputDirectory=."]
        result = subprocess.run(
            [mvn, *options, _COPY_DEPENDENCIES],
            cwd=scratch,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            check=False,
        )
        if result.returncode:
            output = (result.stdout + result.stderr).decode(errors="replace").strip()
            raise _failure(output.partition("\n")[0], "Maven's settings.xml")
        # Maven files every build of a snapshot under the moving name.
        filed = (jar.coordinate._replace(version=jar.coordinate.base_version) for jar in jars)
        paths = {each.name: Path(scratch, each.path("jar")) for each in filed}
        _keep(jars, {name: path for name, path in paths.items() if path.is_file()}, store)


def _project_needing(jars: Sequence[LockedJar]) -> str:
    def elements(*values: str) -> str:
        pairs = zip(("groupId", "artifactId", "version", "classifier"), values, strict=False)
        return "".join(f"<{tag}>{escape(value)}</{tag}>" for tag, value in pairs)

    alone = f"<exclusions><exclusion>{elements('*', '*')}</exclusion></exclusions>"
    needs = "".join(f"<dependency>{elements(*j.coordinate)}{alone}</dependency>" for j in jars)
    return (
        f"<project><modelVersion>4.0.0</modelVersion>{elements('mochi', 'jars', '0')}"
        f"<dependencies>{needs}</dependencies></project>"
    )


def _failure(cause: str, setting: str) -> MavenError:
    return MavenError(f"cannot download the locked jars:\n{cause}\nCheck {setting}.")


def _keep(jars: Sequence[LockedJar], files: Mapping[str, Path], store: Store) -> None:
    for jar in jars:
        if jar.coordinate.name not in files:
            raise _failure(f"no repository has a jar for {jar.coordinate}", "the repositories")
        file = files[jar.coordinate.name]
        advice = "Either the repository serves other bytes now, or the lockfile was edited."
        verify(file, str(jar.coordinate), jar.sha256, advice)
        store.add(file)
