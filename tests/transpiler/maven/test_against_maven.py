"""Random repositories, and a few real artifacts, with Maven itself as the oracle."""

import random
import shutil
import uuid

from launcher import store
from tests.maven_graphs.campaign import PROGRAMS, Campaign
from tests.maven_graphs.oracle import Question, class_paths
from tests.maven_repository import dependency, parent
from tests.transpiler.maven.wishes import wanting

GRAPHS = 25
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


def test_each_jar_has_the_dependencies_that_maven_gives_it(repo, lock):
    """In one resolve, where versions are raised. Maven is told which ones were chosen."""
    # Maven's own cache must not answer for an earlier run's repository.
    top = f"random-{uuid.uuid4().hex}"
    groups = [f"{top}.g{seed}" for seed in range(GRAPHS)]
    for seed, group in enumerate(groups):
        publish_graph(repo, group, random.Random(seed))
    roots = [f"{group}:m{module}:1" for group in groups for module in range(3)]
    locked, _ = lock(wanting(*roots))
    questions = {root: Question.with_versions_of(locked, [root]) for root in roots}
    try:
        answers = class_paths(questions.values(), repo.url)
    finally:
        shutil.rmtree(store.root() / "downloads/maven" / top, ignore_errors=True)
    ours = {root: set(locked.requirements[root]) for root in roots}
    theirs = {root: set(answers[question]) for root, question in questions.items()}
    assert {root: theirs[root] - ours[root] for root in roots} == {root: set() for root in roots}
    # Maven follows only the nearest way to an artifact, with that way's exclusions.
    assert sum(ours[root] == theirs[root] for root in roots) > 0.8 * len(roots)
    assert sum(map(len, theirs.values())) > 3 * len(roots)


def test_real_artifacts_alone_and_mixed(tmp_path):
    """The second raises the version that the first needs. `tests/maven_graphs/run` takes 100."""
    campaign = Campaign(tmp_path)
    http = "org.apache.httpcomponents"
    campaign.check_artifacts([f"{http}:httpmime:4.5.13", f"{http}:httpclient:4.5.14"], 0, seed=0)
    campaign.check_programs([each for each in PROGRAMS if each.stem == "okhttp"])
    assert campaign.failures == {}
    assert campaign.counts["class paths"] == 5 and campaign.counts["imported"] > 300
    assert campaign.counts["working programs, each as a jar and as an image"] == 1
