"""The fixtures, from the wheel, on a real server and two workers that have only a bare system."""

import re
import shutil
import zipfile
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.cache.machines import CRATE, PROGRAM
from tests.e2e.stock import documented, output
from tests.e2e.workers import PAGE, SECRET, held, on_workers, stand_in_for_graalvm, team
from tests.maven_repository import Repository
from tests.plugin.harness import CHECKOUT, Repo

# That one needs Pants' Java and Python backends. tests/plugin/test_mixed.py builds it.
FIXTURES = sorted({path.name for path in (CHECKOUT / "fixtures").iterdir()} - {"shipping"})
MORE = {
    **PROGRAM,
    **CRATE,
    "image/BUILD": """
        mochi_jvm_binary(name="image", main="main.mochi", format="jlink", skip_mochi_lint=True)
        """,
    "image/main.mochi": """
        @maven("t:data:1")
        import "java/lang/Math"

        print(Math.floorMod(-1, 43))
        """,
}


@pytest.fixture(scope="module")
def repo(wheel, tmp_path_factory):
    """It has been through every goal once. `local` and `remote` say what ran where."""
    directory = tmp_path_factory.mktemp("remote")
    maven = Repository(directory / "maven")
    maven.publish("t:data:1")
    with team(directory, wheel) as repo, maven.served(login=f"me:{SECRET}") as mirror:
        repo.env["PANTS_COURSIER_REPOS"] = repr([mirror.url])
        repo.copy_fixtures(*FIXTURES)
        repo.write(MORE)
        repo.local, repo.remote = [], []
        for goals in (["generate-lockfiles"], ["lint", "check", "test", "package", "::"]):
            repo.local += repo.pants(*goals).processes
            repo.remote += on_workers(repo)
        repo.first_upload = repo.tap.sent
        yield repo


def test_every_goal_runs_and_what_was_built_works(repo):
    dist = repo.root / "dist"
    assert output("java", "-jar", dist / "app/app.jar") == "42\n"
    assert output(dist / "image/image/bin/image") == output(dist / "tool/tool/bin/tool") == "42\n"
    assert output(dist / "bill/split/bin/split", "1", "zoë") == "zoë pays 1.00\n"
    assert output(dist / "apps.traffic/native") == "half and whole\n"
    tests = {f"Test {path.relative_to(repo.root)}" for path in repo.root.glob("*/*_test.mochi")}
    assert len(tests) > 9 and tests <= set(repo.remote)
    for step in ("Check", "Lint", "Compile", "Link the Java", "Link the native", "Build the exec"):
        assert any(each.startswith(step) for each in repo.remote), step


def test_only_the_steps_that_the_manual_lists_run_on_the_client(repo):
    manual = (CHECKOUT / "docs" / PAGE).read_text("utf-8").partition("## What runs on the client")
    listed = re.findall(r"`([A-Z][a-z]+(?: [a-z]+)*)", manual[2].partition("\n## ")[0])
    assert "Fetch t:data:1" in repo.local
    assert [each for each in repo.local if not each.startswith(tuple(listed))] == []


def test_a_login_is_used_and_never_sent_to_the_server(repo):
    assert "data.txt" in zipfile.ZipFile(repo.root / "dist/image/image/lib/program.jar").namelist()
    assert repo.tap.sent and not repo.tap.saw_the_secret


def test_a_toolchain_is_uploaded_once(repo):
    stored = sum(path.stat().st_size for path in repo.cluster.files.rglob("*") if path.is_file())
    assert 500e6 < repo.first_upload < 1.1 * stored


@pytest.mark.thorough
def test_the_gate_gets_the_same_bytes_on_this_machine(repo):
    verdicts = repo.pants("mochi-reproduce", "::").stdout.splitlines()
    [native] = (each for each in verdicts if not each.endswith(" is identical."))
    assert re.fullmatch(r"\? apps/traffic:native .* Its inputs match\.", native)
    assert len(verdicts) > 10


def test_a_body_edit_uploads_little_and_runs_its_library_and_the_packaging(repo):
    repo.pants("package", "app")
    repo.edit("geo/geo.mochi", "width * height", "height * width")
    before = repo.tap.sent
    assert repo.pants("package", "app").processes == []
    assert repo.tap.sent - before < 1e6
    ran = [re.sub(r"^Scan.*", "Scan", each) for each in on_workers(repo)]
    assert ran == ["Assemble the jar of app/main", "Compile geo", "Scan"]


def test_a_worker_has_no_tool_and_no_file_of_the_client(repo):
    absent = [repo.root, CHECKOUT, *(f"/usr/bin/{n}" for n in ("python3", "java", "cc", "rustc"))]
    checks = "".join(f'  expect !fs.exists("{path}")\n' for path in absent)
    repo.write(
        {
            "bare/BUILD": "mochi_tests()",
            "bare/bare_test.mochi": 'import "std/fs"\n\ntest "bare" {\n'
            f'  expect fs.exists("/usr/bin/env")\n{checks}}}\n',
        }
    )
    repo.pants("test", "bare:")
    assert "Test bare/bare_test.mochi" in on_workers(repo)


