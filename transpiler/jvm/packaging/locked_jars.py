"""Gives `mochic` the jars that the lockfile of the surrounding Pants repository pins."""

from __future__ import annotations

import os
import shutil
import tomllib
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

from transpiler.diagnostics import CompileError, Diagnostic
from transpiler.jvm.jar.inputs import JarInput
from transpiler.maven.lockfile import LockedJar, parse_lock
from transpiler.maven.requirement import MavenError, Requirement
from transpiler.maven.store import Store, verify
from transpiler.syntax.tree.declarations import File

_COMMAND = "./pants generate-lockfiles"


class _Project(NamedTuple):
    root: Path
    lockfiles: list[Path]  # The default resolve's comes first.
    repositories: list[str]


def locked_jars(
    files: Iterable[File], start: Path, watch: Callable[[str], None] | None = None
) -> list[JarInput]:
    """The jars for the `@maven` lines of `files`, from the first resolve that has them all.

    An editor gives `watch`, which is told of the lockfiles. For it, nothing is downloaded.
    """
    pragmas = [(file.source, pragma) for file in files for pragma in file.mavens]
    if not pragmas:
        return []
    requirements = [Requirement.from_pragma(*each) for each in pragmas]
    for requirement in requirements:
        requirement.parsed()
    texts = [requirement.text for requirement in requirements]
    project = _find_project(start)
    for path in project.lockfiles if project else ():
        if watch:
            watch(str(path))
    locks = [
        parse_lock(path.read_bytes(), str(path), _COMMAND)
        for path in (project.lockfiles if project else ())
        if path.is_file()
    ]
    lock = max(locks, key=lambda each: len(each.requirements.keys() & texts), default=None)
    hint = f"run `{_COMMAND}`" if project else f"run `{_COMMAND}` in a Pants repository around it"
    stale = [
        Diagnostic(source, pragma.start, pragma.end, f"no lockfile pins {text}", hint)
        for (source, pragma), text in zip(pragmas, texts, strict=True)
        if lock is None or text not in lock.requirements
    ]
    if stale or lock is None or project is None:
        raise CompileError(stale)
    names = dict.fromkeys(name for text in texts for name in lock.requirements[text])
    jars = [lock.jars[name] for name in names]
    return [
        JarInput(path, str(jar.coordinate), pinned=True)
        for jar, path in zip(jars, _provide(jars, project, not watch), strict=True)
    ]


def _find_project(start: Path) -> _Project | None:
    for root in (start.resolve(), *start.resolve().parents):
        if (config := root / "pants.toml").is_file():
            try:
                text = config.read_text(encoding="utf-8-sig")
                options = tomllib.loads(text.replace("%(buildroot)s", root.as_posix()))
                jvm = options.get("jvm", {})
                resolves = jvm.get("resolves", {"jvm-default": "3rdparty/jvm/default.lock"})
                default = jvm.get("default_resolve", "jvm-default")
                names = sorted(resolves, key=lambda name: name != default)
                lockfiles = [root / resolves[name] for name in names]
                repos = options.get("coursier", {}).get("repos", ["central"])
                # `repos.add = [...]` extends Pants' default, which is Maven Central.
                listed = ["central", *repos.get("add", ())] if isinstance(repos, dict) else repos
            except (ValueError, TypeError, AttributeError) as error:
                raise MavenError(f"cannot read the JVM resolves of {config}: {error}") from None
            return _Project(root, lockfiles, listed)
    return None


def _provide(jars: Sequence[LockedJar], project: _Project, download: bool) -> list[Path]:
    cache = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache")
    own = Store(cache / "mochi/maven")
    # Locking left the jars in Pants' named caches. Their digests make any copy safe to use.
    named = [*cache.glob("*/named_caches"), os.environ.get("PANTS_NAMED_CACHES_DIR")]
    stores = [own, *(Store(Path(directory, "mochi_maven")) for directory in named if directory)]

    def find(jar: LockedJar) -> Path | None:
        if jar.path:
            verify(project.root / jar.path, jar.path, jar.sha256, f"Run `{_COMMAND}`.")
            return project.root / jar.path
        return next(filter(None, (store.find(jar.sha256) for store in stores)), None)

    paths = [find(jar) for jar in jars]
    if missing := [jar for jar, path in zip(jars, paths, strict=True) if path is None]:
        if not download:
            advice = "Run `./pants check` on this file, and then save it."
            raise MavenError(f"{missing[0].coordinate} is not on this machine yet. {advice}")
        _download(missing, project, own)
        return _provide(jars, project, download)
    return [path for path in paths if path]


def _download(jars: Sequence[LockedJar], project: _Project, store: Store) -> None:
    from transpiler.maven.coursier import Coursier
    from transpiler.maven.download import download_with_coursier, download_with_maven

    if cs := shutil.which("cs") or shutil.which("coursier"):
        download_with_coursier(jars, Coursier(cs, project.repositories, os.environ), store)
    elif mvn := shutil.which("mvn"):
        download_with_maven(jars, mvn, store)
    else:
        raise MavenError(
            f"{jars[0].coordinate} is not on this machine yet. Run `{_COMMAND}`, or put "
            "Coursier's `cs` or Maven's `mvn` on PATH."
        )
