"""The manual's examples: what Pants packages and publishes, in the builds that use it."""

import hashlib
import json
import re
import shutil
import sys
import tempfile
from pathlib import Path
from types import SimpleNamespace
from zipfile import ZipFile

import pytest

from launcher.maven import DEPENDENCY_PLUGIN, trust_store
from tests.conftest import CHECKOUT, write_files
from tests.plugin.harness import Repo
from tests.shipping.server import repository_server
from tests.shipping.tools import manual_files, provided, run
from transpiler import VERSION

BACKENDS = ("pants.backend.docker", "pants.backend.python")
CONFIG = """
    level = "debug"
    [coursier]
    repos = ["central"]
    [python]
    interpreter_constraints = ["==3.11.*"]
    [subprocess-environment]
    env_vars.add = ["XDG_CONFIG_DIRS=/nonexistent"]
    [docker]
    executable_search_paths = ["%(buildroot)s/.docker"]
    """
PAGES = ("publishing.md", "android.md", "containers.md")
EXAMPLE_URL = "https://maven.example.com/releases"
PASSWORD, PASSPHRASE = "hunter2-é-7f3a91", "open-sesame-52c0de"
LIBRARIES = {
    "money/BUILD": """
        mochi_library()
        mochi_jvm_library(name="lib", coordinates="com.acme:money:2.0", description="<1 & \\\\1")
        """,
    "money/money.mochi": "package money\nexport type Price { cents: int, currency: string }",
    "till/BUILD": """
        mochi_library()
        file(name="zero", source="zero.txt")
        mochi_jvm_library(
            name="lib", coordinates="com.acme:till:3.0", repositories={"a-b": "URL"}, sign=True
        )
        """,
    "till/zero.txt": "0",
    "till/private/BUILD": "mochi_library()",
    "till/private/sums.mochi": """
        export agent Sum {
          var cents = 0
          intent add(n: int): int { cents = cents + n; return cents }
        }
        """,
    "till/till.mochi": """
        package till
        @maven("org.json:json:20240303", exclude: ["t:unwanted"])
        import "java/org/json/JSONArray" as JSONArray
        import "money"
        import "./private/sums"
        import resource "./zero.txt" as zero

        // Adds up the `prices`.
        export fun total(prices: list<money.Price>): money.Price {
          let sum = spawn sums.Sum()
          for price in from each in prices where each.cents > 0 select each {
            sum.add(price.cents)
          }
          let currency = json_parse(JSONArray([prices[0].currency]).toString())[0] as string
          return money.Price { cents: sum.add(zero as int), currency: currency }
        }
        """,
}
FOR_IMAGES = {
    "app/main.mochi": 'print("hi")',
    "image/BUILD": 'docker_image(name="image")',
    ".docker/docker": '#!/bin/sh\n/usr/bin/find . -type f > "$(/usr/bin/dirname "$0")/context"\n',
    "BUILD": '__defaults__({"mochi_c_binary": dict(cflags=["-O0"])})',
    "app/__init__.py": "",
    "app/BUILD.python": """
        python_sources(name="python", dependencies=[":whole"])
        mochi_c_binary(name="whole", main="main.mochi")
        mochi_c_binary(name="with", main="main.mochi", executable_only=False)
        mochi_c_binary(name="without", main="main.mochi", executable_only=True)
        archive(name="zip", format="zip", packages=[":whole", ":with"])
        python_distribution(
            name="wheel",
            dependencies=[":python"],
            provides=python_artifact(name="app", version="1"),
            sdist=False,
        )
        """,
}
FROM_RUST = {
    "rust/BUILD": """
        mochi_rust_crate(name="rs", main="main.mochi")
        mochi_python_extension(name="py", module="rules", dependencies=["money/money.mochi"])
        pex_binary(name="pex", dependencies=[":rs"])
        archive(name="zip", format="zip", packages=[":rs"])
        docker_image(name="image")
        """,
    "rust/main.mochi": 'print("hi")',
    "rust/Dockerfile": "FROM scratch\nCOPY rust/rs/bin/rs rust/py/*.whl /opt/\n",
}
EVERY_KIND = """
    mochi_jvm_binary(name="jar", main="main.mochi")
    mochi_jvm_binary(name="jlink", main="main.mochi", format="jlink")
    mochi_jvm_binary(name="deb", main="main.mochi", format="jpackage")
    mochi_native_image(name="native", binary=":jar")
    mochi_rust_crate(name="rs", main="main.mochi")
    mochi_rust_crate(name="unused", main="main.mochi")
    mochi_c_binary(name="c", main="main.mochi", output_path="every.kind/moved")
    mochi_jvm_library(name="lib", coordinates="t:t:1")
    mochi_android_library(name="aar")
    mochi_python_extension(name="py", module="kinds")
    mochi_php_phar(name="php", main="main.mochi")
    mochi_php_server(name="web", main="main.mochi", server="frankenphp")
    mochi_composer_package(name="composer", package="t/t")
    """
