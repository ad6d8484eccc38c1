"""An installer for a program and its own Java runtime."""

from __future__ import annotations

import os
import re
import shutil
import sys
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

from transpiler.driver.errors import BuildError
from transpiler.driver.files import write_tree
from transpiler.jvm.packaging.images.jlink import LAUNCHER_START
from transpiler.jvm.packaging.images.runtime_image import Application, link_runtime
from transpiler.jvm.packaging.images.tools import LOCALE, QUICK_START, run_tool
from transpiler.jvm.toolchain.jdk import Jdk

# Each kind, the system that makes it, and the programs of that system that jpackage needs.
KINDS = {
    "deb": ("linux", ("dpkg", "dpkg-deb", "fakeroot", "tar")),
    "rpm": ("linux", ("rpm", "rpmbuild")),
    "pkg": ("darwin", ("pkgbuild", "productbuild")),
    "dmg": ("darwin", ("hdiutil",)),
}
_SYSTEM_PATH = "/usr/bin:/bin:/usr/sbin:/sbin"
_ENVIRONMENT = {
    **LOCALE,
    "PATH": _SYSTEM_PATH,
    # dpkg-deb and rpmbuild give this time, 1980-02-01, to the package and its files.
    "SOURCE_DATE_EPOCH": "318211200",
    # The default, xz, takes ten times as long to save a third.
    "DPKG_DEB_COMPRESSOR_TYPE": "gzip",
    "DPKG_DEB_COMPRESSOR_LEVEL": "6",
}
# On Linux, jpackage's own launcher needs a libstdc++ as new as the JDK's builder had, and fails
# without a word on an older one. This script takes its place, and reads the same settings.
_LAUNCHER_RESOURCE = "jdk/jpackage/internal/resources/jpackageapplauncher"
_LAUNCHER = r"""app=${script%/*}/../lib/app given=$# jar= class= path=
settings=$app/${script##*/}.cfg
while IFS= read -r line; do
  value= rest=${line#*=}
  while case $rest in *'$APPDIR'*) ;; *) false ;; esac do
    value=$value${rest%%'$APPDIR'*}$app rest=${rest#*'$APPDIR'}
  done
  case $line in
    app.mainjar=*) jar=$value$rest ;;
    app.mainclass=*) class=$value$rest ;;
    app.classpath=*) path=${path:+$path:}$value$rest ;;
    java-options=*) set -- "$@" "$value$rest" ;;
  esac
done <"$settings"
if [ "$jar" ]; then set -- "$@" -jar "$jar"; else set -- "$@" -cp "$path" "$class"; fi
[ "$given" -gt 0 ] || while IFS= read -r line; do
  case $line in arguments=*) set -- "$@" "${line#*=}" ;; esac
done <"$settings"
while [ "$given" -gt 0 ]; do
  set -- "$@" "$1" && shift && given=$((given - 1))
done
exec "$app/../runtime/bin/java" "-Djpackage.app-path=$script" "$@"
"""


@dataclass(frozen=True)
class Installer:
    kind: str = "pkg" if sys.platform == "darwin" else "deb"
    version: str | None = None
    description: str | None = None
    args: Sequence[str] = ()


def write_installer(jdk: Jdk, application: Application, installer: Installer, output: str) -> None:
    _check_system(installer.kind)
    with TemporaryDirectory() as scratch:
        runtime, content, made = (Path(scratch, name) for name in ("runtime", "content", "made"))
        link_runtime(jdk, application, str(runtime))
        content.mkdir()
        Path(shutil.copyfile(application.jar, content / "program.jar")).chmod(0o644)
        # jpackage splits each value at its spaces, unless they are quoted.
        quoted = (re.sub(r"""([\\"'])""", r"\\\1", option) for option in application.jvm_options)
        run_tool(
            [
                *(jdk.tool("jpackage"), *QUICK_START, *_own_launcher(f"{scratch}/patch")),
                *("--type", installer.kind),
                *("--name", application.name, "--app-version", installer.version or "1.0.0"),
                *("--description", installer.description or application.name),
                *("--runtime-image", str(runtime), "--dest", str(made)),
                *("--input", str(content), "--main-jar", "program.jar"),
                *(word for option in quoted for word in ("--java-options", f'"{option}"')),
                *_package_name(application.name, installer),
                *installer.args,
            ],
            env=_ENVIRONMENT,
        )
        [package] = made.iterdir()
        shutil.move(package, output)


def _own_launcher(directory: str) -> list[str]:
    if sys.platform != "linux":
        return []
    write_tree(directory, {_LAUNCHER_RESOURCE: LAUNCHER_START + _LAUNCHER})
    return [f"-J--patch-module=jdk.jpackage={directory}"]


def _check_system(kind: str) -> None:
    system, programs = KINDS[kind]
    if sys.platform != system:
        possible = " or ".join(name for name in KINDS if KINDS[name][0] == sys.platform)
        raise BuildError(f"jpackage cannot make a .{kind} on this system. Choose {possible}.")
    if missing := [name for name in programs if not shutil.which(name, path=_SYSTEM_PATH)]:
        raise BuildError(
            f"a .{kind} is made with {' and '.join(missing)}, which this machine lacks (looked "
            f"in {_SYSTEM_PATH.replace(os.pathsep, ', ')}). Install what is missing."
        )


def _package_name(name: str, installer: Installer) -> list[str]:
    """Debian's rule for names is the strictest: lower case, a letter first, two characters."""
    if sys.platform != "linux" or "--linux-package-name" in installer.args:
        return []
    plain = re.sub(r"[^a-z0-9+.]+", "-", name.lower()).strip("-")
    return ["--linux-package-name", plain if re.match("[a-z].", plain) else f"mochi-{plain}"]
