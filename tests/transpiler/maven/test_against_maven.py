"""Random repositories, and a few real artifacts, with Maven itself as the oracle."""

import random
import shutil
import uuid

import pytest

from launcher import maven, store
from tests.maven_graphs.campaign import PROGRAMS, Campaign
from tests.maven_graphs.oracle import Question, class_paths
from tests.maven_repository import dependency, parent
from tests.transpiler.maven.wishes import versions, wanting
from transpiler.maven.download import download_with_maven
from transpiler.maven.store import Store

MAVEN_CACHE = store.root() / "downloads/maven"
GRAPHS = 18
MODULES = 8
ACTIVATIONS = [
    *("<activeByDefault>true</activeByDefault>", "<file><exists>/no/such/file</exists></file>"),
    *(f"<jdk>{jdk}</jdk>" for jdk in ("[9,)", "(,11)", "1.8", "!1.8", "21")),
    *(f"<os><family>{family}</family></os>" for family in ("unix", "windows", "!windows")),
    *(f"<property><name>{name}</name></property>" for name in ("unset", "!unset")),
    "<property><name>unset</name><value>!yes</value></property>",
    "<jdk>[9,)</jdk><os><family>windows</family></os>",
]


def publish_graph(repo, group, chance):
    """Modules m0 and up, in versions 1 and 2. Each needs only later ones."""

    def need(after, version=None):
        module = chance.randrange(after + 1, MODULES + 1)
        version = version or chance.choice(
            ["1", "2", "${chosen}", "${project.version}", "[1,3)", ""]
        )
        tags = chance.choice(
            [{}] * 6
            + [{"scope": scope} for scope in ("runtime", "test", "provided")]
            + [{"optional": "true"}]
            + [{"classifier": "tests"}, {"type": "test-jar"}] * bool(version)
        )
        excluded = chance.choice(["*", *(f"m{n}" for n in range(MODULES))])
        exclude = [f"{group}:{excluded}"] * (chance.random() < 0.3)
        return module, dependency(f"{group}:m{module}:{version}".rstrip(":"), exclude, **tags)

    def needs(after, most, version=None):
        count = chance.randint(0, most) if after < MODULES else 0
        return list(dict(need(after, version) for _ in range(count)).values())

    def properties():
        return f"<properties><chosen>{chance.randint(1, 2)}</chosen></properties>"

    def profiles(after):
        bodies = (
            f"<profile><id>p{n}</id><activation>{chance.choice(ACTIVATIONS)}</activation>"
            f"{properties()}<dependencies>{''.join(needs(after, 1))}</dependencies></profile>"
            for n in range(chance.randint(0, 2))
        )
        return f"<profiles>{''.join(bodies)}</profiles>"

    only_pom = {"packaging": "pom", "jar": False}
    everything = [f"{group}:m{n}:{chance.randint(1, 2)}" for n in range(MODULES + 1)]
    repo.publish(f"{group}:bom:1", managed=everything, **only_pom)
    imported = dependency(f"{group}:bom:1", type="pom", scope="import")
    for module in range(MODULES + 1):
        managed = [imported, *needs(module, 2, "1")]
        xml = properties() + profiles(module) + "<name>&oslash;</name>"
        repo.publish(
            f"{group}:p{module}:1", *needs(module, 1), managed=managed, xml=xml, **only_pom
        )
        for version in "12":
            xml = parent(f"{group}:p{module}:1") + chance.choice(
                ["", properties(), profiles(module)]
            )
            coordinate = f"{group}:m{module}:{version}"
            repo.publish(coordinate, *needs(module, 3), classifiers=["tests"], xml=xml)


@pytest.fixture
def top():
    """A group of its own, so that Maven's cache cannot answer for an earlier run's repository."""
    name = f"random-{uuid.uuid4().hex}"
    yield name
    shutil.rmtree(MAVEN_CACHE / name, ignore_errors=True)


