"""jlink images and installers, from the real JDK. tests/plugin installs a package."""

import hashlib
import os
import subprocess
from zipfile import ZipFile

import pytest

from tests.conftest import Mochic
from transpiler.driver.errors import BuildError
from transpiler.driver.files import read_tree
from transpiler.jvm.packaging.images import jpackage
from transpiler.jvm.packaging.images.modules import needed_modules
from transpiler.jvm.packaging.images.runtime_image import Application
from transpiler.jvm.toolchain.jdk import find_jdk

BUILD = ("build", "--target=jvm-jlink", "--jvm-option=-Dgreeting=it's $HOME", "greet.mochi", "-o")


@pytest.fixture(scope="module")
def image(tmp_path_factory):
    mochic = Mochic(tmp_path_factory.mktemp("images"))
    mochic.write({"greet.mochi": 'print("héllo", args())\nexit(len(args()))'})
    mochic(*BUILD, "première image")
    return mochic.directory / "première image"


def run(*command, cwd=None, **env):
    return subprocess.run(
        command, cwd=cwd, env=env, capture_output=True, encoding="utf-8", check=False
    )


def test_it_runs_in_an_empty_environment(image):
    done = run(image / "bin/greet", "ü b", "-Dx")
    assert (done.returncode, done.stdout, done.stderr) == (2, 'héllo ["ü b", "-Dx"]\n', "")


def test_it_runs_through_links(image, tmp_path):
    (tmp_path / "far").symlink_to(image / "bin/greet")
    (tmp_path / "near").symlink_to("far")
    assert run("/bin/sh", "near", cwd=tmp_path, PATH="/nonexistent").stdout == "héllo []\n"


def test_it_has_one_module_a_class_archive_and_the_options(image):
    assert 'MODULES="java.base"' in (image / "release").read_text()
    done = run(image / "bin/greet", JDK_JAVA_OPTIONS="-Xshare:on -XshowSettings:properties")
    assert done.returncode == 0 and "greeting = it's $HOME\n" in done.stderr


def test_another_place_umask_and_environment_give_the_same_bytes(image):
    umask = os.umask(0o077)
    try:
        Mochic(image.parent)(*BUILD, "second", env={"TZ": "Asia/Tokyo", "LC_ALL": "C"})
    finally:
        os.umask(umask)

    def listing(root):
        return {
            name: (hashlib.sha256(content).hexdigest(), (root / name).stat().st_mode & 0o777)
            for name, content in read_tree(str(root)).items()
            if name != ".mochic-files"
        }

    assert listing(image.parent / "second") == listing(image)


FOUND_AT_RUN_TIME = """
import "java/lang/Class"
import "java/lang/management/ManagementFactory"
import "java/nio/charset/Charset"
import "java/nio/file/spi/FileSystemProvider"
import "java/security/Security"
import "java/text/NumberFormat"
import "java/util/Locale"
import "java/util/random/RandomGenerator"

print(NumberFormat.getInstance(Locale.GERMANY).format(1234.5))
print(RandomGenerator.getDefault().nextInt(1), len(Charset.availableCharsets()))
for each in Security.getProviders() { print(each.getName()) }
print(len(FileSystemProvider.installedProviders()))
print(ManagementFactory.getOperatingSystemMXBean().getClass().getName())
for name in args() { print(Class.forName(name).getName()) }
"""


def test_an_image_finds_what_the_whole_jdk_does(mochic):
    mochic.write({"main.mochi": FOUND_AT_RUN_TIME})
    names = ["com.sun.jndi.dns.DnsContextFactory", "sun.misc.Unsafe", "java.sql.Date"]
    mochic("build", "--target=jvm-jlink", "-o", "image", "main.mochi")
    image = mochic.directory / "image"
    expected = run(find_jdk().tool("java"), "-jar", image / "lib/program.jar", *names)
    assert expected.returncode == 0 and expected.stdout.startswith("1.234,5\n0 ")
    assert run(image / "bin/main", *names).stdout == expected.stdout
    modules = (image / "release").read_text()
    assert "java.desktop" not in modules and "jdk.compiler" not in modules


@pytest.mark.parametrize(
    ("files", "options", "modules"),
    [
        ({"A.class": "(Ljava/sql/Date;)V"}, [], ["java.sql"]),
        ({"beans.xml": '<bean class="javax.swing.JPanel"/>'}, [], ["java.desktop"]),
        ({"A.class": "javax/tools/JavaCompiler"}, [], ["java.compiler", "jdk.compiler"]),
        ({"A.class": "jdk/incubator/vector/Vector org/acme/Thing"}, [], []),
        ({}, ["--add-modules", "jdk.incubator.vector"], ["jdk.incubator.vector"]),
        ({}, ["-XX:StartFlightRecording", "-javaagent:a.jar"], ["java.instrument", "jdk.jfr"]),
    ],
)
def test_modules_are_found_by_name_and_by_option(tmp_path, files, options, modules):
    with ZipFile(tmp_path / "a.jar", "w") as jar:
        for name, text in files.items():
            jar.writestr(name, text)
    found = needed_modules(find_jdk(), str(tmp_path / "a.jar"), options, [])
    assert found == ["java.base", *modules]


def test_an_unknown_extra_module_is_named(mochic):
    mochic.write({"main.mochi": "print(1)"})
    options = ("--target=jvm-jlink", "--extra-modules=java.sql,java.sequel")
    error = mochic("build", *options, "-o", "image", "main.mochi", status=1).stderr
    assert "has no module java.sequel." in error


@pytest.mark.parametrize(
    ("kind", "message"),
    [("dmg", "cannot make a .dmg on this system. Choose deb or rpm"), ("deb", "with dpkg and")],
)
def test_an_installer_that_cannot_be_made_here_is_refused(monkeypatch, tmp_path, kind, message):
    monkeypatch.setattr(jpackage, "_SYSTEM_PATH", str(tmp_path))
    application, installer = Application("app.jar", "app"), jpackage.Installer(kind)
    with pytest.raises(BuildError, match=message):
        jpackage.write_installer(find_jdk(), application, installer, str(tmp_path / "out"))
