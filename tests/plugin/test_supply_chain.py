import hashlib
import json
import zipfile

import pytest
from cyclonedx.schema import SchemaVersion
from cyclonedx.validation.json import JsonStrictValidator

from tests.maven_repository import Repository
from tests.osv_server import advisory, osv_server
from transpiler.supply_chain.packages import of_parser

JACKSON = of_parser("json")
SOURCES = {
    "app/BUILD": 'mochi_jvm_binary(name="app", main="main.mochi")',
    "app/main.mochi": '@maven("t:top:1")\nprint(json_parse("1"))\n',
    "other/BUILD": 'mochi_jvm_binary(name="app", main="main.mochi")',
    "other/main.mochi": '@maven("t:other:1")\nprint(2)\n',
    "big/BUILD": 'mochi_rust_crate(name="rs", main="main.mochi", source_only=True)',
    "big/main.mochi": "let n: bigint = 2\nprint(n * n)\n",
}


@pytest.fixture
def maven(repo, tmp_path, monkeypatch):
    repository = Repository(tmp_path / "maven")
    monkeypatch.setenv("PANTS_COURSIER_REPOS", repr([repository.url]))
    repository.publish("t:leaf:1")
    repository.publish("t:top:1", "t:leaf:1")
    repository.publish("t:other:1")
    repo.write(SOURCES)
    repo.pants("generate-lockfiles")
    return repository


def read_sbom(repo, artifact):
    text = repo.read(f"dist/{artifact}.cdx.json")
    assert JsonStrictValidator(SchemaVersion.V1_6).validate_str(text) is None
    return json.loads(text)


def hashes(sbom):
    return {c["purl"]: c["hashes"][0]["content"] for c in sbom["components"] if "purl" in c}


def test_each_artifact_has_a_bill_of_its_own_contents(repo, maven):
    repo.pants("package", "app:app", "big:rs")
    jar = read_sbom(repo, "app/app.jar")
    digest = hashlib.sha256((repo.root / "dist/app/app.jar").read_bytes()).hexdigest()
    assert jar["metadata"]["component"]["hashes"][0]["content"] == digest
    locked = {f"pkg:maven/t/{n}@1": maven.sha256(f"t:{n}:1") for n in ("top", "leaf")}
    assert hashes(jar) == {**locked, JACKSON.package.purl: JACKSON.sha256}
    direct = ["mochi-runtime", JACKSON.package.purl, "pkg:maven/t/top@1"]
    assert jar["dependencies"][0]["dependsOn"] == direct
    crates = hashes(read_sbom(repo, "big/rs"))
    assert any(purl.startswith("pkg:cargo/num-bigint@") for purl in crates)
    assert all(checksum in repo.read("dist/big/rs/Cargo.lock") for checksum in crates.values())

    repo.pants("package", "--no-mochi-sbom", "other:app")
    assert [path.name for path in (repo.root / "dist/other").iterdir()] == ["app.jar"]


def test_the_audit_fails_on_a_finding_and_when_it_cannot_tell(repo, maven):
    flaw = advisory("GHSA-1", "Maven", "t:leaf", "introduced 0", "fixed 2", versions=["1"])
    with osv_server([flaw]) as server:
        audit = ("mochi-audit", f"--url={server.url}")
        run = repo.try_pants(*audit, "::")
        assert run.status == 1, run.stderr
        assert "t:leaf 1\n  from t:top:1 in 3rdparty/jvm/default.lock\n  GHSA-1" in run.stdout
        asked = {query["package"]["name"] for query in server.batches[0]}
        assert asked >= {"t:top", "t:leaf", "t:other", "num-bigint", JACKSON.package.name}
        assert not any("snakeyaml" in name for name in asked)
        assert "Ignored: GHSA-1" in repo.pants(*audit, "--ignore=GHSA-1", "::").stdout
        # An answer is never reused, since advisories appear every day.
        server.advisories.clear()
        assert "in 0 of" in repo.pants(*audit, "::").stdout
        server.scripted += [(503, "down")] * 3
        assert "nothing was audited" in repo.fails(*audit, "::")

    with zipfile.ZipFile(repo.root / "all.zip", "w") as database:
        database.writestr("GHSA-1.json", json.dumps(flaw))
    offline = (*audit, "--database=all.zip", "app:app")
    assert "GHSA-1: no summary (fixed in 2)" in repo.try_pants(*offline).stdout
    repo.write({"packs/BUILD": 'archive(format="zip", packages=["app:app"])\ntarget(name="idle")'})
    assert "GHSA-1" in repo.try_pants(*offline[:-1], "packs").stdout
    assert "nothing was audited" in repo.fails(*offline[:-1], "packs:idle")
    repo.edit("app/main.mochi", "t:top:1", "t:top:2")
    assert "app/main.mochi:1: t:top:2 is not locked" in repo.fails(*offline)
