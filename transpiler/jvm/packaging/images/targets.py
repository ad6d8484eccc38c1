"""What `mochic build` makes of the uberjar."""

from __future__ import annotations

import os
import sys

from transpiler.driver.cache import Cache
from transpiler.driver.request import BuildRequest
from transpiler.jvm.packaging.formats import uberjar
from transpiler.jvm.packaging.images.jlink import write_image
from transpiler.jvm.packaging.images.jpackage import KINDS, Installer, write_installer
from transpiler.jvm.packaging.images.native import NativeOptions, find_graalvm, write_executable
from transpiler.jvm.packaging.images.runtime_image import Application
from transpiler.jvm.toolchain.jdk import find_jdk


def _application(request: BuildRequest, output: str) -> Application:
    uberjar(request, f"{output}.jar")
    modules = request.packaging.extra_modules
    return Application(f"{output}.jar", request.name, request.jvm_options, modules)


def jlink(request: BuildRequest, output: str) -> None:
    write_image(find_jdk(), _application(request, output), output)


def jpackage(request: BuildRequest, output: str) -> None:
    extension = os.path.splitext(output)[1].removeprefix(".")
    installer = Installer(
        extension if extension in KINDS else Installer.kind,
        request.packaging.version,
        args=request.tool_args,
    )
    write_installer(find_jdk(), _application(request, output), installer, output)


def native(request: BuildRequest, output: str) -> None:
    find_graalvm()  # Its absence is reported before any work is done.
    jar = _application(request, output).jar
    options = NativeOptions(
        linking=request.packaging.linking,
        args=request.tool_args,
        memory_gb=request.packaging.build_memory_gb,
    )
    write_executable(jar, options, output, Cache(), sys.stderr)
