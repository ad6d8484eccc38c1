"""The step that compiles a library, or the types that libraries share, against stubs."""

from __future__ import annotations

import os

from transpiler.driver.cache import Cache
from transpiler.jvm.jar.entries import BytesEntry
from transpiler.jvm.jar.zip_writer import write_zip
from transpiler.jvm.toolchain.java_output import read_bundles
from transpiler.jvm.toolchain.javac.job import Job
from transpiler.jvm.toolchain.javac.session import Javac
from transpiler.jvm.toolchain.javac.warm import WarmJavac
from transpiler.jvm.toolchain.jdk import find_jdk

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


def open_javac(request: dict[str, Any]) -> Javac:
    if os.path.isdir(prebuilt := request.get("prebuilt", "")):
        from transpiler.jvm.toolchain.javac.prebuilt import PrebuiltJavac

        return PrebuiltJavac(find_jdk(), Cache(request["cache"]), prebuilt)
    return (WarmJavac if request["warm"] else Javac)(find_jdk(), Cache(request["cache"]))


def run(request: dict[str, Any]) -> None:
    compile_bundles(request["java"], request["stubs"], request["output"], request)


def compile_bundles(
    java: list[str], stubs: list[str], output: str, settings: dict[str, Any]
) -> None:
    sources, line_maps = read_bundles(java)
    against, _ = read_bundles(stubs)
    job = Job(sources, line_maps=line_maps, stubs=against, class_path=settings["classpath"])
    with open_javac(settings) as javac:
        classes = javac.compile(job)
    with open(output, "wb") as jar:
        write_zip(jar, ((name, BytesEntry("", classes[name])) for name in sorted(classes)))
