"""A repository outside this checkout, set up as docs/installation.md says, with a stock Pants."""

import os
import re
import shutil
import subprocess
import sys
import zipfile

import pytest

from tests.e2e.stock import PANTS_PYTHON, StockRepo, bare_machine, documented, output
from tests.editors.client import Client
from tests.maven_repository import Repository
from tests.plugin.harness import CHECKOUT

BUILD_FILES = {
    "shapes/BUILD": "mochi_library()",
    "app/BUILD": """
        mochi_jvm_binary(name="app", main="main.mochi")
        mochi_rust_crate(name="rs", main="main.mochi")
        """,
}
TOUR = """["données.csv", "-Dkept"]
24
ZOË 400000
ŁUKASZ 854000
75
1267650600228229401496703205376
héllo ✓
"""
JAVA = {
    "use/BUILD": 'java_sources()\ndeploy_jar(name="app", main="use.Use", dependencies=[":use"])',
    "use/Use.java": """
        package use;

        import dev.mochi.user.counter.Counter;

        public final class Use {
          public static void main(String[] args) {
            System.out.println(Counter.next(41));
          }
        }
        """,
    "counter/BUILD": "mochi_library()",
    "counter/counter.mochi": "package counter\nexport fun next(n: int): int { return n + 1 }",
}


def write_programs(repo):
    repo.write(BUILD_FILES)
    repo.copy("shapes", "app")


def check_jar_and_crate(repo):
    assert output("java", "-jar", repo.root / "dist/app/app.jar") == "área 42\n"
    assert output(repo.root / "dist/app/rs/bin/rs") == "área 42\n"


def lines_to_add(error):
    return error.partition("Add these lines to pants.toml:\n\n")[2].strip() + "\n"


def test_java_is_refused_with_the_manuals_lines_and_then_builds_with_them(wheel, tmp_path):
    manual = documented("mixed.md", "java")
    [backend] = re.findall("backend_packages.*\n", manual)
    with StockRepo.from_wheel(tmp_path / "repo", wheel, f"[GLOBAL]\n{backend}") as repo:
        repo.write(JAVA)
        # With the machine's JDK for its tools, Pants tries to download none.
        tools = "--jvm-tool-jdk=system"
        too_old = repo.fails(tools, "check", "use::", timeout=400)
        assert '"temurin:1.11", which is JDK 11. use/Use.java uses `dev.mochi.user.' in too_old
        assert lines_to_add(too_old) == manual[manual.index("[jvm]") :]

        repo.configure(lines_to_add(too_old))
        repo.pants("generate-lockfiles")
        said = repo.pants("check", "package", "::", timeout=400).stderr
        # Nailgun would hang on this JDK, and yet it serves the compiler.
        servers = re.findall("Starting new nailgun server.*", said)
        assert servers and all("mochic.py" in each for each in servers)
        assert output("java", "-jar", repo.root / "dist/use/app.jar") == "42\n"
        closed = repo.fails("--jvm-global-options=[]", "package", "use:app")
        assert lines_to_add(closed) == "[jvm]\n" + manual[manual.index("global_options") :]


def test_a_bare_machine_downloads_only_the_toolchains_that_a_target_needs(wheel, tmp_path):
    """It has no JDK, Rust, C compiler or Python on PATH."""
    with StockRepo.from_wheel(tmp_path / "repo", wheel, env=bare_machine(tmp_path)) as repo:

        def downloads(*arguments):
            said = repo.pants(*arguments).stderr
            return sorted(re.findall(r"Completed: Download (\w+) [\d.]+ for", said))

        write_programs(repo)
        assert downloads("check", "::") == ["python"]
        assert downloads("package", "app:app") == ["jdk"]
        assert downloads("package", "app:rs") == ["cc", "rust"]
    check_jar_and_crate(repo)