COPIED = {
    "jar": "jar.jar",
    "jlink": "jlink/",
    "deb": "deb.deb",
    "native": "native",
    "rs": "rs/bin/rs",
    "c": "moved/bin/*",
    "lib": "lib/t",
    "aar": "aar.aar",
    "py": "py/*.whl",
    "php": "php.phar",
    "web": "web",
    "composer": "composer/composer.json",
}
OBSERVED = {
    "com.acme:till": "3.0",
    "com.fasterxml.jackson.core:jackson-databind": "2.17.2",
    "dev.mochi:mochi-opentelemetry": VERSION,
    "io.opentelemetry:opentelemetry-sdk-testing": "1.68.0",
}


@pytest.fixture(scope="module")
def gpg():
    """Its home has a short path, for the sake of the agent's socket."""
    programs = provided("test-jvm-consumers") / "bin"
    with tempfile.TemporaryDirectory() as home:
        command = [programs / "gpg", "--homedir", home, "--batch", "--pinentry-mode", "loopback"]
        key = ["--quick-generate-key", "release@example.com", "ed25519"]
        run(*command, "--passphrase", PASSPHRASE, *key)
        yield SimpleNamespace(command=command, home=home, programs=programs)
        run(programs / "gpgconf", "--homedir", home, "--kill", "all")


@pytest.fixture(scope="module")
def shipped(tmp_path_factory):
    directory = tmp_path_factory.mktemp("shipping")
    with (
        repository_server(directory / "server", "ci", PASSWORD) as (url, uploads),
        Repo(directory / "repo", backends=BACKENDS, config=CONFIG) as repo,
    ):
        repo.copy_fixtures("invoices")
        repo.write({**LIBRARIES, **FOR_IMAGES, **manual_files(*PAGES)})
        repo.edit("till/BUILD", "URL", url)
        (repo.root / ".docker/docker").chmod(0o755)
        repo.pants("generate-lockfiles")
        libraries = ("invoices:lib", "android:aar", "till:lib")
        in_c = ("app:wheel", "app:zip", "app:whole", "app:without")
        repo.pants("check", "package", *libraries, "image", *in_c)
        context = {line[2:] for line in repo.read(".docker/context").splitlines()}
        yield SimpleNamespace(
            context=context, repo=repo, url=url, uploads=uploads, directory=directory
        )


def names_in(path):
    with ZipFile(path) as archive:
        return set(archive.namelist())