def test_a_file_is_formatted_and_an_error_is_located(repo):
    repo.write({"odd/BUILD": "mochi_library()", "odd/odd.mochi": "export fun f():int{return x}"})
    repo.pants("fmt", "odd:")
    assert repo.read("odd/odd.mochi").startswith("export fun f(): int {")
    assert "odd/odd.mochi:" in repo.fails("check", "odd:")
    shutil.rmtree(repo.root / "odd")


def image_named(repo, name):
    """Its arguments make it a step that no cache has."""
    build = f'mochi_native_image(name="{name}", binary="app:app", args=["-D{name}"])'
    repo.write({f"{name}/BUILD": build})
    return repo.root / f"dist/{name}/{name}"


def test_an_installed_toolchain_is_looked_for_on_the_worker(repo):
    image, option = image_named(repo, "own"), "--mochi-graalvm-path=/work/installed"
    error = repo.fails(option, "package", "own")
    assert "On the worker" in error and "/work/installed is not a GraalVM" in error
    for name in repo.cluster.workers:
        stand_in_for_graalvm(repo.cluster.directory / name / "installed")
    repo.pants(option, "package", "own")
    assert output(image) == "half and whole\n"


def test_the_environment_field_chooses_the_workers_for_a_target(repo):
    repo.write(
        {
            "far/BUILD": """
                mochi_jvm_binary(name="far", main="main.mochi", environment="workers")
                mochi_tests(name="tests", environment="workers")
                """,
            "far/main.mochi": 'print("far")',
            "far/far_test.mochi": 'test "far" { expect true }',
            "near/BUILD": "mochi_library()",
            "near/near.mochi": "export fun f() {}",
        }
    )
    run = repo.pants("--mochi-environment=", "check", "test", "package", "far:", "near:")
    assert run.ran("Check") == ["near/near"] and not run.ran("Compile") and not run.ran("Test")
    expected = {"Check far/main", "Compile far/main", "Test far/far_test.mochi"}
    assert expected <= set(on_workers(repo))
    assert output("java", "-jar", repo.root / "dist/far/far.jar") == "far\n"
    for name in ("far", "near"):
        shutil.rmtree(repo.root / name)


def test_with_no_named_environment_only_downloads_stay_on_the_client(repo, tmp_path):
    settings = documented(PAGE, "remote").replace("grpc://127.0.0.1:50971", repo.tap.address)
    config = settings.removeprefix("[GLOBAL]").partition("[environments")[0]
    maven = Repository(tmp_path / "maven")
    maven.publish("t:whole:1")
    store = repo.root.parent / "cache/pants/lmdb_store"
    env = {"PANTS_COURSIER_REPOS": repr([maven.url])}
    with Repo(tmp_path / "repo", config=config, store=store, env=env) as whole:
        whole.write({**PROGRAM, "app/main.mochi": '@maven("t:whole:1")\nprint(1)'})
        whole.pants("generate-lockfiles")
        assert whole.pants("package", "app").processes == ["Fetch t:whole:1"]
        assert "Assemble the jar of app/main" in on_workers(whole)


def test_a_worker_that_is_killed_in_mid_step_costs_time(repo):
    image = image_named(repo, "killed")
    with ThreadPoolExecutor() as pool:
        with held(repo.cluster) as waiting_worker:
            build = pool.submit(repo.pants, "package", "killed")
            victim = waiting_worker(build)
            repo.cluster.kill(victim)
        build.result()
    repo.cluster.start_worker(victim)
    assert output(image) == "half and whole\n"


def test_evicted_blobs_cost_time(repo):
    repo.pants("package", "app")
    # A toolchain's large files are found missing in the same way, and would take long to send.
    for path in repo.cluster.files.rglob("*"):
        if path.is_file() and path.stat().st_size < 1e6:
            path.unlink()
    repo.edit("geo/geo.mochi", " * ", " * 2 * ")
    repo.pants("package", "app")
    assert output("java", "-jar", repo.root / "dist/app/app.jar") == "84\n"


def test_a_server_that_restarts_in_mid_step_costs_time_or_fails_clearly(repo):
    image = image_named(repo, "restarted")
    with ThreadPoolExecutor() as pool:
        with held(repo.cluster) as waiting_worker:
            build = pool.submit(repo.try_pants, "package", "restarted")
            waiting_worker(build)
            repo.cluster.kill("server")
            repo.cluster.start_server()
        run = build.result()
    if run.status:
        assert "Too many failures from server" in run.stderr and not image.exists()
        repo.pants("package", "restarted")
    assert output(image) == "half and whole\n"
