"""Locking with the real Coursier, against repositories that the tests make."""

import os
import shutil
import subprocess
import zipfile

import pytest

from tests.maven_repository import Repository, dependency, jar_bytes
from tests.transpiler.maven.wishes import COMMAND, failure, source, versions, wanting
from transpiler.diagnostics import CompileError
from transpiler.jvm.packaging.locked_jars import locked_jars
from transpiler.maven.coursier import Coursier
from transpiler.maven.lockfile import parse_lock, render_lock
from transpiler.maven.requirement import Requirement
from transpiler.maven.resolve import resolve
from transpiler.maven.store import Store


def test_every_jar_is_pinned_and_each_requirement_gets_only_its_own(repo, lock):
    repo.publish("t:leaf:1")
    repo.publish("t:leaf:2")
    repo.publish("t:mid:1", "t:leaf:2", dependency("t:absent:1", scope="test"))
    repo.publish("t:top:1", "t:mid:1", dependency("t:absent:1", optional="true"))
    repo.publish("t:lean:1", dependency("t:mid:1", exclude=["t:leaf"]))
    wanted = wanting("t:top:1", "t:lean:1", "t:leaf:1", '"t:top:1", exclude: ["t:leaf"]')
    locked, notices = lock(wanted)
    assert locked.requirements == {
        "t:top:1": ["t:top", "t:leaf", "t:mid"],
        "t:top:1 exclude=t:leaf": ["t:top", "t:mid"],
        "t:lean:1": ["t:lean", "t:mid"],
        "t:leaf:1": ["t:leaf"],
    }
    for jar in locked.jars.values():
        assert jar.sha256 == repo.sha256(str(jar.coordinate))
    assert notices == [
        "app/main.mochi:3 asks for t:leaf:1, but another dependency needs 2, which is locked."
    ]
    assert parse_lock(render_lock(locked, COMMAND).encode(), "x.lock", COMMAND) == locked


def test_pom_packaging_gives_its_children_and_its_jar_and_no_dangling_edge(repo, lock, download):
    repo.publish("t:child:1")
    repo.publish("t:real:1", packaging="pom")
    repo.publish("t:all:1", "t:child:1", "t:real:1", packaging="pom", jar=False)
    repo.publish("t:user:1", dependency("t:all:1", type="pom"))
    locked, _ = lock(wanting("t:all:1", "t:user:1"))
    assert locked.requirements == {
        "t:all:1": ["t:child", "t:real"],
        "t:user:1": ["t:user", "t:child", "t:real"],
    }
    assert locked.jars["t:user"].direct == ["t:child", "t:real"]
    assert "t:all" not in render_lock(locked, COMMAND).partition("[[entries]]")[2]
    download(locked, [repo.url])


def test_classifiers_have_separate_pins(repo, lock, download):
    repo.publish("t:lib:1", classifiers=["tests"])
    repo.publish("t:user:1", dependency("t:lib:1", type="test-jar"))
    locked, _ = lock(wanting('"t:lib:1", classifier: "tests"', "t:lib:1", "t:user:1"))
    assert locked.requirements == {
        "t:lib:1": ["t:lib"],
        "t:lib:1 classifier=tests": ["t:lib:tests"],
        "t:user:1": ["t:user", "t:lib:tests"],
    }
    assert locked.jars["t:lib"].sha256 == repo.sha256("t:lib:1")
    assert locked.jars["t:lib:tests"].sha256 == repo.sha256("t:lib:1", "-tests.jar")
    download(locked, [repo.url])


def test_old_and_new_names_of_a_relocated_artifact_give_one_jar(repo, lock):
    repo.publish("t:oldest:1", jar=False, moved="t:old")
    repo.publish("t:old:1", jar=False, moved="u:new")
    repo.publish("u:new:1")
    with repo.served() as server:
        locked, notices = lock(wanting("t:oldest:1", "u:new:1"), [server.url])
    assert locked.requirements == {"t:oldest:1": ["u:new"], "u:new:1": ["u:new"]}
    assert "t:oldest has moved to u:new, which is locked." in notices


def test_a_relocation_loop_is_an_error(repo, lock):
    repo.publish("t:a:1", jar=False, moved="t:b:1")
    repo.publish("t:b:1", jar=False, moved="t:a:1")
    assert "loop: t:a -> t:b -> t:a" in failure(lock, wanting("t:a:1"))


def test_a_bom_supplies_a_version_and_a_wildcard_exclusion(repo, lock):
    repo.publish("noise:one:1")
    repo.publish("t:kept:1")
    repo.publish("t:lib:7", "noise:one:1", "t:kept:1")
    managed = [dependency("t:lib:7", exclude=["noise:*"])]
    repo.publish("t:bom:1", packaging="pom", jar=False, managed=managed)
    locked, _ = lock(wanting('"t:bom:1", bom: true', "t:lib"))
    assert versions(locked) == {"t:lib": "7", "t:kept": "1"}
    assert "main.mochi:1: t:bom:1 has no jar" in failure(lock, wanting("t:bom:1"))
    message = failure(lock, wanting('"t:bom:1", bom: true', "t:unmanaged"))
    assert "app/main.mochi:2 asks for t:unmanaged" in message


