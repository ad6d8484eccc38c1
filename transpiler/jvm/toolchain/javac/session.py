"""A javac of this process's own, which takes any number of jobs."""

from __future__ import annotations

import os
from io import BufferedReader

from transpiler.driver.cache import Cache, digest
from transpiler.driver.errors import BuildError
from transpiler.driver.files import read_tree, remove_tree
from transpiler.java_api import RELEASE
from transpiler.jvm.toolchain.javac.job import Job, read_classes
from transpiler.jvm.toolchain.jdk import Jdk

# A step that finds javac warm starts no process, and has no time to import this.
TYPE_CHECKING = False
if TYPE_CHECKING:
    import subprocess

TOOL_SOURCES = os.path.join(os.path.dirname(__file__), "tool")
TOOL_MAIN = "dev.mochi.javac.Main"
# The JVM reads paths in the locale's encoding. The user's JAVA_TOOL_OPTIONS are for their programs.
ENVIRONMENT = {"LC_ALL": "C.UTF-8"}
JVM_OPTIONS = ("-XX:+UseSerialGC", "-XX:TieredStopAtLevel=1", "-XX:-UsePerfData", "-Xlog:disable")


def tool_key(jdk: Jdk) -> str:
    return digest(jdk.identity(), JVM_OPTIONS, read_tree(TOOL_SOURCES))


def tool_command(jdk: Jdk, cache: Cache) -> list[str]:
    """Builds the tool on first use, with a class-data archive that halves javac's start-up."""
    home = cache.entry("javac", tool_key(jdk), lambda directory: _build_tool(jdk, directory))
    return _command(jdk, home, "SharedArchiveFile")


def _command(jdk: Jdk, home: str, archive_option: str) -> list[str]:
    return [
        *(jdk.tool("java"), *JVM_OPTIONS, f"-XX:{archive_option}={home}/tool.jsa"),
        *("-cp", f"{home}/tool.jar", TOOL_MAIN),
    ]


def write_tool_jar(jdk: Jdk, home: str) -> bytes:
    """Returns a job for it, which loads the classes that most jobs need."""
    import subprocess

    from transpiler.jvm.jar.inputs import JarInput
    from transpiler.jvm.jar.merge import write_jar

    sources = {name: data.decode() for name, data in read_tree(TOOL_SOURCES).items()}
    javac = [jdk.tool("javac"), *(f"-J{option}" for option in JVM_OPTIONS)]
    options = ["--release", str(RELEASE), "-XDstringConcat=inline", "-d", f"{home}/classes"]
    done = subprocess.run(
        [*javac, *options, *sources],
        cwd=TOOL_SOURCES,
        env=ENVIRONMENT,
        capture_output=True,
        check=False,
    )
    if done.returncode:
        said = (done.stdout + done.stderr).decode(errors="replace")
        raise BuildError(f"{javac[0]} does not work:\n{said}")
    write_jar(f"{home}/tool.jar", [JarInput(f"{home}/classes")])
    remove_tree(f"{home}/classes")
    rehearsal = Job(sources, line_maps=dict.fromkeys(sources, "1 2 3\nrehearsal.mochi"))
    return rehearsal.encode(jdk.feature)


def _build_tool(jdk: Jdk, home: str) -> None:
    import subprocess

    rehearsal = write_tool_jar(jdk, home)
    # A JDK that cannot write the archive only starts more slowly.
    subprocess.run(
        _command(jdk, home, "ArchiveClassesAtExit"),
        input=rehearsal,
        env=ENVIRONMENT,
        capture_output=True,
        check=False,
    )


class Javac:
    """`with Javac(jdk, cache) as javac`. The JVM starts with the first job."""

    def __init__(self, jdk: Jdk, cache: Cache) -> None:
        self.jdk = jdk
        self.cache = cache
        self._process: subprocess.Popen[bytes] | None = None

    def command(self) -> list[str]:
        return tool_command(self.jdk, self.cache)

    def compile(self, job: Job) -> dict[str, bytes]:
        """The class files, by path."""
        if self._process is None:
            import subprocess

            pipe = subprocess.PIPE
            command = self.command()
            self._process = subprocess.Popen(command, stdin=pipe, stdout=pipe, env=ENVIRONMENT)
        requests, replies = self._process.stdin, self._process.stdout
        assert requests is not None and isinstance(replies, BufferedReader)
        try:
            requests.write(job.encode(self.jdk.feature))
            requests.flush()
            return read_classes(replies)
        except (EOFError, BrokenPipeError):
            self.close()
            raise BuildError("javac stopped before it finished. Is memory short?") from None

    def close(self) -> None:
        if self._process is not None:
            self._process.kill()
            self._process.communicate()
            self._process = None

    def __enter__(self) -> Javac:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()
