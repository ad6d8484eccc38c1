"""An Android archive: a library, and the part of the runtime that it reaches."""

from __future__ import annotations

import os
import re
from collections.abc import Mapping, Sequence

from transpiler.driver.errors import BuildError
from transpiler.driver.files import JVM_RUNTIME, read_bytes
from transpiler.jvm.jar.entries import BytesEntry
from transpiler.jvm.jar.inputs import JarInput
from transpiler.jvm.jar.prune import unreachable_classes
from transpiler.jvm.library.archives import merged, unzipped, zipped
from transpiler.jvm.toolchain.java_output import read_java
from transpiler.jvm.toolchain.javac.job import Job
from transpiler.jvm.toolchain.javac.session import Javac

# Android 13, the first with `VarHandle` and `Math.fma`.
MIN_SDK = 33
_RUNTIME = "dev/mochi/runtime/"
_MANIFEST = """<?xml version="1.0" encoding="utf-8"?>
<manifest xmlns:android="http://schemas.android.com/apk/res/android" package="{package}">
  <uses-sdk android:minSdkVersion="{level}" />
</manifest>
"""
# D8 passes all of these, and the app then fails where it runs.
_LACKED = re.compile(
    rb"java/(?:net/http|awt|rmi|lang/(?:management|foreign|instrument))(?=/)"
    rb"|javax/(?:swing|naming|script|imageio|management|sound|tools)(?=/)|com/sun/net/httpserver"
    rb"|jdk/jfr|java/lang/Thread\$Builder|(?<=\0.)(?:startVirtualThread|newVirtualThreadPer\w+)",
    re.DOTALL,
)
_FEATURES = {
    "java.net.http": "`fetch`, `generate` and `std/http` do",
    "com.sun.net.httpserver": "`std/http` does",
}


def android_runtime(javac: Javac, runtime_jar: str) -> bytes:
    """The runtime's jar, with the classes of `runtime/jvm/android` in place of their namesakes."""
    sources = read_java(os.path.join(os.path.dirname(JVM_RUNTIME), "android"))
    job = Job(sources, class_path=[runtime_jar], strict=True, debug_tables=False)
    return zipped(unzipped(runtime_jar) | javac.compile(job))


def archive(
    package: str, inputs: Sequence[JarInput], runtime: Sequence[str], jars: Sequence[JarInput]
) -> bytes:
    """`jars` are third parties', which stay whole."""
    classes = merged([*inputs, *(JarInput(jar, prune=True) for jar in runtime)], {})
    _refuse_what_android_lacks(classes)
    manifest = _MANIFEST.format(package=package.replace("$", "x"), level=MIN_SDK)
    files = {"AndroidManifest.xml": manifest.encode(), "R.txt": b"", "classes.jar": zipped(classes)}
    for jar in jars:
        name = re.sub(r"[^\w.-]", "-", jar.origin, flags=re.ASCII)
        files[f"libs/{name}.jar"] = read_bytes(os.fspath(jar.path))
    return zipped(files)


def _refuse_what_android_lacks(files: Mapping[str, bytes]) -> None:
    classes = {name: data for name, data in files.items() if name.endswith(".class")}
    lacking = {name: found[0] for name, data in classes.items() if (found := _LACKED.search(data))}
    if not lacking:
        return
    runtime = {n: BytesEntry("", data) for n, data in classes.items() if n.startswith(_RUNTIME)}
    problems = set()
    for name in classes.keys() - runtime.keys():
        unused = unreachable_classes(runtime, [BytesEntry("", classes[name])])
        reached = (what for at, what in lacking.items() if at in runtime.keys() - unused)
        for what in [lacking[name]] if name in lacking else reached:
            spelled = what.decode().replace("/", ".")
            reason = f", as {_FEATURES[spelled]}" if spelled in _FEATURES else ""
            problems.add(f"{name.rpartition('/')[0].replace('/', '.')} uses {spelled}{reason}")
    raise BuildError(
        "Android lacks what this library needs:\n  "
        + "\n  ".join(sorted(problems))
        + "\nLet the app do that, and pass in the result or a function."
    )
