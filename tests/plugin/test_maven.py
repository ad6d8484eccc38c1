"""`@maven` and `jvm_artifact` through Pants. tests/transpiler/maven has the resolver's cases."""

import hashlib
import os
import shutil
import subprocess
import tomllib
import uuid
import zipfile

import pytest

from tests.maven_repository import Repository, jar_bytes
from tests.plugin.harness import CHECKOUT

LOCKFILE = "3rdparty/jvm/default.lock"
BINARY = 'mochi_jvm_binary(name="app", main="main.mochi")\n'


@pytest.fixture
def maven(repo, tmp_path, monkeypatch):
    repository = Repository(tmp_path / "maven")
    monkeypatch.setenv("PANTS_COURSIER_REPOS", repr([repository.url]))
    return repository


def program(directory, *pragmas, build=BINARY, body='print("ran")'):
    source = "".join(f"@maven({each})\n" for each in pragmas) + body + "\n"
    return {f"{directory}/BUILD": build, f"{directory}/main.mochi": source}


def carried(repo, jar):
    """The text files of a built jar, of which each test artifact has one."""
    with zipfile.ZipFile(repo.root / "dist" / jar) as archive:
        return {n: archive.read(n).decode() for n in archive.namelist() if n.endswith(".txt")}


def unseen_jar():
    """Entries that no earlier run has left in this machine's store of jars."""
    return {"unseen.txt": uuid.uuid4().hex}


def test_a_program_carries_what_it_imports_or_lists_and_no_more(repo, maven):
    maven.publish("t:leaf:1")
    maven.publish("t:top:1", "t:leaf:1", classifiers=["tests"])
    maven.publish("t:listed:1")
    lists = 'mochi_jvm_binary(name="app", main="main.mochi", dependencies={})'
    repo.write(
        {
            "lib/BUILD": "mochi_library()",
            "lib/lib.mochi": 'package lib\n@maven("t:top:1")\nexport fun one(): int { return 1 }\n',
            **program("imports", body='import "lib"\nprint(lib.one())'),
            **program("classified", '"t:top:1", classifier: "tests", exclude: ["t:leaf"]'),
            **program("plain"),
            **program("lists", build=lists.format(["vendor:listed", "vendor:own", "vendor:data"])),
            "vendor/BUILD": """
                jvm_artifact(name="listed", group="t", artifact="listed", version="1")
                jvm_artifact(name="own", group="t", artifact="own", version="1", jar="own.jar")
                resources(name="data", sources=["*.txt"])
                """,
            "vendor/own.jar": jar_bytes({"own.txt": "ours"}),
            "vendor/data.txt": "data",
        }
    )
    repo.pants("generate-lockfiles")
    repo.pants("package", "::")
    assert carried(repo, "imports/app.jar") == {"top.txt": "t:top:1", "leaf.txt": "t:leaf:1"}
    assert carried(repo, "classified/app.jar") == {"top-tests.txt": "t:top:1"}
    assert carried(repo, "plain/app.jar") == {}
    assert carried(repo, "lists/app.jar") == {
        "listed.txt": "t:listed:1",
        "own.txt": "ours",
        "vendor/data.txt": "data",
    }

    locked = hashlib.sha256((repo.root / "vendor/own.jar").read_bytes()).hexdigest()
    altered = jar_bytes({"own.txt": "altered"})
    repo.write({"vendor/own.jar": altered})
    error = repo.fails("package", "lists:app")
    assert locked in error and hashlib.sha256(altered).hexdigest() in error


