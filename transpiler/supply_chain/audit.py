"""Checks packages against OSV, and words the result."""

from __future__ import annotations

from collections.abc import Collection, Mapping, Sequence
from typing import NamedTuple

from transpiler.supply_chain import osv_api, osv_database
from transpiler.supply_chain.advisories import Advisory, AuditError, first_fix
from transpiler.supply_chain.packages import Package


class Report(NamedTuple):
    text: str
    vulnerable: bool


def audit(
    users: Mapping[Package, Collection[str]],
    url: str,
    databases: Sequence[str],
    ignore: Collection[str],
) -> Report:
    """`users` says, for each package, what brings it in."""
    packages = sorted(users)
    lines = []
    vulnerable, ignored = 0, set()
    try:
        findings = (
            osv_database.search(databases, packages) if databases else osv_api.query(url, packages)
        )
        for package in sorted(findings):
            current = {each["id"]: each for each in findings[package] if not each.get("withdrawn")}
            shown = [i for i, each in current.items() if set(_names(each)).isdisjoint(ignore)]
            ignored |= current.keys() - shown
            if shown:
                vulnerable += 1
                lines.append(f"{package.name} {package.version}")
                lines += (f"  from {user}" for user in sorted(users[package]))
                lines += (_describe(current[each], package) for each in sorted(shown))
                lines.append("")
    except (KeyError, TypeError, AttributeError) as error:
        raise AuditError(
            f"nothing was audited, because the data is not in OSV's format ({error!r}). "
            "Check `[mochi-audit].url` or `--database`."
        ) from None
    suffix = f" Ignored: {', '.join(sorted(ignored))}." if ignored else ""
    lines.append(f"Known vulnerabilities in {vulnerable} of {len(packages)} packages.{suffix}")
    return Report("\n".join(lines), vulnerable > 0)


def _names(advisory: Advisory) -> list[str]:
    return [advisory["id"], *(advisory.get("aliases") or ())]


def _describe(advisory: Advisory, package: Package) -> str:
    fix = first_fix(advisory, package)
    summary = advisory.get("summary") or "no summary"
    remedy = f"fixed in {fix}" if fix else "no fixed version"
    text = f"  {', '.join(_names(advisory))}: {summary} ({remedy})"
    # The words are a stranger's, and must not drive the terminal.
    return "".join(char if char.isprintable() else " " for char in text)