def test_disjoint_ranges_name_both_requesters(repo, lock):
    repo.publish("t:lib:1")
    repo.publish("t:lib:2")
    repo.publish("t:user:1", "t:lib:[2,3)")
    message = failure(lock, wanting("t:lib:[1,2)", "t:user:1"))
    assert "app/main.mochi:1 wants [1,2)" in message
    assert "t:user:1 wants [2,3)" in message


def test_a_newer_version_changes_a_range_only_when_locking(repo, lock, download):
    repo.publish("t:lib:1.0")
    with repo.served() as server:
        locked, _ = lock(wanting("t:lib:[1,2)"), [server.url])
        repo.publish("t:lib:1.5")
        server.requests.clear()
        download(locked, [server.url])
        assert not [path for path in server.requests if "1.5" in path]
        assert versions(locked) == {"t:lib": "1.0"}
        assert versions(lock(wanting("t:lib:[1,2)"), [server.url]).lock) == {"t:lib": "1.5"}


def test_locks_made_through_two_mirrors_are_equal_and_interchangeable(repo, lock, download):
    repo.publish("t:leaf:1")
    repo.publish("t:a:1", "t:leaf:1")
    repo.publish("t:b:1")
    with repo.served() as one, repo.served() as two:
        first, _ = lock(wanting("t:a:1", "t:b:1"), [one.url])
        second, _ = lock(wanting("t:b:1", "t:a:1"), [two.url])
        download(first, [two.url])
        download(second, [one.url])
    assert render_lock(first, COMMAND) == render_lock(second, COMMAND)
    assert "127.0.0.1" not in render_lock(first, COMMAND)


@pytest.mark.parametrize("throttled", ["", ".jar"])
def test_the_second_mirror_serves_when_the_first_answers_429(repo, lock, download, throttled):
    repo.publish("t:lib:1")
    with repo.served(throttled=throttled) as busy, repo.served() as idle:
        locked, _ = lock(wanting("t:lib:1"), [busy.url, idle.url])
        download(locked, [busy.url, idle.url])
    assert busy.requests
    assert idle.requests.count("/t/lib/1/lib-1.jar") == 2


def test_the_first_repository_wins_and_other_bytes_show_both_digests(
    repo, lock, download, tmp_path
):
    other = Repository(tmp_path / "other")
    repo.publish("t:lib:1")
    other.publish("t:lib:1", jar={"lib.txt": "altered"})
    locked, _ = lock(wanting("t:lib:1"), [repo.url, other.url])
    assert locked.jars["t:lib"].sha256 == repo.sha256("t:lib:1")
    for message in (
        failure(download, locked, [other.url, repo.url]),
        failure(lock, wanting("t:lib:1"), [other.url, repo.url], previous=locked),
    ):
        assert repo.sha256("t:lib:1") in message and other.sha256("t:lib:1") in message


def test_logins_come_from_netrc_or_the_environment(repo, lock, download, tmp_path):
    repo.publish("t:lib:1")
    (tmp_path / ".netrc").write_text("machine 127.0.0.1 login ada password s3=cr:et\n")
    with repo.served(login="ada:s3=cr:et") as server:
        message = failure(lock, wanting("t:lib:1"), [server.url.replace("//", "//ada:wrong@")])
        assert "COURSIER_CREDENTIALS" in message and "wrong" not in message
        locked, _ = lock(wanting("t:lib:1"), [server.url], HOME=str(tmp_path))
        download(locked, [server.url], COURSIER_CREDENTIALS="127.0.0.1 ada:s3=cr:et")


def test_a_damaged_netrc_is_named_but_not_quoted(lock, tmp_path):
    (tmp_path / "logins").write_text("machine example login ada password two words\n")
    message = failure(lock, wanting("t:lib:1"), NETRC=str(tmp_path / "logins"))
    assert "logins" in message and "words" not in message


def test_branches_that_bump_unrelated_artifacts_merge_cleanly(repo, lock, tmp_path):
    for coordinate in ("t:a:1", "t:a:2", "t:b:1", "t:b:2"):
        repo.publish(coordinate)
    for name, (a, b) in {"base": "11", "ours": "21", "theirs": "12", "both": "22"}.items():
        locked, _ = lock(wanting(f"t:a:{a}", f"t:b:{b}"))
        (tmp_path / name).write_text(render_lock(locked, COMMAND))
    subprocess.run(["git", "merge-file", "ours", "base", "theirs"], cwd=tmp_path, check=True)
    assert (tmp_path / "ours").read_text() == (tmp_path / "both").read_text()