def test_an_artifact_holds_its_own_libraries_and_depends_on_the_rest(shipped):
    repository = shipped.repo.root / "dist/till/lib"
    home = repository / "com/acme/till/3.0"
    classes = names_in(home / "till-3.0.jar")
    assert {
        "dev/mochi/user/till/Till.class",
        "dev/mochi/user/till/private_/sums/Sum.class",
    } <= classes
    assert not [name for name in classes if re.search("user/money|runtime|org/", name)]
    assert re.findall(r"<artifactId>(.*)<", (home / "till-3.0.pom").read_text()) == [
        *("till", "mochi-runtime", "mochi-runtime-json", "money", "json", "unwanted")
    ]
    assert {"till/till.mochi", "till/zero.txt", "dev/mochi/user/till/Till.java"} <= names_in(
        home / "till-3.0-sources.jar"
    )
    with ZipFile(home / "till-3.0-javadoc.jar") as pages:
        assert b"Adds up the <code>prices</code>." in pages.read("dev/mochi/user/till/Till.html")
        assert not [name for name in pages.namelist() if "Impl" in name]
    for checksum in repository.rglob("*.sha512"):
        data = checksum.with_suffix("").read_bytes()
        assert checksum.read_text() == hashlib.sha512(data).hexdigest()
    listed = json.loads(shipped.repo.read("dist/till/lib.cdx.json"))["components"]
    assert {"json", "jackson-core"} <= {each["name"] for each in listed}
    assert "classes.jar" in names_in(shipped.repo.root / "dist/android/aar.aar")


def test_artifacts_that_maven_could_not_resolve_are_refused(shipped):
    artifact = 'mochi_jvm_library(name="{}", coordinates="t:{}:1", dependencies={})\n'.format
    files = {f"{name}/BUILD": "mochi_library()" for name in "abc"}
    files |= {"a/a.mochi": 'import "b"', "b/b.mochi": 'import "c"', "c/c.mochi": ""}
    shipped.repo.write(
        {**files, "ring/BUILD": artifact("x", "x", ["a", "c"]) + artifact("y", "y", ["b"])}
    )
    said = shipped.repo.try_pants("package", "ring:x").stderr
    assert "would depend on each other: ring:x -> ring:y -> ring:x." in said
    shipped.repo.edit("ring/BUILD", "t:y", "t:x")
    assert (
        "ring:x and ring:y, which are both `t:x`"
        in shipped.repo.try_pants("package", "ring:x").stderr
    )
    shutil.rmtree(shipped.repo.root / "ring")


def test_an_image_gets_what_its_dockerfile_copies(shipped):
    assert {name for name in shipped.context if name.startswith("app/")} == {
        *("app/app.jar", "app/app.jar.cdx.json", "app/c/bin/c", "app/c.cdx.json")
    }


def test_an_image_depends_on_each_kind_of_artifact_that_it_copies(shipped):
    lines = "".join(f"COPY --chown=1 \\\n  every.kind/{path} /\n" for path in COPIED.values())
    others = "COPY --from=build every.kind/unused/bin /\n# COPY every.kind/unused /\n"
    shipped.repo.write(
        {
            "every/kind/BUILD": EVERY_KIND,
            "every/kind/main.mochi": "",
            "every/BUILD": 'docker_image(name="image")',
            "every/Dockerfile": f"FROM scratch AS build\nFROM scratch\n{lines}{others}",
        }
    )
    found = shipped.repo.pants("dependencies", "every:image").stdout.split()
    assert found == [f"every/kind:{name}" for name in sorted(COPIED)]
    shutil.rmtree(shipped.repo.root / "every")


def test_a_wheel_has_the_executable_alone_and_its_platforms_tag(shipped):
    names = names_in(shipped.repo.root / "dist/app-1-py3-none-linux_x86_64.whl")
    assert {name for name in names if name.startswith("app/whole/")} == {"app/whole/bin/whole"}


def test_an_archive_has_the_executable_alone_though_package_writes_the_sources(shipped):
    dist = shipped.repo.root / "dist/app"
    names = names_in(dist / "zip.zip")
    assert {name for name in names if name.startswith("app/whole/")} == {"app/whole/bin/whole"}
    assert (dist / "whole/bin/whole").is_file() and list((dist / "whole").rglob("*.c"))
    assert "app/with/bin/with" in names
    assert any(re.fullmatch(r"app/with/.*\.c", name) for name in names)
    assert [path.name for path in (dist / "without").rglob("*")] == ["bin", "without"]


