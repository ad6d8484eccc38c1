import json
import random
import re
import subprocess
import zipfile
from itertools import pairwise

import pytest

from launcher import conda
from tests.osv_server import advisory, osv_server
from transpiler.supply_chain import osv_api
from transpiler.supply_chain.advisories import AuditError, affects
from transpiler.supply_chain.audit import audit
from transpiler.supply_chain.packages import CRATES, MAVEN, Package
from transpiler.supply_chain.versions import version_key

USERS = {
    Package(MAVEN, "t:log", "2.14"): ["t:app:1 in x.lock"],
    Package(MAVEN, "t:safe", "1"): ["t:safe:1 in x.lock"],
    Package(CRATES, "tiny", "0.3.0"): ["app:rs"],
}
LOG = (MAVEN, "t:log", "introduced 2.0-beta9", "fixed 2.3.1", "introduced 2.13", "fixed 2.15")
ADVISORIES = [
    advisory("A-1", *LOG, versions=["2.14"], aliases=["CVE-1"], summary="Remote\x1b code"),
    advisory("A-2", MAVEN, "t:log", "introduced 0", versions=["2.14"]),
    advisory("A-3", *LOG, versions=["2.14"], withdrawn="2024-01-01T00:00:00Z"),
    advisory("A-4", MAVEN, "t:safe", "introduced 0", "fixed 1"),
    advisory("R-1", CRATES, "tiny", "introduced 0.0.0-0", "fixed 0.10.0", versions=["0.3.0"]),
]
REPORT = """\
t:log 2.14
  from t:app:1 in x.lock
  A-1, CVE-1: Remote  code (fixed in 2.15)
  A-2: no summary (no fixed version)

tiny 0.3.0
  from app:rs
  R-1: no summary (fixed in 0.10.0)

Known vulnerabilities in 2 of 3 packages."""


@pytest.fixture(autouse=True)
def _no_pauses(monkeypatch):
    monkeypatch.setattr(osv_api, "RETRY_PAUSES", (0, 0))


def database(path, advisories):
    with zipfile.ZipFile(path, "w") as archive:
        for index, each in enumerate(advisories):
            archive.writestr(f"{index}.json", json.dumps(each))
    return [str(path)]


def test_the_api_and_a_database_give_the_same_report(tmp_path):
    with osv_server(ADVISORIES) as server:
        assert audit(USERS, server.url, [], []) == (REPORT, True)
    assert [len(batch) for batch in server.batches] == [3, 2, 1, 1]
    assert audit(USERS, "", database(tmp_path / "all.zip", ADVISORIES), []) == (REPORT, True)


def test_advisories_are_ignored_by_id_or_alias(tmp_path):
    report = audit(USERS, "", database(tmp_path / "all.zip", ADVISORIES), ["CVE-1", "A-2", "R-1"])
    assert report == ("Known vulnerabilities in 0 of 3 packages. Ignored: A-1, A-2, R-1.", False)


def test_many_packages_go_in_batches():
    users = {Package(MAVEN, f"a:a{n}", "1"): [] for n in range(2100)} | USERS
    with osv_server(ADVISORIES) as server:
        assert audit(users, server.url, [], []).text.endswith("in 2 of 2103 packages.")


def test_a_busy_service_is_asked_again():
    with osv_server(ADVISORIES, scripted=[(429, ""), (503, "")]) as server:
        assert audit(USERS, server.url, [], []).text == REPORT


@pytest.mark.parametrize(
    ("answers", "cause"),
    [
        ([(503, "down")] * 3, "503"),
        ([(400, '{"code": 3, "message": "Invalid ecosystem."}')], "Invalid ecosystem"),
        ([(200, "<html>Log in to this network</html>")], "no JSON"),
        ([(200, "{}")], "one result for each"),
        ([(200, '{"results": [{}]}')], "one result for each"),
        ([(200, '{"results": [1, 2, 3]}')], "not in OSV's format"),
        ([(200, '{"results": [{"vulns": [{"id": "GONE"}]}, {}, {}]}')], "404"),
    ],
)
def test_a_bad_answer_is_a_failure_and_not_a_clean_report(answers, cause):
    with osv_server([], scripted=answers) as server, pytest.raises(AuditError, match=cause):
        audit(USERS, server.url, [], [])


def test_an_unreachable_service_is_a_failure():
    with osv_server([]) as server:
        pass
    with pytest.raises(AuditError, match=r"nothing was audited.*refused"):
        audit(USERS, server.url, [], [])


def test_a_damaged_or_partial_database_is_a_failure(tmp_path):
    path = tmp_path / "all.zip"
    with pytest.raises(AuditError, match=r"no advisory at all for crates\.io"):
        audit(USERS, "", database(path, ADVISORIES[:4]), [])
    path.write_bytes(path.read_bytes()[:100])
    with pytest.raises(AuditError, match="cannot read the OSV database"):
        audit(USERS, "", [str(path)], [])


@pytest.mark.parametrize(
    ("events", "affected", "clean"),
    [
        (LOG[2:], "2.0-beta9 2.0-rc1 2.0 2.3 2.13.0", "2.0-beta8 2.3.1 2.9 2.15.0 10"),
        (["last_affected 2", "introduced 0"], "0-alpha 2 2.0.Final", "2.0.1 2-sp1"),
        (["introduced 1", "last_affected 1"], "1", "0.9 1.1"),
        (["introduced 1", "introduced 2", "fixed 2", "fixed 3"], "1 2", "3"),
        (["introduced 1", "limit 2"], "1.9", "2"),
    ],
)
def test_ranges(events, affected, clean):
    record = advisory("A", MAVEN, "t:log", *events)
    versions = f"{affected} {clean}".split()
    assert [v for v in versions if affects(record, Package(MAVEN, "t:log", v))] == affected.split()


def test_crates_are_in_semver_order():
    ordered = ["1.0.0-1", "1.0.0-alpha", "1.0.0-alpha.2", "1.0.0-alpha.10", "1.0.0+b", "1.10.0"]
    keys = [version_key(CRATES, version) for version in ordered]
    assert all(earlier < later for earlier, later in pairwise(keys))


def test_maven_versions_are_ordered_as_by_maven_itself():
    rng = random.Random(1)
    words = ["0", "1", "2", "10", "a", "b", "M", "RC", "cr", "Final", "GA", "sp", "SNAPSHOT", "jre"]
    versions = [
        "1" + "".join(rng.choice([".", ".", "-", ""]) + w for w in rng.choices(words, k=n % 5))
        for n in rng.choices(range(5), k=3000)
    ]
    [jar] = (conda.environment("maven", "Maven") / "opt/maven/lib").glob("maven-artifact-*.jar")
    output = subprocess.check_output(["java", "-jar", jar, *versions], text=True)
    keys = [version_key(MAVEN, version) for version in versions]
    ours = [
        f"{a} {'<' if x < y else '>' if x > y else '=='} {b}"
        for (a, x), (b, y) in pairwise(zip(versions, keys, strict=True))
    ]
    assert ours == re.findall(r"(?m)^   (.*)$", output)