def test_a_missing_stale_or_broken_lockfile_says_where_and_what_to_run(repo, maven):
    maven.publish("t:a:1")
    maven.publish("t:a:2")
    repo.write(program("app", '"t:a:1"'))
    error = repo.fails("package", "::")
    assert f"{LOCKFILE} does not exist" in error
    assert "app/main.mochi:1: t:a:1 is not locked" in error
    assert "Run `./pants generate-lockfiles`." in error

    repo.pants("generate-lockfiles")
    repo.edit("app/main.mochi", "t:a:1", "t:a:2")
    error = repo.fails("package", "::")
    assert "is out of date" in error and "app/main.mochi:1: t:a:2 is not locked" in error

    repo.write({LOCKFILE: f"<<<<<<< ours\n{repo.read(LOCKFILE)}=======\n>>>>>>> theirs\n"})
    assert "merge conflict at line 1" in repo.fails("package", "::")
    repo.pants("generate-lockfiles")
    repo.pants("package", "::")
    assert carried(repo, "app/app.jar") == {"a.txt": "t:a:2"}


def test_a_failed_resolve_names_its_cause_and_leaves_the_lockfile_whole(repo, maven):
    maven.publish("t:a:1")
    repo.write(program("app", '"t:a:1"'))
    repo.pants("generate-lockfiles")
    before = repo.read(LOCKFILE)

    repo.write(program("other", '"t:absent:1"'))
    assert "other/main.mochi:1 asks for t:absent:1" in repo.fails("generate-lockfiles")
    repo.write(program("other", "t:a:1"))
    assert "other/main.mochi:1:8" in repo.fails("generate-lockfiles")
    repo.write({"other/BUILD": 'jvm_artifact(name="a", group="t", artifact="a", version="2")'})
    error = repo.fails("generate-lockfiles")
    assert "app/main.mochi:1 asks for 1" in error and "other:a asks for 2" in error
    assert repo.read(LOCKFILE) == before


def test_each_resolve_has_its_own_versions_and_boms(repo, maven, monkeypatch):
    resolves = {"jvm-default": LOCKFILE, "next": "3rdparty/jvm/next.lock"}
    monkeypatch.setenv("PANTS_JVM_RESOLVES", repr(resolves))
    maven.publish("t:a:1")
    maven.publish("t:a:2")
    maven.publish("t:bom:1", jar=False, packaging="pom", managed=["t:a:2"])
    in_next = 'mochi_jvm_binary(name="app", main="main.mochi", resolve="next")'
    repo.write(program("old", '"t:a:1"'))
    repo.write(program("new", '"t:bom:1", bom: true', '"t:a"', build=in_next))
    repo.pants("generate-lockfiles")
    repo.pants("package", "::")
    assert carried(repo, "old/app.jar") == {"a.txt": "t:a:1"}
    assert carried(repo, "new/app.jar") == {"a.txt": "t:a:2"}

    repo.write(
        {"old/BUILD": "mochi_library()", **program("new", build=in_next, body='import "old"')}
    )
    repo.write({"old/main.mochi": '@maven("t:a:1")\nexport fun one(): int { return 1 }\n'})
    error = repo.fails("package", "new:app")
    assert "needs artifacts of another resolve" in error and "old/main.mochi:1" in error


def test_a_new_machine_fetches_checks_and_then_needs_no_network(repo, maven, monkeypatch):
    """The lockfile is made for other bytes and edited, so that this machine has not seen them."""
    maven.publish("t:a:1")
    repo.write(program("app", '"t:a:1"'))
    repo.pants("generate-lockfiles")
    [entry] = tomllib.loads(repo.read(LOCKFILE))["entries"]
    entries = unseen_jar()
    maven.publish("t:a:1", jar=entries)
    locked = maven.sha256("t:a:1")
    repo.edit(LOCKFILE, entry["file_digest"]["fingerprint"], locked)

    maven.publish("t:a:1", jar=unseen_jar())
    error = repo.fails("package", "::")
    assert locked in error and maven.sha256("t:a:1") in error

    maven.publish("t:a:1", jar=entries)
    secret = uuid.uuid4().hex
    with maven.served(throttled="") as busy, maven.served(login=f"me:{secret}") as mirror:
        monkeypatch.setenv("PANTS_COURSIER_REPOS", repr([busy.url, mirror.url]))
        assert "COURSIER_CREDENTIALS" in repo.fails("package", "::")
        login = {"COURSIER_CREDENTIALS": f"127.0.0.1 me:{secret}"}
        run = repo.pants("package", "::", env=login)
    assert run.ran("Download") == ["1 locked jar"]
    # Between them, these hold the logs and all that a cache key is made of.
    patterns = ("repo.store/**/*.mdb", "repo.processes.full", "repo/.pants.d/*.log")
    files = [path for pattern in patterns for path in repo.root.parent.glob(pattern)]
    kept = b"".join(path.read_bytes() for path in files) + run.stderr.encode()
    assert b"maven_download" in kept and b'"access"' in kept
    assert secret.encode() not in kept

    shutil.rmtree(maven.root)
    repo.edit("app/main.mochi", "ran", "ran again")
    repo.pants("package", "::")
    assert carried(repo, "app/app.jar") == entries