@pytest.mark.thorough
def test_what_rust_builds_goes_into_other_packages_without_its_sources(shipped):
    repo = shipped.repo
    repo.write(FROM_RUST)
    repo.pants("package", "rust:pex", "rust:zip", "rust:image", "rust:rs")
    dist = repo.root / "dist/rust"
    assert (dist / "rs/Cargo.toml").is_file()
    in_pex = {name for name in names_in(dist / "pex.pex") if re.match(r"rust/rs/.*[^/]$", name)}
    assert in_pex == {"rust/rs/bin/rs"}
    assert names_in(dist / "zip.zip") == {"rust/rs/bin/rs", "rust/rs.cdx.json"}
    context = repo.read(".docker/context")
    assert "./rust/rs/bin/rs\n" in context and ".rs\n" not in context
    assert re.search(r"(?m)^\./rust/py/rules-.*-abi3-.*\.whl$", context)


@pytest.fixture(scope="module")
def published(shipped, gpg):
    login = {
        "MAVEN_A_B_USERNAME": "ci",
        "MAVEN_A_B_PASSWORD": PASSWORD,
        "MAVEN_GPG_PASSPHRASE": PASSPHRASE,
        "GNUPGHOME": gpg.home,
        "PATH": f"{gpg.programs}:/usr/bin:/bin",
    }
    return shipped.repo.pants("publish", "till:lib", env=login).stderr


def test_publishing_signs_and_leaves_the_login_nowhere(shipped, published, gpg):
    assert "Sent com.acme:till:3.0, signed." in published
    poms = [Path(path).name for path in shipped.uploads if path.endswith(".pom")]
    assert len(poms) == 4 and poms[-1] == "till-3.0.pom"
    signatures = list((shipped.directory / "server/com/acme/till").rglob("*.asc"))
    assert len(signatures) == 4
    for signature in signatures:
        run(*gpg.command, "--verify", signature, signature.with_suffix(""))
    assert "MAVEN_A_B_PASSWORD" in published
    for secret in (PASSWORD, PASSPHRASE):
        assert secret not in published
        run("grep", "-rlF", "--devices=skip", secret, shipped.directory, status=1)


@pytest.fixture
def outside(shipped, tmp_path):
    """The manual's projects, beside a copy of the plugins, with `mochic` on the path."""
    shutil.copytree(CHECKOUT / "integrations", tmp_path / "mochi/integrations")
    url = (shipped.repo.root / "dist/invoices/lib").as_uri()
    files = manual_files("maven-projects.md", "gradle.md")
    write_files(tmp_path / "work", {n: text.replace(EXAMPLE_URL, url) for n, text in files.items()})
    script = f'#!/bin/sh\nPYTHONPATH="{CHECKOUT}" exec "{sys.executable}" -Pm transpiler "$@"\n'
    write_files(tmp_path, {"bin/mochic": script})
    (tmp_path / "bin/mochic").chmod(0o755)
    return SimpleNamespace(
        root=tmp_path, work=tmp_path / "work", path=f"{tmp_path}/bin:/usr/bin:/bin"
    )


