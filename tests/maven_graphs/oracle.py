"""Asks Maven itself for class paths, all in one run."""

import re
import tempfile
from pathlib import Path
from typing import NamedTuple

from launcher import maven
from launcher.store import LauncherError
from tests.maven_repository import dependency

_LINE = re.compile(r"- ([^:\s]+):([^:]+):(?:jar|test-jar):(?:([^:]+):)?([^:]+):(?:compile|runtime)")


class Question(NamedTuple):
    """Both hold `<dependency>` elements."""

    dependencies: tuple[str, ...]
    managed: tuple[str, ...] = ()

    @classmethod
    def with_versions_of(cls, lock, coordinates):
        """For a project that has settled on the lock's version of every module."""
        pinned = [jar.coordinate for jar in lock.jars.values()]
        versions = {each.module: each.version for each in pinned}
        parts = (each.rpartition(":") for each in coordinates)
        return cls(
            tuple(dependency(f"{module}:{versions.get(module, own)}") for module, _, own in parts),
            tuple(dependency(str(each.plain), classifier=each.classifier) for each in pinned),
        )


def class_paths(questions, repository=None):
    """For each question, the version of each jar by its name in a lockfile. None if Maven fails.

    A `repository` takes the place of Maven Central.
    """
    questions = list(dict.fromkeys(questions))
    source = (
        f"<repository><id>central</id><url>{repository}</url></repository>" if repository else ""
    )
    with tempfile.TemporaryDirectory() as scratch:
        for number, question in enumerate(questions):
            _write_project(
                Path(scratch, f"m{number}"),
                f"<repositories>{source}</repositories>"
                f"<dependencies>{''.join(question.dependencies)}</dependencies>"
                f"<dependencyManagement><dependencies>{''.join(question.managed)}"
                "</dependencies></dependencyManagement>",
            )
        modules = "".join(f"<module>../m{n}</module>" for n in range(len(questions)))
        _write_project(Path(scratch, "all"), f"<modules>{modules}</modules>")
        trees = [Path(scratch, f"m{number}/tree") for number in range(len(questions))]
        try:
            maven.run(
                # The product does not ask the repositories that a POM names, and nor may a test.
                *("--ignore-transitive-repositories", "--fail-at-end"),
                *(f"{maven.DEPENDENCY_PLUGIN}:tree", "-DoutputFile=tree"),
                cwd=Path(scratch, "all"),
            )
        except LauncherError:
            if not any(map(Path.exists, trees)):
                raise
        answers = (_jars(each.read_text()) if each.exists() else None for each in trees)
        return dict(zip(questions, answers, strict=True))


def _write_project(directory, body):
    directory.mkdir()
    (directory / "pom.xml").write_text(
        f"<project><modelVersion>4.0.0</modelVersion><groupId>oracle</groupId><artifactId>"
        f"{directory.name}</artifactId><version>0</version><packaging>pom</packaging>{body}</project>"
    )


def _jars(tree):
    return {":".join(filter(None, name)): version for *name, version in _LINE.findall(tree)}
