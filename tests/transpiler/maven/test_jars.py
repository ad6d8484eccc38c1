"""Artifacts whose jar is missing, empty or elsewhere."""

import json

from tests.maven_repository import dependency, parent
from tests.transpiler.maven.wishes import failure, versions, wanting

GRADLE = "<!-- do_not_remove: published-with-gradle-metadata -->"


def variant(platform="jvm", usage="java-runtime", environment="standard-jvm", **fields):
    attributes = {
        "org.gradle.usage": usage,
        "org.gradle.jvm.environment": environment,
        "org.jetbrains.kotlin.platform.type": platform,
    }
    return {"attributes": attributes, **fields}


def available_at(module):
    return {"available-at": {"group": "t", "module": module, "version": "1"}}


def test_gradle_metadata_leads_from_an_empty_artifact_to_the_classes(repo, lock):
    def publish(name, *variants, **options):
        repo.publish(f"t:{name}:1", xml=GRADLE, **options)
        repo.path(f"t:{name}:1", ".module").write_text(json.dumps({"variants": variants}))

    repo.publish("t:leaf:1")
    repo.publish("t:http-jvm:1", "t:io:1", jar={"t/Http.class": ""})
    publish(
        "http",
        variant(environment="android", **available_at("http-android")),
        variant(usage="java-api", **available_at("http-api")),
        variant(**available_at("http-jvm")),
    )
    needs = [{"group": "t", "module": "leaf", "version": {"requires": "1"}}]
    files = [{"url": "io-1-jdk11.jar"}]
    no_plain_jar = {"packaging": "pom", "jar": False, "classifiers": ["jdk11"]}
    publish("io", variant(files=files, dependencies=needs), **no_plain_jar)
    publish("web", variant("js", "kotlin-runtime", **available_at("web-js")))
    repo.publish("t:user:1", "t:http:1", xml=GRADLE)  # Its metadata is missing.
    with repo.served() as server:
        locked, notices = lock(wanting("t:user:1", "t:web:1"), [server.url])
    expected = ["t:user", "t:http", "t:http-jvm", "t:io:jdk11", "t:leaf"]
    assert locked.requirements["t:user:1"] == expected
    assert notices == [
        "app/main.mochi:2 asks for t:web:1, which has no classes, and no variant for the JVM."
    ]


def test_a_classifier_that_the_locked_version_lacks_names_who_needs_it(repo, lock):
    repo.publish("t:yaml:1", classifiers=["android"])
    repo.publish("t:yaml:2")
    repo.publish("t:faker:1", dependency("t:yaml:1", classifier="android"))
    message = failure(lock, wanting("t:faker:1", "t:yaml:2"))
    assert (
        "t:faker:1 needs the classifier `android` of t:yaml, but the resolve has version 2"
        in message
    )
    assert 'add `exclude: ["t:yaml"]` at app/main.mochi:1' in message
    locked, _ = lock(wanting('"t:faker:1", exclude: ["t:yaml"]', "t:yaml:2"))
    assert versions(locked) == {"t:faker": "1", "t:yaml": "2"}


def test_whatever_is_wrong_further_down_names_the_way_there(repo, lock):
    repo.publish("t:no-jar:1", jar=False)
    repo.publish("t:damaged:1", xml="<open>")
    repo.publish("t:own-parent:1", xml=parent("t:own-parent:1"))
    for broken, cause in {
        "t:absent:1": "no repository gives t:absent:1",
        "t:no-jar:1": "not found",
        "t:damaged:1": "damaged-1.pom is not valid XML",
        "t:own-parent:1": "never end",
        "t:unset:${version.of.unset}": "is not a Maven coordinate",
        "t:../../x:1": "is not a Maven coordinate",
    }.items():
        repo.publish("t:mid:1", broken)
        repo.publish("t:top:1", "t:mid:1")
        message = failure(lock, wanting("t:top:1"))
        assert cause in message
        assert (
            f"main.mochi:1 asks for t:top:1, which needs t:mid:1, which needs {broken}" in message
        )


def test_a_group_that_ends_like_another_keeps_its_own_pom(repo, lock):
    repo.publish("t:leaf:1")
    repo.publish("org.ant:ant:1+2", "t:leaf:1")
    repo.publish("ant:ant:1+2")
    with repo.served() as server:
        assert [*lock(wanting("org.ant:ant:1+2"), [server.url]).lock.jars] == [
            "org.ant:ant",
            "t:leaf",
        ]
        assert [*lock(wanting("ant:ant:1+2"), [server.url]).lock.jars] == ["ant:ant"]
