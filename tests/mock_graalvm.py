"""A GraalVM that compiles nothing, for tests of how it is found and called.

The "executable" that it writes prints, as JSON, what `native-image` was given.
"""

import hashlib
import json
import subprocess
import sys
import tarfile
from pathlib import Path

_COMMAND = """
import json, os, shlex, sys, zipfile

arguments = sys.argv[1:]
if "--run-out-of-memory" in arguments:
    sys.exit(3)
if "--fail" in arguments:
    sys.exit("Error: the analysis failed")
print("[1/8] Initializing...")
metadata = {}
for path in arguments[arguments.index("-cp") + 1].split(":"):
    jar = zipfile.ZipFile(path)
    for name in jar.namelist():
        if name.startswith("META-INF/native-image/") and not name.endswith("/"):
            metadata[name.removeprefix("META-INF/native-image/")] = jar.read(name).decode()
seen = json.dumps({"arguments": arguments, "env": dict(os.environ), "metadata": metadata})
output = arguments[arguments.index("-o") + 1]
with open(output, "w") as file:
    file.write(f"#!/bin/sh\\nprintf %s {shlex.quote(seen)}\\n")
os.chmod(output, 0o755)
"""


def make_home(home, version="25.0.2", release=None):
    """Laid out as the official archives are, where the command is a link."""
    command = home / "lib/svm/bin/native-image"
    command.parent.mkdir(parents=True)
    command.write_text(f"#!{sys.executable} -IS\n{_COMMAND}")
    command.chmod(0o755)
    (home / "bin").mkdir()
    (home / "bin/native-image").symlink_to("../lib/svm/bin/native-image")
    versions = f'JAVA_VERSION="{version}"\nGRAALVM_VERSION="{release or version}"\n'
    (home / "release").write_text(versions)
    return home


def make_archive(directory):
    """Its `url`, `sha256` and `size`."""
    path = Path(directory, "graalvm.tar.gz")
    with tarfile.open(path, "w:gz") as archive:
        archive.add(make_home(Path(directory, "unpacked")), "graalvm-community-openjdk-25")
    sha256 = hashlib.sha256(path.read_bytes()).hexdigest()
    return {"url": path.as_uri(), "sha256": sha256, "size": path.stat().st_size}


def seen_by(executable):
    return json.loads(subprocess.check_output([executable]))
