"""Outputs and cache entries appear whole or not at all."""

import os
import shutil
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from tests.conftest import CHECKOUT
from transpiler.driver.cache import Cache
from transpiler.driver.errors import BuildError
from transpiler.driver.files import Staged, list_tree, read_tree, write_tree


def build(output, files):
    """Of a directory's files, every other one is handed over, and the rest are written."""
    staged = Staged(str(output))
    with staged as fresh:
        if isinstance(files, dict):
            staged.add(dict([*files.items()][::2]))
            write_tree(fresh, dict([*files.items()][1::2]))
        else:
            Path(fresh).write_text(files)


def test_a_failed_build_leaves_the_earlier_output(tmp_path):
    def fail_halfway():
        with Staged(str(tmp_path / "out")) as fresh:
            Path(fresh).write_text("half")
            raise KeyboardInterrupt

    build(tmp_path / "out", "whole")
    with pytest.raises(KeyboardInterrupt):
        fail_halfway()
    assert os.listdir(tmp_path) == ["out"]
    assert (tmp_path / "out").read_text() == "whole"


def test_a_rebuild_removes_its_own_stale_files_and_no_others(tmp_path):
    build(tmp_path / "out", {"src/old.rs": "", "src/main.rs": "1"})
    write_tree(str(tmp_path / "out"), {"src/mine.rs": "", "notes.txt": ""})
    build(tmp_path / "out", {"src/main.rs": "2"})
    listing = list_tree(str(tmp_path / "out"))
    assert listing == [".mochic-files", "notes.txt", "src/main.rs", "src/mine.rs"]
    assert (tmp_path / "out/src/main.rs").read_text() == "2"


def test_a_rebuild_writes_only_the_sources_that_differ(mochic):
    def build_and_date():
        mochic("build", "--target", "jvm-source", "-o", "out", "main.mochi")
        written = {path.name for path in out.rglob("*.java") if path.lstat().st_mtime}
        for path in out.rglob("*.java"):
            os.utime(path, (0, 0))
        return written

    out = mochic.directory / "out"
    mochic.write({"main.mochi": "print(1)"})
    assert len(build_and_date()) > 100
    first = read_tree(str(out))
    [changed], [linked], [lost] = (out.rglob(f"{it}.java") for it in ("Str", "Panic", "Type"))
    changed.write_bytes(changed.read_bytes().swapcase())
    os.utime(changed, (0, 0))
    linked.symlink_to(linked.rename(mochic.directory / "elsewhere"))
    lost.unlink()
    assert build_and_date() == {"Str.java", "Panic.java", "Type.java"}
    assert read_tree(str(out)) == first and not linked.is_symlink()
    mochic.write({"main.mochi": "print(2)"})
    assert len(build_and_date()) == 1


@pytest.mark.parametrize("earlier", [{}, {"src/old.rs": "1"}])
@pytest.mark.parametrize("mine", ["Cargo.toml", "lib/a/b.rs", "lib", "lib/a", "Cargo.toml/below"])
def test_a_build_replaces_nothing_that_it_did_not_write(tmp_path, earlier, mine):
    out = tmp_path / "out"
    if earlier:
        build(out, earlier)
    write_tree(str(out), {mine: "mine"})
    before = read_tree(str(out))
    with pytest.raises(BuildError, match=f"did not write in .*out: {mine}. Move"):
        build(out, {"Cargo.toml": "", "lib/a/b.rs": "", "src/main.rs": ""})
    assert read_tree(str(out)) == before


def test_a_build_does_not_write_through_a_link(tmp_path):
    write_tree(str(tmp_path), {"mine/main.rs": "mine", "out/notes": ""})
    (tmp_path / "out/src").symlink_to("../mine")
    with pytest.raises(BuildError, match=r"out: src\. Move"):
        build(tmp_path / "out", {"src/main.rs": ""})
    assert (tmp_path / "mine/main.rs").read_text() == "mine"


