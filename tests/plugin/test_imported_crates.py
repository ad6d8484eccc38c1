"""`import rust`, with real crates from the registry."""

import hashlib
import json
import re
import shutil
import subprocess

import pytest

from tests.docs.test_examples import BLOCK
from tests.plugin.harness import CHECKOUT

LOCKFILE = "3rdparty/rust/crates.lock"
LOCK = ("generate-lockfiles", "--resolve=mochi-crates")
BUILD = 'mochi_rust_crate(name="rs", main="main.mochi")'
PAGE = (CHECKOUT / "docs/rust-crates.md").read_text("utf-8")
EXAMPLE, PRINTED = (
    each[4] for each in BLOCK.finditer(PAGE.partition("## Calling crates")[2].partition("\n## ")[0])
)
FAILURES = """
extern rust fun hex.encode(bytes: list<int>): string as of_bytes

try {
  print(of_bytes([256]))
} catch code {
  print(code)
}
print(decode("zz"))
"""


def test_a_crate_is_locked_called_and_listed(repo):
    repo.write({"app/BUILD": BUILD, "app/main.mochi": EXAMPLE + FAILURES})
    assert f"app/main.mochi:4: {LOCKFILE} does not pin" in repo.fails("package", "app:rs")
    repo.pants(*LOCK)
    assert "://" not in repo.read(LOCKFILE).replace("https://github.com/rust-lang/crates.io", "")
    repo.pants("lint", "package", "app:rs")
    done = subprocess.run(
        repo.root / "dist/app/rs/bin/rs", capture_output=True, text=True, check=False
    )
    assert done.stdout == f"{PRINTED}6\n"
    assert done.stderr.startswith("app/main.mochi:6: panic: Invalid character 'z' at position 0")
    [bill] = (repo.root / "dist/app").glob("*.cdx.json")
    listed = {each.get("purl") for each in json.loads(bill.read_bytes())["components"]}
    assert {"pkg:cargo/hex@0.4.3", "pkg:cargo/strsim@0.11.1"} <= listed

    repo.edit("app/main.mochi", "b: string): int", "b: int): int")
    repo.edit("app/main.mochi", '"sitting"', "1")
    repo.edit(
        "app/main.mochi", "hex.encode(text: string): string", "hex.encode(text: string): bool"
    )
    repo.edit("app/main.mochi", "hex.decode", "hex.decoded")
    repo.edit("app/main.mochi", "): list<int>", "): list<int> as decode")
    said = repo.fails("package", "app:rs")
    assert re.search("app/main.mochi:6: this `extern rust fun` does not fit.*`decoded`", said), said
    repo.edit("app/main.mochi", "hex.decoded", "hex.decode")
    said = repo.fails("package", "app:rs")
    assert re.search("app/main.mochi:4: .*it takes `&str`, and not an `int`", said), said
    assert re.search("app/main.mochi:5: .*expected `bool`", said), said

    checksum = re.search(r'name = "strsim"(?s:.*?)checksum = "(\w+)"', repo.read(LOCKFILE))[1]
    repo.edit(LOCKFILE, checksum, hashlib.sha256().hexdigest())
    assert re.search("checksum for `strsim", repo.fails("package", "app:rs"))
    repo.write({LOCKFILE: repo.read(LOCKFILE)[:400]})
    assert f"{LOCKFILE} is damaged" in repo.fails("package", "app:rs")


@pytest.mark.thorough
def test_features_and_panics_and_the_crate_builds_anywhere(repo, tmp_path):
    """heck is in the lockfile, and not in the program."""
    main = """
        import rust "fastrand@2.3.0[std]" as dice
        import rust "hexf-parse@0.2.1"
        import rust "heck@0.5.0"
        import rust "z85@3.0.5"

        extern rust fun z85.encode(bytes: list<int>): string
        extern rust fun dice.seed(seed: int)
        extern rust fun dice.digit(base: int): string
        extern rust fun hexf_parse.parse_hexf64(text: string, underscores: bool): float

        seed(1)
        print(encode([134, 79, 210, 111, 181, 89, 247, 91]))
        try {
          print(digit(0))
        } catch code {
          print(code, parse_hexf64("0x1.8p1", false) == 3.0, pow(2 as bigint, 64))
        }
        """
    repo.write({"app/BUILD": BUILD, "app/main.mochi": main})
    repo.pants(*LOCK)
    repo.pants("package", "app:rs")
    crate = shutil.copytree(repo.root / "dist/app/rs", tmp_path / "elsewhere")
    done = subprocess.run(
        ["cargo", "run", "--locked"], cwd=crate, capture_output=True, text=True, check=False
    )
    assert done.stdout == f"HelloWorld\n7 true {2**64}\n", done.stderr
    assert (
        subprocess.run(crate / "bin/rs", capture_output=True, text=True, check=True).stdout
        == done.stdout
    )
    locked = (crate / "Cargo.lock").read_text()
    assert '"z85"' in locked and '"heck"' not in locked
