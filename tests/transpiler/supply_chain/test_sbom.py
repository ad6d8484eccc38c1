import json

from cyclonedx.schema import SchemaVersion
from cyclonedx.validation.json import JsonStrictValidator

from mochi.supply_chain.document import render_sbom
from transpiler.maven.lockfile import LockedJar
from transpiler.maven.requirement import Coordinate
from transpiler.supply_chain.inventory import render_inventory
from transpiler.supply_chain.packages import of_cargo_lock, of_jars

JARS = [
    LockedJar(Coordinate("t", "top", "1+b"), "1" * 64, 1, ["t:leaf:linux", "t:excluded"]),
    LockedJar(Coordinate("t", "leaf", "2", "linux"), "2" * 64, 1),
]
CARGO_LOCK = f"""
version = 4
package = [
  {{ name = "app", version = "0.1.0", dependencies = ["big", "small 2.0.0"] }},
  {{ name = "big", version = "0.4.0", checksum = "{"3" * 64}", dependencies = ["small 1.0.0"] }},
  {{ name = "small", version = "1.0.0", checksum = "{"4" * 64}" }},
  {{ name = "small", version = "2.0.0", checksum = "{"5" * 64}" }},
]
"""


def bill(files, components, name="app:app"):
    return render_sbom(render_inventory(name, components, []), files)


def valid(text):
    assert JsonStrictValidator(SchemaVersion.V1_6).validate_str(text) is None
    return json.loads(text)


def edges(sbom):
    return {each["ref"]: each["dependsOn"] for each in sbom["dependencies"]}


def test_a_jar_lists_its_digest_its_jars_and_their_edges():
    sbom = valid(bill([("app.jar", "a" * 64)], of_jars(JARS)))
    assert sbom["metadata"]["component"]["hashes"] == [{"alg": "SHA-256", "content": "a" * 64}]
    assert edges(sbom) == {
        "app:app": ["mochi-runtime", "pkg:maven/t/top@1%2Bb"],
        "pkg:maven/t/top@1%2Bb": ["pkg:maven/t/leaf@2?classifier=linux"],
        "pkg:maven/t/leaf@2?classifier=linux": [],
    }


def test_a_crate_lists_its_files_and_its_registry_crates():
    files = [("bin/rs", "a" * 64), ("Cargo.toml", "b" * 64)]
    sbom = valid(bill(files, of_cargo_lock(CARGO_LOCK), "app:rs"))
    assert [f["name"] for f in sbom["metadata"]["component"]["components"]] == [
        "Cargo.toml",
        "bin/rs",
    ]
    assert edges(sbom)["app:rs"][1:] == ["pkg:cargo/big@0.4.0", "pkg:cargo/small@2.0.0"]
    assert edges(sbom)["pkg:cargo/big@0.4.0"] == ["pkg:cargo/small@1.0.0"]


def test_the_bytes_and_the_serial_number_follow_from_the_content():
    def sbom(digest, jars):
        return bill([("app.jar", digest * 64)], of_jars(jars))

    assert sbom("a", JARS) == sbom("a", JARS[::-1])
    assert valid(sbom("a", JARS))["serialNumber"] != valid(sbom("b", JARS))["serialNumber"]