def test_local_jars_and_urls_take_the_place_of_the_repositorys(repo, lock, download, tmp_path):
    repo.publish("t:local:2")
    repo.publish("t:user:1", "t:local:2")
    (tmp_path / "local.jar").write_bytes(jar_bytes({"local.txt": "mine"}))
    (repo.root / "loose.jar").write_bytes(jar_bytes({"loose.txt": "loose"}))
    with repo.served() as server:
        local = Requirement("local", "lib:local", "t:local:1", jar=str(tmp_path / "local.jar"))
        loose = Requirement("loose", "lib:loose", "t:loose:1", url=f"{server.url}/loose.jar")
        locked, _ = lock([local, loose, *wanting("t:user:1")])
        assert versions(locked) == {"t:local": "1", "t:loose": "1", "t:user": "1"}
        assert locked.jars.pop("t:local").path == local.jar
        download(locked, [repo.url])


def test_an_unknown_artifact_names_the_line_that_asks_for_it(repo, lock):
    repo.publish("t:lib:1")
    message = failure(lock, wanting("t:lib:1", "t:typo:1"))
    assert "not found" in message
    assert "app/main.mochi:2 asks for t:typo:1" in message and "main.mochi:1" not in message


@pytest.mark.parametrize(
    ("pragmas", "expected"),
    [
        (["t:a:1", "t:b:1", "t:a:2"], "main.mochi:1 asks for 1\n  app/main.mochi:3 asks for 2"),
        (["t:a"], "main.mochi:1: t:a has no version"),
        (["t:a:../../x"], "main.mochi:1: 't:a:../../x' is not a Maven coordinate"),
        (["t:a:1,url=x"], "is not a Maven coordinate"),
        (['"t:a:1", classifier: "a/b"'], "is not a classifier"),
        (['"t:a:1", exclude: ["t:<b>"]'], "is not an exclusion"),
    ],
)
def test_bad_requirements_are_refused_before_coursier_runs(tmp_path, pragmas, expected):
    coursier = Coursier(str(tmp_path / "no-coursier"), [], {})
    assert expected in failure(resolve, wanting(*pragmas), coursier, Store(tmp_path), None)


def test_a_broken_lockfile_gives_a_plain_error(repo, lock):
    repo.publish("t:leaf:1")
    repo.publish("t:top:1", "t:leaf:1")
    text = render_lock(lock(wanting("t:top:1")).lock, COMMAND)
    header, _, top = text.split("[[entries]]")
    for broken, expected in {
        f"{header}[[entries]]{top}": "t:top:1 needs t:leaf, but does not pin it",
        text.replace("[[entries]]", "<<<<<<< ours\n[[entries]]"): "merge conflict at line",
        text.replace("mochi_lock_version = 1", "mochi_lock_version = 2"): "has format 2",
        text.replace("file_digest", "digest"): "an item has no 'file_digest'",
        text.replace('fingerprint = "', 'fingerprint = "../'): "is no SHA-256",
        text[:-30]: "damaged",
        "entries = 1": "damaged",
    }.items():
        message = failure(parse_lock, broken.encode(), "x.lock", COMMAND)
        assert message.startswith("x.lock: ") and expected in message and COMMAND in message
    saved_on_windows = ("\ufeff" + text.replace("\n", "\r\n")).encode()
    assert parse_lock(saved_on_windows, "", "") == parse_lock(text.encode(), "", "")


def test_mochic_takes_the_locked_jars_and_then_needs_no_repository(
    cs, repo, lock, tmp_path, monkeypatch
):
    repo.publish("t:leaf:1")
    repo.publish("t:top:1", "t:leaf:1")
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    monkeypatch.setenv("PATH", f"{cs.parent}{os.pathsep}{os.environ['PATH']}")
    (tmp_path / "pants.toml").write_text(
        f'[jvm]\nresolves = {{ main = "x.lock" }}\n[coursier]\nrepos = ["{repo.url}"]\n'
    )
    files, start = [source('"t:top:1"')], tmp_path / "app"
    with pytest.raises(CompileError, match=f"(?s)app/main.mochi:1:1.*{COMMAND}"):
        locked_jars(files, start)
    (tmp_path / "x.lock").write_text(render_lock(lock(wanting("t:top:1")).lock, COMMAND))
    with pytest.raises(CompileError, match=r"main\.mochi:2:1: error: no lockfile pins t:top:2"):
        locked_jars([source('"t:top:1"', '"t:top:2"')], start)
    jars = locked_jars(files, start)
    assert [zipfile.ZipFile(jar.path).namelist() for jar in jars] == [["top.txt"], ["leaf.txt"]]
    shutil.rmtree(repo.root)
    assert locked_jars(files, start) == jars
