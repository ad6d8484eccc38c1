"""Runs Coursier, which makes every request to a repository."""

from __future__ import annotations

import json
import netrc
import re
import subprocess
import tempfile
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple
from urllib.parse import quote_plus

from transpiler.maven.proxy import proxy_settings
from transpiler.maven.requirement import Coordinate, MavenError

_COLOUR = re.compile(r"\x1b\[[\d;]*m")
_LOGIN_IN_URL = re.compile(r"(?<=://)[^/\s]+@")
_FRAME = re.compile(r"\s+(at \S+\(|\.\.\. \d+ more)")
_FETCH_FAILED = "Error fetching artifacts"
_LOGIN_HINT = (
    "To log in, add the host to ~/.netrc, or set COURSIER_CREDENTIALS to `host user:password`."
)


class Coursier(NamedTuple):
    executable: str
    repositories: Sequence[str]
    # All that Coursier sees. It may hold logins, so it must reach no message.
    environment: Mapping[str, str]

    @classmethod
    def with_access_file(cls, executable: str, path: str) -> Coursier:
        """Under Pants, whatever may be secret comes in a file outside the sandbox."""
        access = json.loads(Path(path).read_bytes())
        return cls(executable, access["repositories"], access["environment"])

    def resolve(self, coordinates: Iterable[Coordinate], cache: Path, transitive: bool) -> str:
        """Brings POMs into the cache. Returns what went wrong, if anything did."""
        prefix = "" if transitive else "--intransitive="
        wanted = sorted(prefix + _argument(each) for each in coordinates)
        return _with_hints(self._run("resolve", cache, self.repositories, wanted))

    def fetch(self, urls: Mapping[Coordinate, str], cache: Path, *options: str) -> dict[str, Path]:
        """The files of just these artifacts, by name. One with no URL is in a repository.

        An artifact that has no plain jar is left out, and any other missing file is an error.
        """
        # Coursier refuses a URL on an intransitive dependency. Such a jar has no POM anyway.
        wanted = [("" if url else "--intransitive=") + _argument(c, url) for c, url in urls.items()]
        wanted += {f"--artifact-type={each.type}" for each in urls if each.type != "jar"}
        failures: list[str] = []
        with tempfile.TemporaryDirectory() as scratch:
            report = Path(scratch, "report.json")
            arguments = [f"--json-output-file={report}", *options, *wanted]
            # Coursier takes a jar only from the repository that served its POM, so when that fails
            # the next repository gets to go first.
            for first in range(max(len(self.repositories), 1)):
                order = [*self.repositories[first:], *self.repositories[:first]]
                failure = self._run("fetch", cache, order, arguments)
                if not failure:
                    return _read_report(report)
                failures.append(failure)
                if _FETCH_FAILED not in failure:
                    break
        raise MavenError(_with_hints("\n".join(dict.fromkeys(failures))))

    def _run(
        self, command: str, cache: Path, repositories: Sequence[str], arguments: Sequence[str]
    ) -> str:
        """Returns why it failed, or nothing."""
        with tempfile.TemporaryDirectory() as scratch:
            proxy = proxy_settings(self.environment, repositories, Path(scratch))
            options = [
                *("--quiet", "--no-default", f"--cache={cache}"),
                # By default, a later repository wins if its copy happens to be in the cache.
                *("--mode=update-changing", "--ttl=0s"),
                f"--credential-file={self._netrc_logins(Path(scratch, 'logins.properties'))}",
                *(f"--repository={each}" for each in repositories),
            ]
            try:
                result = subprocess.run(
                    [self.executable, *proxy.arguments, command, *options, *arguments],
                    # Without a UTF-8 locale, Java cannot open a path that has an accent.
                    env={**self.environment, **proxy.environment, "LC_ALL": "C.UTF-8"},
                    stdin=subprocess.DEVNULL,
                    capture_output=True,
                    check=False,
                )
            except OSError as error:
                raise MavenError(f"cannot run Coursier: {error}") from None
        if result.returncode == 0:
            return ""
        text = without_logins(_COLOUR.sub("", result.stderr.decode(errors="replace")))
        lines = [line for line in text.splitlines() if line.strip() and not _FRAME.match(line)]
        return "\n".join(lines) or f"Coursier ended with status {result.returncode}."

    def _netrc_logins(self, output: Path) -> Path:
        """Coursier does not read netrc, so its logins are rewritten as Java properties."""
        home = self.environment.get("HOME")
        path = self.environment.get("NETRC") or (home and f"{home}/.netrc")
        try:
            hosts = netrc.netrc(path).hosts if path else {}
        except FileNotFoundError:
            hosts = {}
        except (netrc.NetrcParseError, OSError, ValueError):
            # The parser's own message quotes the file, and so perhaps a password.
            raise MavenError(
                f"cannot read {path}. Each login is `machine HOST login USER password SECRET`."
            ) from None
        output.write_text(
            "".join(
                f"login{index}.{key}={_property_value(value or '')}\n"
                for index, (host, (user, _, password)) in enumerate(hosts.items())
                for key, value in (("host", host), ("username", user), ("password", password))
            )
        )
        return output


def _property_value(text: str) -> str:
    return re.sub("(....)", r"\\u\1", text.encode("utf-16-be").hex())


def without_logins(text: str) -> str:
    return _LOGIN_IN_URL.sub("", text)


def _with_hints(failure: str) -> str:
    return f"{failure}\n{_LOGIN_HINT}" if "unauthorized" in failure else failure


def _read_report(path: Path) -> dict[str, Path]:
    items = json.loads(path.read_bytes())["dependencies"]
    return {_name(item["coord"]): Path(item["file"]) for item in items if item.get("file")}


def _name(text: str) -> str:
    """Of `group:artifact[:type[:classifier]]:version`."""
    group, artifact, *middle, version = text.split(":")
    return Coordinate(group, artifact, version, *middle[1:2]).name


def _argument(coordinate: Coordinate, url: str = "") -> str:
    kind = coordinate.type if coordinate.type != "jar" else ""
    attributes = {"classifier": coordinate.classifier, "type": kind, "url": quote_plus(url)}
    suffix = "".join(f",{key}={value}" for key, value in attributes.items() if value)
    return f"{coordinate.module}:{coordinate.version}{suffix}"
