"""`mochi-reproduce`, through Pants. test_records.py has the cases that need no build."""

import json
import re
import shlex
import subprocess
from hashlib import sha256

import pytest

from tests.cache.machines import CRATE, NATIVE_IMAGE, PROGRAM, Machine
from tests.maven_repository import Repository
from tests.plugin.harness import CHECKOUT

JAR_STEP = "transpiler/jvm/steps/jar.py"


@pytest.fixture(scope="module")
def machine(tmp_path_factory):
    directory = tmp_path_factory.mktemp("reproduce")
    maven = Repository(directory / "maven")
    maven.publish("t:data:1")
    env = {"PANTS_COURSIER_REPOS": repr([maven.url])}
    backends = ["pants.backend.shell"]
    with Machine(directory, backends=backends, own_named_caches=False, env=env) as machine:
        main = '@maven("t:data:1")\n' + PROGRAM["app/main.mochi"]
        machine.write({**PROGRAM, **CRATE, **NATIVE_IMAGE, "app/main.mochi": main})
        machine.edit("tool/BUILD", "main=", "source_only=True, main=")
        machine.pants("generate-lockfiles")
        machine.maven = maven
        yield machine


def in_the_workflow(option, record):
    """The arguments of the `pants` command that has the option."""
    workflow = (CHECKOUT / "docs/reproducible.yml").read_text()
    [command] = re.findall(rf"run: pants (.*{option}=.*)", workflow)
    return shlex.split(re.sub(rf"{option}=\S+", f"{option}={record}", command))


@pytest.fixture(scope="module")
def recorded(machine):
    return machine.pants("package", *in_the_workflow("--record", "out/record.json"))


def test_each_step_runs_again_and_a_native_image_is_never_a_pass(recorded):
    jar, image, crate = recorded.stdout.splitlines()
    assert (jar, crate) == ("✓ app:app is identical.", "✓ tool:tool is identical.")
    assert image.startswith("? native:native is not reproducible: `Link the native image")
    assert image.endswith("Its inputs match.")
    # Locking has built the compiler already.
    assert recorded.processes.count("Build the Mochi compiler") == 1
    assert recorded.ran("Compile") == ["app/main", "app/main", "geo", "geo"]
    assert recorded.stderr.count("Wrote dist/app/app.jar\n") == 1


def test_the_record_has_the_hashes_of_what_went_in_and_came_out(machine, recorded):
    text = machine.read("out/record.json")
    record = json.loads(text)
    assert (record["format"], record["version"]) == ("mochi-build-record", 1)
    outputs = [each["outputs"].items() for each in record["artifacts"].values()]
    assert dict(file for each in outputs for file in each) == machine.dist()
    assert record["sources"] == {
        path: sha256((machine.root / path).read_bytes()).hexdigest()
        for path in (
            *("3rdparty/jvm/default.lock", "app/main.mochi", "geo/geo.mochi"),
            *("tool/main.c", "tool/main.mochi"),
        )
    }
    assert list(record["dependencies"].values()) == [machine.maven.sha256("t:data:1")]
    assert list(record["toolchains"]) == ["mochic", "cc", "graalvm", "jdk", "python"]
    assert str(machine.directory) not in text


def test_against_a_record_with_one_source_edited_and_strictly(machine, recorded):
    machine.edit("tool/main.c", "return 6", "return 5")
    run = machine.try_pants(
        "--mochi-reproduce-strict", *in_the_workflow("--against", "out/record.json")
    )
    assert run.status == 1
    own, _, against = run.stdout.partition("Against out/record.json:\n")
    assert [line[:1] for line in own.splitlines()] == ["✓", "✕", "✓", ""]
    assert against.splitlines()[0] == "✓ app:app is identical."
    assert against.splitlines()[2:] == [
        "✕ tool:tool differs: tool/tool.cdx.json, tool/tool/cffi/tool/main.c",
        "The source tool/main.c differs.",
    ]


def test_the_user_may_set_the_options_that_the_second_build_sets(machine, tmp_path):
    flags = ["--no-pantsd", "--local-cache", f"--local-execution-root-dir={tmp_path}"]
    assert machine.pants(*flags, "mochi-reproduce", "app").stdout == "✓ app:app is identical.\n"


def test_a_missing_record_is_refused_before_anything_is_built(machine):
    error = machine.fails("mochi-reproduce", "--against=absent.json", "::")
    assert "Cannot read absent.json: No such file" in error
    assert "again, with no cache" not in error


def test_comparing_nothing_is_a_failure(machine):
    assert "Nothing was compared" in machine.fails("mochi-reproduce", "geo:")


def test_a_resource_that_is_generated_anew_each_time_is_caught(machine):
    machine.write(
        {
            "stamped/main.mochi": "print(1)",
            "stamped/BUILD": """
                archive(name="tar", format="tar", packages=[":stamped"])
                archive(name="zip", format="zip", packages=["native"])
                shell_command(name="stamp", command="echo $PWD >stamp.txt", output_files=["*.txt"])
                experimental_wrap_as_resources(name="resource", inputs=[":stamp"])
                mochi_jvm_binary(main="main.mochi", dependencies=[":resource"])
                """,
        }
    )
    run = machine.try_pants("mochi-reproduce", "--diffoscope=", "stamped:")
    assert run.status == 1, run.stderr
    assert "✕ stamped:stamped differs: stamped/stamped.jar" in run.stdout
    assert (
        "✕ stamped:tar has other inputs: stamped/tar.tar!stamped/stamped.jar!stamped/stamp.txt"
        in run.stdout
    )
    assert "? stamped:zip is not reproducible: `Link the native image" in run.stdout
    assert "It was given other inputs, which no earlier Mochi step made" in run.stdout
    assert "stamped/stamp.txt" in run.stdout and "diffoscope" not in run.stdout


def test_a_step_that_depends_on_its_surroundings_is_named_with_its_entries(machine):
    planted = """
    import os, time, zipfile
    with zipfile.ZipFile(request["output"], "a") as jar:
        for name, value in {
            "clock": time.gmtime().tm_year,
            "environment": os.environ.get("USER"),
            "file-time": time.gmtime(os.stat("__request.json").st_mtime).tm_year,
            "order": os.listdir("/"),
            "path": len(os.getcwd()),
            "steady": 1,
            "umask": os.umask(0),
            "zone": time.tzname,
        }.items():
            jar.writestr(zipfile.ZipInfo(name), str(value))
    for notice in"""
    machine.edit_checkout(JAR_STEP, "\n    for notice in", planted)
    run = machine.try_pants("mochi-reproduce", "app", umask=0o022)
    assert run.status == 1, run.stderr
    report, _, diffoscope = run.stdout.partition("\n\ndiffoscope:\n")
    varied = ("clock", "environment", "file-time", "order", "path", "umask", "zone")
    assert report.splitlines() == [
        "✕ app:app differs: app/app.jar, app/app.jar.cdx.json",
        "",
        "The first step that diverged is `Assemble the jar of app/main`.",
        "  program.jar",
        *(f"    {name}: contents" for name in varied),
    ]
    assert "+second-builder" in diffoscope


def test_the_workflow_to_copy_passes_actionlint():
    command = ["actionlint", "-no-color", CHECKOUT / "docs/reproducible.yml"]
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    assert (done.returncode, done.stdout + done.stderr) == (0, "")
