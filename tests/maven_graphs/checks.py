"""What must hold for one program. Each check raises `CheckError`, or returns what it counted."""

import os
import random
import re
import shutil
from collections import Counter
from pathlib import Path
from zipfile import ZipFile

from tests.maven_graphs.project import CheckError, jar_files, jar_names, run
from transpiler.java_api.names import is_java_name
from transpiler.maven.ranges import Range
from transpiler.maven.versions import version_order

_QUICK_JVM = ("-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC")
_ANY_RELEASE = Range.parse("(,)")
# Of the classes of the jars that the artifact brings along. Its own are all taken.
_SAMPLED_CLASSES = 300
_USED_IN_CODE = 20


def _require_none(problems, what):
    if problems:
        raise CheckError("\n  ".join([f"{len(problems)} {what}:", *sorted(problems)[:10]]))


def check_class_path(lock, coordinates, plain, settled):
    """`plain` is Maven's class path, and `settled` is Maven's when it is given the lock's versions.

    The lock takes the highest version where Maven takes the nearest, and a newer version may need
    less. So all of `settled` must be there, and nothing may be older than in either.
    """
    if not settled:
        raise CheckError("Maven gives no class path")
    needs_versions, plain = plain is None, plain or {}
    ours = {name: lock.jars[name].coordinate.version for name in jar_names(lock, coordinates)}
    _require_none(settled.keys() - ours.keys(), "jars are missing")
    older = [
        f"{name}:{ours[name]}, not {version}"
        for name, version in [*plain.items(), *settled.items()]
        if name in ours
        and version_order(ours[name]) < version_order(version)
        and _ANY_RELEASE.offers(version)
    ]
    _require_none(older, "jars are older than Maven's")
    return Counter(
        {
            "class paths": 1,
            "that Maven resolves only when given the lock's versions": int(needs_versions),
            "jars on them": len(ours),
            "jars that Maven does not add": len(ours.keys() - settled.keys()),
            "jars that only a version which lost needs": len(plain.keys() - ours.keys()),
        }
    )


class Inspector:
    def __init__(self, directory):
        self._classes = directory
        run("javac", "-d", directory, Path(__file__).with_name("Inspect.java"))

    def describe(self, entries, jars, java="java"):
        class_path = os.pathsep.join(map(str, [*jars, self._classes]))
        printed = run(java, *_QUICK_JVM, "-cp", class_path, "Inspect", stdin="\n".join(entries))
        described = dict(line.split("\t", 1) for line in printed.splitlines())
        assert list(described) == entries
        return described


def _entries(jars):
    """Classes, by the name that a program loads them under, and service files."""
    names = set()
    for jar in jars:
        with ZipFile(jar) as archive:
            names.update(re.sub(r"^META-INF/versions/\d+/", "", n) for n in archive.namelist())
    classes = [n for n in names if n.endswith(".class") and "-" not in n]
    return sorted(classes), sorted(n for n in names if re.fullmatch("META-INF/services/[^/]+", n))


def _differences(expected, found):
    return [f"{n}: {found[n]}, not {text}" for n, text in expected.items() if found[n] != text]


def check_classes(project, lock, coordinates, inspector, as_image):
    """Imports every public class of the artifacts, packages that, and compares with `java -cp`."""
    chance = random.Random(" ".join(coordinates))
    jars = jar_files(lock, jar_names(lock, coordinates))
    classes, services = _entries(jars)
    own = _own_classes(lock, coordinates)
    entries = sorted({*own, *chance.sample(classes, min(len(classes), _SAMPLED_CLASSES))})
    expected = inspector.describe([*entries, *services], jars)

    public = {
        entry: found[1]
        for entry in entries
        if (found := re.match(r"public (\S+\.\S+)\t", expected[entry]))
        and all(map(is_java_name, found[1].split(".")))
    }
    if not public.keys() & own:
        raise CheckError("no public class of the artifact loads")
    used = chance.sample(sorted(public), min(len(public), _USED_IN_CODE))
    aliases = {entry: f"C{number}" for number, entry in enumerate(public)}
    lines = [
        *(f'@maven("{each}")' for each in coordinates),
        *(f'import "java/{_path(e, public[e])}" as {aliases[e]}' for e in public),
        *(f"print({aliases[entry]}.class.getCanonicalName())" for entry in used),
    ]
    (project.directory / "main.mochi").write_text("\n".join(lines) + "\n")
    output = "".join(f"{public[entry]}\n" for entry in used)

    counts = Counter({"fat jars": 1, "classes loaded": len(entries), "imported": len(public)})
    counts += _package(project)
    fat_jar = project.directory / "app.jar"
    if run("java", *_QUICK_JVM, "-jar", fat_jar) != output:
        raise CheckError("the program prints other names than it imports")
    found = inspector.describe(list(expected), [fat_jar])
    _require_none(_differences(expected, found), "entries differ in the fat jar")
    if as_image:
        image = _link(project)
        if run(image / "bin/app") != output:
            raise CheckError("the image prints other names than the program imports")
        found = inspector.describe(list(expected), [fat_jar], next(image.glob("**/bin/java")))
        _require_none(_differences(expected, found), "entries differ in the image")
        shutil.rmtree(image)
        counts["images"] += 1
    fat_jar.unlink()
    return counts


def _path(entry, canonical_name):
    """Scala's classes, whose own names have a `$`, go by the name of their file."""
    has_dollar = "$" in canonical_name
    return entry.removesuffix(".class") if has_dollar else canonical_name.replace(".", "/")


def _own_classes(lock, coordinates):
    """An artifact with no classes, such as a starter, stands for the first jars that have some."""
    own = set()
    for coordinate in coordinates:
        names = lock.requirements[coordinate]
        for nearest in (names[:1], set(lock.jars[names[0]].direct).intersection(names), names):
            if classes := _entries(jar_files(lock, nearest))[0]:
                own.update(classes)
                break
    return own


def _package(project):
    build = ("build", "--target", "jvm-uberjar", "-o", "app.jar", "main.mochi")
    try:
        project.mochic(*build)
        return Counter()
    except CheckError as error:
        if "--allow-duplicate-classes" not in str(error):
            raise
        (project.directory / "duplicates.txt").write_text(str(error))
    project.mochic(*build, "--allow-duplicate-classes")
    return Counter({"fat jars that need allow_duplicate_classes": 1})


def _link(project):
    image = project.directory / "image"
    shutil.rmtree(image, ignore_errors=True)  # A check that failed leaves its own.
    project.step("jlink", application={"jar": "app.jar", "name": "app"}, output=image)
    return image


def check_program(project, source):
    """One that does real work prints the same under `java -cp`, from its jar and as an image."""
    shutil.copy(source, project.directory / "main.mochi")
    expected = source.with_suffix(".out").read_text()
    project.mochic("build", "--target", "jvm-uberjar", "-o", "app.jar", "main.mochi")
    image = _link(project)
    outputs = {
        "under `java -cp`": project.mochic("run", "main.mochi"),
        "from the jar": run("java", *_QUICK_JVM, "-jar", "app.jar", cwd=project.directory),
        "as an image": run(image / "bin/app", cwd=project.directory),
    }
    wrong = [f"{way}: {printed!r}" for way, printed in outputs.items() if printed != expected]
    _require_none(wrong, f"runs do not print {expected!r}")
    shutil.rmtree(image)
    (project.directory / "app.jar").unlink()
    return Counter({"working programs, each as a jar and as an image": 1})