def publish_bom(repo, group, chance):
    """It has a version for every jar of the graph, and some exclusions."""
    managed = []
    for module in range(MODULES + 1):
        coordinate = f"{group}:m{module}:{chance.randint(1, 2)}"
        exclude = [f"{group}:m{chance.randrange(MODULES)}"] * (chance.random() < 0.3)
        kinds = ({}, {"classifier": "tests"}, {"type": "test-jar"})
        managed += (dependency(coordinate, exclude, **kind) for kind in kinds)
    repo.publish(f"{group}:all:1", managed=managed, packaging="pom", jar=False)
    return f"{group}:all:1"


def test_each_requirement_has_the_jars_that_maven_gives_it(repo, lock, top):
    """In one resolve. Maven is given the BOM, or else the versions that were chosen."""
    roots, boms = [], {}
    for seed in range(GRAPHS):
        group, chance = f"{top}.g{seed}", random.Random(seed)
        publish_graph(repo, group, chance)
        if seed % 3:
            roots += (f"{group}:m{module}:1" for module in range(3))
        else:
            boms[f"{group}:m0"] = boms[f"{group}:m1"] = publish_bom(repo, group, chance)
    locked, _ = lock(wanting(*roots, *boms, *(f'"{bom}", bom: true' for bom in boms.values())))
    questions = {root: Question.with_versions_of(locked, [root]) for root in roots}
    for root, bom in boms.items():
        questions[root] = Question(
            (dependency(root),), (dependency(bom, type="pom", scope="import"),)
        )
    answers = class_paths(questions.values(), repo.url)
    pinned = versions(locked)
    ours = {root: {(n, pinned[n]) for n in locked.requirements[root]} for root in questions}
    theirs = {root: set(answers[question].items()) for root, question in questions.items()}
    assert {root: theirs[root] - ours[root] for root in ours if theirs[root] - ours[root]} == {}
    # Maven follows only the nearest way to an artifact, with that way's exclusions.
    assert sum(ours[root] == theirs[root] for root in ours) > 0.8 * len(ours)
    assert sum(map(len, theirs.values())) > 3 * len(ours)


def test_maven_can_fetch_what_is_locked(repo, lock, top, tmp_path, monkeypatch):
    """As `mochic` has it do on a machine with no Coursier."""
    repo.publish(f"{top}:lib:1", classifiers=["tests"])
    repo.deploy_snapshot(f"{top}:moving:1-SNAPSHOT", "20260102.030405-1")
    locked, _ = lock(wanting(f'"{top}:lib:1", classifier: "tests"', f"{top}:moving:1-SNAPSHOT"))
    repo.deploy_snapshot(f"{top}:moving:1-SNAPSHOT", "20260103.030405-2")
    (tmp_path / "settings.xml").write_text(
        "<settings><profiles><profile><id>own</id><repositories><repository><id>central</id>"
        f"<url>{repo.url}</url></repository></repositories></profile></profiles></settings>"
    )
    monkeypatch.setenv("MAVEN_ARGS", f"-s {tmp_path}/settings.xml -P own")
    options = f"-Dmaven.repo.local={MAVEN_CACHE} -Djavax.net.ssl.trustStore={maven.trust_store()}"
    monkeypatch.setenv("MAVEN_OPTS", f"-XX:TieredStopAtLevel=1 {options}")
    empty = Store(tmp_path / "empty")
    download_with_maven([*locked.jars.values()], str(maven.executable()), empty)
    assert [bool(empty.find(jar.sha256)) for jar in locked.jars.values()] == [True, True]


def test_real_artifacts_alone_and_mixed(tmp_path):
    """The second raises the version that the first needs. `tests/maven_graphs/run` takes 100."""
    campaign = Campaign(tmp_path)
    http = "org.apache.httpcomponents"
    campaign.check_artifacts([f"{http}:httpmime:4.5.13", f"{http}:httpclient:4.5.14"], 0, seed=0)
    campaign.check_programs([each for each in PROGRAMS if each.stem == "okhttp"])
    assert campaign.failures == {}
    assert campaign.counts["class paths"] == 5 and campaign.counts["imported"] > 300
    assert campaign.counts["working programs, each as a jar and as an image"] == 1