def test_lint_reports_an_artifact_from_which_nothing_is_imported(repo, maven):
    maven.publish("t:used:1", jar={"t/Used.class": ""})
    maven.publish("t:idle:1", jar={"t/Idle.class": ""})
    body = 'import "java/t/Used" as Used\nUsed.run()'
    repo.write(program("app", '"t:used:1"', '"t:idle:1"', body=body))
    repo.pants("generate-lockfiles")
    error = repo.fails("lint", "--only=mochi-lint", "::")
    assert "nothing is imported from `t:idle:1`" in error and "from `t:used:1`" not in error


def test_a_change_to_the_lockfile_alone_selects_what_uses_it(repo, maven):
    maven.publish("t:a:1")
    maven.publish("t:listed:1")
    lists = 'mochi_jvm_binary(name="app", main="main.mochi", dependencies=["vendor"])'
    repo.write(
        {
            "lib/BUILD": "mochi_library()",
            "lib/lib.mochi": '@maven("t:a:[1,2)")\nexport fun one(): int { return 1 }\n',
            **program("imports", body='import "lib"\nprint(lib.one())'),
            **program("lists", build=lists),
            **program("plain"),
            "vendor/BUILD": 'jvm_artifact(group="t", artifact="listed", version="1")',
            ".gitignore": ".*\n",
        }
    )
    repo.pants("generate-lockfiles")
    git = ["git", "-C", repo.root, "-c", "user.name=Test", "-c", "user.email=test@example.com"]
    try:
        for command in (["init", "-q"], ["add", "."], ["commit", "-qm", "Start"]):
            subprocess.run([*git, *command], check=True)
        maven.publish("t:a:1.1")
        repo.pants("generate-lockfiles")
        changed = ("--changed-since=HEAD", "--changed-dependents=transitive")
        run = repo.pants(*changed, "--filter-target-type=mochi_jvm_binary", "list")
    finally:
        shutil.rmtree(repo.root / ".git")
        (repo.root / ".gitignore").unlink()
    assert run.stdout.split() == ["imports:app", "lists:app"]


@pytest.mark.parametrize(
    ("change", "step"),
    [
        ("del lockfile.RequestedJVMUserResolveNames", "plans the lockfiles"),
        ("inspect.getsource = lambda module: ''", "plans the lockfiles"),
        ("del coursier_fetch.CoursierFetchRequest.field_sets", "fetches a `jvm_artifact`"),
    ],
)
def test_the_plugin_stops_if_pants_has_changed_what_it_replaces(change, step):
    script = [
        "import inspect",
        "from pants.jvm.goals import lockfile",
        "from pants.jvm.resolve import coursier_fetch",
        "from mochi.maven import takeover",
        change,
        "takeover.take_over_locking(object)",
        "takeover.take_over_fetching()",
    ]
    command = [os.environ["MOCHI_PANTS_PYTHON"], "-c", "\n".join(script)]
    plugins = CHECKOUT / "pants-plugins"
    done = subprocess.run(command, cwd=plugins, capture_output=True, text=True, check=False)
    assert f"has changed how Pants {step}" in done.stderr
