"""The step that makes an installer of a jar."""

from __future__ import annotations

from typing import Any

from transpiler.jvm.packaging.images.jpackage import Installer, write_installer
from transpiler.jvm.packaging.images.runtime_image import Application
from transpiler.jvm.toolchain.jdk import find_jdk


def run(request: dict[str, Any]) -> None:
    application = Application(**request["application"])
    write_installer(find_jdk(), application, Installer(**request["installer"]), request["output"])