@pytest.mark.thorough
def test_a_bare_machine_links_a_real_native_image(wheel, tmp_path):
    graalvm = output(CHECKOUT / "3rdparty/provide", "test-graalvm").strip()
    env = {**bare_machine(tmp_path), "GRAALVM_HOME": graalvm}
    with StockRepo.from_wheel(tmp_path / "repo", wheel, env=env) as repo:
        repo.copy("tour")
        repo.write(
            {
                "tour/BUILD": """
                    mochi_jvm_binary(name="tour", main="main.mochi")
                    mochi_native_image(name="native", binary=":tour", linking="mostly_static",
                                       optimization="b")
                    """,
            }
        )
        repo.pants("generate-lockfiles")
        repo.pants("package", "::")

    (tmp_path / "données.csv").write_text("name,age\nZoë,34\nŁukasz,41\n", encoding="utf-8")
    (tmp_path / "page.txt").write_text("héllo ✓", encoding="utf-8")
    image = repo.root / "dist/tour/native"
    with Repository(tmp_path).served() as server:
        done = subprocess.run(
            [image, f"{server.url}/page.txt", "données.csv", "-Dkept"],
            cwd=tmp_path,
            env={},
            capture_output=True,
            encoding="utf-8",
            timeout=120,
            check=False,
        )
    assert (done.stdout, done.returncode) == (TOUR, 1), done.stderr
    assert re.match(r"tour/main\.mochi:\d+: panic: index 2 is out of range", done.stderr)
    assert "libz" not in output("objdump", "--private-headers", image)

    # As from the jar, SIGTERM ends it through the shutdown hooks. Process 1 needs that handler.
    os.mkfifo(tmp_path / "slow.csv")
    with subprocess.Popen([image, "", "slow.csv"], cwd=tmp_path, stdout=subprocess.PIPE) as waiting:
        with (tmp_path / "slow.csv").open("w"):
            waiting.terminate()
            assert waiting.wait(120) == 143
        assert TOUR.splitlines()[1] in waiting.stdout.read().decode()


@pytest.mark.thorough
def test_a_git_url_installs_the_rules_with_their_compiler_and_pins(tmp_path):
    origin = tmp_path / "origin"
    for name in ("pants-plugins", "runtime", "transpiler"):
        shutil.copytree(CHECKOUT / name, origin / name, ignore=shutil.ignore_patterns("target"))
    for name in ("pyproject.toml", ".gitignore"):
        shutil.copy(CHECKOUT / name, origin)
    git = ("git", "-C", origin, "-c", "user.name=Test", "-c", "user.email=test@example.com")
    for command in (["init", "--initial-branch=main"], ["add", "."], ["commit", "-m", "Add all"]):
        output(*git, *command)

    settings = documented("installation.md", "git").replace("/src/pants-mochi", str(origin))
    with StockRepo(tmp_path / "repo", settings) as repo:
        write_programs(repo)
        repo.pants("package", "app:app")
    assert output("java", "-jar", repo.root / "dist/app/app.jar") == "área 42\n"


@pytest.mark.parametrize(
    "python", [PANTS_PYTHON, os.environ["MOCHI_TEST_PYTHON314"]], ids=["3.9", "3.14"]
)
def test_the_wheel_installs_mochic(wheel, tmp_path, python):
    output(python, "-m", "venv", "--without-pip", tmp_path)
    pip = (sys.executable, "-m", "pip", "--python", tmp_path / "bin/python")
    output(*pip, "install", "--no-index", "--no-deps", wheel)
    (tmp_path / "hello.mochi").write_text('print("héllo")', encoding="utf-8")
    mochic = tmp_path / "bin/mochic"
    assert output(mochic, "run", "hello.mochi", cwd=tmp_path) == "héllo\n"
    assert output(mochic, "--version").split() == ["mochic", wheel.name.split("-")[1]]
    with Client(tmp_path, [mochic], env={"MOCHI_VENDOR": "", "PYTHONPATH": ""}) as editor:
        editor.type("hello.mochi", "prnt(1)")
        assert "did you mean `print`?" in editor.diagnostics("hello.mochi")[0]["message"]
    if python == PANTS_PYTHON:
        alone = subprocess.run([mochic], env={"PATH": ""}, capture_output=True, check=False)
        assert b"needs Python 3.11 or later" in alone.stderr


def test_the_wheel_has_the_same_compiler_as_the_checkout(wheel, tmp_path):
    builder = CHECKOUT / "pants-plugins/mochi/bundle/build_pex.py"
    output(sys.executable, builder, CHECKOUT, tmp_path / "pex", os.environ["MOCHI_PEX_WHEEL"])
    packed = zipfile.Path(wheel, "mochi/bundle/mochic.pex").read_bytes()
    assert packed == (tmp_path / "pex").read_bytes()


@pytest.mark.thorough
def test_the_checkout_packages_the_same_wheel_as_pip(wheel, tmp_path):
    flags = ("--no-pantsd", f"--pants-distdir=dist/{tmp_path.name}")
    output(CHECKOUT / "pants", *flags, "package", "//:wheel", cwd=CHECKOUT)
    packaged = shutil.move(CHECKOUT / "dist" / tmp_path.name, tmp_path / "dist")
    assert (packaged / wheel.name).read_bytes() == wheel.read_bytes()