def test_a_rebuild_may_turn_its_files_into_directories_and_back(tmp_path):
    for files in [{"a": b"1"}, {"a/b/c": b"2"}, {"a": b"3"}]:
        build(tmp_path / "out", files)
        assert read_tree(str(tmp_path / "out")).items() > files.items()


def test_the_wrong_kind_of_output_is_left_alone(tmp_path):
    write_tree(str(tmp_path), {"file": "mine", "directory/file": "mine"})
    with pytest.raises(BuildError, match="writes a directory"):
        build(tmp_path / "file", {"a": ""})
    with pytest.raises(BuildError, match="writes one file"):
        build(tmp_path / "directory", "")
    with pytest.raises(BuildError, match="cannot write"):
        build(tmp_path / "file/below", "")
    assert list_tree(str(tmp_path)) == ["directory/file", "file"]


def test_a_cache_entry_is_made_once_however_many_ask(tmp_path):
    made = []

    def make(directory):
        made.append(directory)
        time.sleep(0.05)

    with ThreadPoolExecutor(4) as pool:
        paths = set(pool.map(lambda _: Cache(str(tmp_path)).entry("kind", "key", make), range(4)))
    assert made == list(paths)


def test_an_interrupted_cache_entry_is_made_again(tmp_path):
    write_tree(str(tmp_path), {"kind/key/half": ""})
    entry = Cache(str(tmp_path)).entry("kind", "key", lambda path: write_tree(path, {"whole": ""}))
    assert list_tree(entry) == [".finished", "whole"]


DAMAGE = {
    "emptied": lambda entry: (entry / "lib/a").write_text(""),
    "altered": lambda entry: (entry / "lib/a").write_text("whale"),
    "deleted": lambda entry: (entry / "lib/a").unlink(),
    "added to": lambda entry: (entry / "stray").write_text(""),
    "not executable": lambda entry: (entry / "lib/a").chmod(0o644),
    "marker emptied": lambda entry: (entry / ".finished").write_text(""),
    "now a file": lambda entry: (shutil.rmtree(entry), entry.write_text("")),
}


@pytest.mark.parametrize("damage", DAMAGE)
def test_a_damaged_cache_entry_is_made_again_once(tmp_path, damage):
    made = []

    def make(directory):
        made.append(directory)
        write_tree(directory, {"lib/a": "whole"})
        os.chmod(f"{directory}/lib/a", 0o755)

    cache = Cache(str(tmp_path))
    DAMAGE[damage](Path(cache.entry("kind", "key", make)))
    for _ in range(2):
        assert Path(cache.entry("kind", "key", make), "lib/a").read_text() == "whole"
    assert len(made) == 2


def test_the_pex_unpacks_itself_again_over_a_damaged_copy(tmp_path):
    pex, builder = tmp_path / "mochic.pex", CHECKOUT / "pants-plugins/mochi/bundle/build_pex.py"
    subprocess.run(
        [sys.executable, builder, CHECKOUT, pex, os.environ["MOCHI_PEX_WHEEL"]], check=True
    )
    env = {**os.environ, "PEX_ROOT": str(tmp_path / "root")}
    version = subprocess.check_output([pex, "--version"], env=env)
    [home] = tmp_path.glob("root/mochic/*")
    for name in ("transpiler/cli/main.py", "runtime/rust/Cargo.toml", "mochic.py", "files"):
        for damage in (Path.unlink, lambda path: path.write_text("")):
            damage(home / name)
            assert subprocess.check_output([pex, "--version"], env=env) == version
            assert (home / name).read_text()


def test_the_least_recently_used_entries_are_evicted(tmp_path):
    cache = Cache(str(tmp_path))
    for age, key in enumerate("ab"):
        os.utime(f"{cache.entry('kind', key, len, keep=2)}/.finished", (age, age))
    cache.entry("kind", "a", len, keep=2)
    cache.entry("kind", "c", len, keep=2)
    assert sorted(os.listdir(tmp_path / "kind")) == ["a", "a.lock", "c", "c.lock"]
