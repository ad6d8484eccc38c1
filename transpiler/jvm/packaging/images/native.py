"""An executable, made from a program's jar by GraalVM's `native-image`."""

from __future__ import annotations

import os
import re
import shutil
import subprocess
import sys
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import IO
from zipfile import ZipFile

from transpiler.driver.cache import Cache
from transpiler.driver.errors import BuildError
from transpiler.driver.files import read_bytes, write_tree
from transpiler.jvm.jar.inputs import JarInput
from transpiler.jvm.jar.manifest import MANIFEST, access_options, main_attributes
from transpiler.jvm.jar.merge import write_jar
from transpiler.jvm.packaging.images import memory
from transpiler.jvm.packaging.images.c_toolchain import environment, working_compiler
from transpiler.jvm.packaging.images.reachability import extra_metadata, generated_metadata
from transpiler.jvm.packaging.images.start_class import START_CLASS, start_class_file
from transpiler.jvm.toolchain.jdk import OLDEST, Jdk

_ADVICE = f"Install GraalVM {OLDEST} or later, and set GRAALVM_HOME to its directory."
_FALLBACK_OPTIONS = ("--auto-fallback", "--force-fallback", "-H:FallbackThreshold")
_OUT_OF_MEMORY = (3, -9, 137)
_DEFAULT_HEAP_GB = 4
# What the builder's JVM and the linker take beside the heap.
_OVERHEAD_GB = 1
_NAME = "program"


@dataclass(frozen=True)
class NativeOptions:
    optimization: str = "2"
    march: str = "compatibility"
    linking: str = "dynamic"
    # Paths of the user's own metadata files.
    metadata: Sequence[str] = ()
    resources: Sequence[str] = ()
    args: Sequence[str] = ()
    memory_gb: int | None = None


def find_graalvm() -> Jdk:
    home = os.environ.get("GRAALVM_HOME")
    if not home and (command := shutil.which("native-image")):
        parents = Path(command).resolve().parents
        home = next((str(each) for each in parents if (each / "release").is_file()), None)
    if not home:
        raise BuildError(
            f"found no GraalVM: GRAALVM_HOME is unset and `native-image` is not on PATH. {_ADVICE}"
        )
    if not all(Path(home, name).is_file() for name in ("bin/native-image", "release")):
        raise BuildError(f"{home} is not a GraalVM: it has no bin/native-image. {_ADVICE}")
    graalvm = Jdk(home)
    if graalvm.feature < OLDEST:
        raise BuildError(f"{home} is GraalVM for JDK {graalvm.version}, too old. {_ADVICE}")
    return graalvm


def write_executable(
    jar: str, options: NativeOptions, output: str, cache: Cache, progress: IO[str]
) -> None:
    graalvm = find_graalvm()
    with ZipFile(jar) as archive:
        manifest = main_attributes(archive.read(MANIFEST))
    flags = [*access_options(manifest), *_flags(options, graalvm)]
    with TemporaryDirectory() as directory:
        scratch = Path(directory)
        compiler = working_compiler(options.linking, scratch)
        added: dict[str, str | bytes] = {
            **generated_metadata(jar, options.resources, _release(graalvm)),
            **extra_metadata(options.metadata),
            **start_class_file(manifest["main-class"]),
        }
        write_tree(str(scratch / "metadata"), added)
        write_jar(scratch / "metadata.jar", [JarInput(scratch / "metadata")])
        # A class path cannot spell a path that has a colon in it.
        shutil.copyfile(jar, scratch / "program.jar")
        available = memory.gigabytes_for_builds()
        heap = options.memory_gb or max(2, min(_DEFAULT_HEAP_GB, available - _OVERHEAD_GB))
        command = [
            *(graalvm.tool("native-image"), f"-J-Xmx{heap}g", f"--native-compiler-path={compiler}"),
            *(*flags, "-cp", "metadata.jar:program.jar", "-o", _NAME, START_CLASS),
        ]
        with memory.reserved(
            heap + _OVERHEAD_GB,
            available,
            cache.directory("image-memory"),
            lambda: print(
                "Waiting for other image builds to free memory.", file=progress, flush=True
            ),
        ):
            status = subprocess.run(
                command,
                cwd=scratch,
                env=environment(),
                stdin=subprocess.DEVNULL,
                stdout=progress,
                stderr=sys.stderr,
                check=False,
            ).returncode
        _check_result(status, heap, scratch)
        shutil.move(scratch / _NAME, output)


def _release(graalvm: Jdk) -> tuple[int, int]:
    """GraalVM 25.0 and 25.1 are both JDK 25. Before that, the JDK's number says enough."""
    text = read_bytes(os.path.join(graalvm.home, "release"))
    own = re.search(rb'(?m)^GRAALVM_VERSION="(\d+)\.(\d+)', text)
    return (int(own[1]), int(own[2])) if own and graalvm.feature >= 25 else (graalvm.feature, 0)


def _flags(options: NativeOptions, graalvm: Jdk) -> list[str]:
    """docs/native-images.md lists these, with the releases that know each."""
    is_21 = graalvm.feature == 21
    for argument in options.args:
        if argument.startswith(_FALLBACK_OPTIONS):
            raise BuildError(f"{argument} asks for an image that needs a JDK to run. Remove it.")
    if options.optimization == "s" and graalvm.feature < 23:
        raise BuildError(f"GraalVM {graalvm.version} cannot optimise for size. Use GraalVM 25.")
    if options.linking != "dynamic" and sys.platform != "linux":
        raise BuildError(
            "only Linux has static linking. Leave `linking` (mochic: --linking) unset here."
        )
    # Otherwise the image would take arguments such as -Dx and -Xmx for itself, unlike the jar.
    experimental = ["-H:-ParseRuntimeOptions"]
    flags = ["--no-fallback"] if _release(graalvm) < (25, 1) else []
    flags += [f"-O{options.optimization}", f"-march={options.march}"]
    if graalvm.feature < 25:
        flags.append("--install-exit-handlers")
    if options.linking == "static":
        flags += ["--static", "--libc=musl"]
    elif options.linking == "mostly_static" and is_21:
        experimental.append("-H:+StaticExecutableWithDynamicLibC")
    elif options.linking == "mostly_static":
        flags.append("--static-nolibc")
    unlocked = ["-H:+UnlockExperimentalVMOptions", *experimental, "-H:-UnlockExperimentalVMOptions"]
    return [*flags, *unlocked, *options.args]


def _check_result(status: int, heap: int, scratch: Path) -> None:
    if status in _OUT_OF_MEMORY:
        raise BuildError(
            f"native-image ran out of memory with a heap of {heap} GB, or was killed. Raise the "
            "target's `build_memory_gb` (mochic: --build-memory-gb)."
        )
    if status or not (scratch / _NAME).is_file():
        raise BuildError(f"native-image made no executable (status {status}). Its output says why.")
    if libraries := sorted(path.name for path in scratch.glob("lib*.so")):
        print(
            f"warning: the image loads {', '.join(libraries)} if it uses Java's desktop classes, "
            "and they are not packaged with it. A jlink image would have them.",
            file=sys.stderr,
        )
