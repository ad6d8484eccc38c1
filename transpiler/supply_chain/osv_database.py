"""Looks packages up in OSV's downloadable archives, the `all.zip` of each ecosystem."""

from __future__ import annotations

import json
import zipfile
import zlib
from collections.abc import Sequence

from transpiler.supply_chain.advisories import AuditError, Findings, affects, subjects
from transpiler.supply_chain.packages import GIT, Package


def search(archives: Sequence[str], packages: Sequence[Package]) -> Findings:
    by_name: dict[str, list[Package]] = {}
    for package in packages:
        by_name.setdefault(package.name, []).append(package)
    findings: Findings = {}
    covered = set()
    for path in archives:
        try:
            with zipfile.ZipFile(path) as archive:
                for member in (name for name in archive.namelist() if name.endswith(".json")):
                    advisory = json.loads(archive.read(member))
                    entries = advisory.get("affected") or ()
                    named = {each for entry in entries for each in subjects(entry)}
                    # Another ecosystem's advisory may name a repository too, and covers no other.
                    covered |= {it.get("package", {}).get("ecosystem", GIT) for it in entries}
                    for name in {name for _, name in named}:
                        for package in by_name.get(name, ()):
                            if affects(advisory, package):
                                findings.setdefault(package, []).append(advisory)
        except (OSError, zipfile.BadZipFile, zlib.error, ValueError) as error:
            raise AuditError(
                f"cannot read the OSV database {path}: {error}. Download it again."
            ) from None
    if uncovered := sorted({package.ecosystem for package in packages} - covered):
        raise AuditError(
            f"the OSV database has no advisory at all for {' or '.join(uncovered)}, so it cannot "
            "vouch for those packages. Add that ecosystem's all.zip to `--database`."
        )
    return findings