def test_maven(outside, shipped, published):
    dependencies = "".join(
        "<dependency><groupId>{}</groupId><artifactId>{}</artifactId>".format(*name.split(":"))
        + f"<version>{version}</version></dependency>"
        for name, version in OBSERVED.items()
    )
    pom = (outside.work / "billing/pom.xml").read_text().replace("billing", "observed")
    pom = re.sub(r"(?s)<dependency>.*</dependency>", dependencies, pom)
    modules = ("../mochi/integrations", "billing", "greeter", "observed")
    write_files(
        outside.work,
        {
            "observed/pom.xml": re.sub(r"<url>.*</url>", f"<url>{shipped.url}</url>", pom),
            "observed/src/main/java/Observed.java": Path(__file__)
            .with_name("Observed.java")
            .read_bytes(),
            "pom.xml": "<project><modelVersion>4.0.0</modelVersion><groupId>t</groupId>"
            "<artifactId>all</artifactId><version>1</version><packaging>pom</packaging><modules>"
            f"{''.join(f'<module>{each}</module>' for each in modules)}</modules></project>",
        },
    )

    def maven(*arguments, status=0):
        options = f"-XX:TieredStopAtLevel=1 -Djavax.net.ssl.trustStore={trust_store()}"
        command = [
            provided("test-maven") / "bin/mvn",
            "-B",
            f"-Dmaven.repo.local={outside.root}/m2",
        ]
        env = {"MAVEN_OPTS": options, "PATH": outside.path}
        return run(*command, "-ntp", *arguments, cwd=outside.work, env=env, status=status)

    def java(module, main):
        jars = (outside.work / module / "target/path").read_text()
        return run("java", "-cp", f"{outside.work / module}/target/{module}-1.jar:{jars}", main)

    maven("install", f"{DEPENDENCY_PLUGIN}:build-classpath", "-Dmdep.outputFile=target/path")
    assert java("billing", "Billing") == "23.88 by 2024-07-01\n"
    assert java("greeter", "Greeter") == "Hello, Ada\n"
    price, events, span = java("observed", "Observed").splitlines()
    assert price == '{"cents":10,"currency":"EUR"}'
    assert re.findall(r"dev\.mochi\.(\w+)", events) == [
        *("AgentStart", "FFICall", "MessageReceive", "MessageSend", "QueryEnd", "QueryStart")
    ]
    assert span.startswith("mochi.query ") and "mochi.query.rows=2" in span

    # The Java is compiled again when only the Mochi has changed.
    write_files(outside.work, {"greeter/src/main/mochi/greetings.mochi": "export let other = 1"})
    assert "cannot find symbol" in maven("-f", "greeter", "compile", status=1)


def test_gradle(outside):
    def gradle(directory, *arguments, status=0):
        command = [provided("test-jvm-consumers") / "bin/gradle", "--offline", "--console=plain"]
        caches = ["--configuration-cache", "--build-cache", "--warning-mode=fail"]
        env = {"GRADLE_USER_HOME": outside.root / "gradle", "PATH": outside.path}
        return run(*command, *caches, *arguments, cwd=directory, env=env, status=status)

    options = "org.gradle.jvmargs=-Xmx1g -XX:TieredStopAtLevel=1 -XX:+UseSerialGC"
    write_files(outside.root, {"gradle/gradle.properties": options})
    sources = outside.work / "greeter/src/main/mochi"
    write_files(sources, {"note.mochi": 'import resource "./note.txt" as note', "note.txt": ""})
    shutil.copytree(outside.work, outside.root / "elsewhere")
    try:
        first = gradle(outside.work, "run", "jar")
        assert "\n23.88 by 2024-07-01\n" in first and "\nHello, Ada\n" in first
        classes = names_in(outside.work / "greeter/build/libs/greeter.jar")
        assert {"com/example/greetings/Greetings.class", "dev/mochi/runtime/Panic.class"} <= classes
        assert ":greeter:compileMochi FROM-CACHE" in gradle(outside.root / "elsewhere", "classes")

        (sources / "note.txt").unlink()
        failed = gradle(outside.work, "run", "jar", status=1)
        assert "Reusing configuration cache" in failed and "note.mochi:1:" in failed
    finally:
        run(
            provided("test-jvm-consumers") / "bin/gradle",
            "--stop",
            env={"GRADLE_USER_HOME": outside.root / "gradle"},
        )
