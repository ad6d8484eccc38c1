"""Which version a resolve takes: raised ones, BOMs, ranges and snapshots."""

import pytest

from tests.coursier import install_coursier
from tests.maven_repository import dependency
from tests.transpiler.maven.wishes import COMMAND, failure, versions, wanting
from transpiler.maven.coursier import Coursier
from transpiler.maven.download import download_with_coursier
from transpiler.maven.lockfile import parse_lock, render_lock
from transpiler.maven.ranges import Range
from transpiler.maven.resolve import resolve
from transpiler.maven.store import Store


def test_raising_a_version_takes_no_jar_from_those_that_ask_for_the_older(repo, lock):
    for coordinate in ("t:old-core:1", "t:core:1", "t:logging:1"):
        repo.publish(coordinate)
    repo.publish("t:client:1", "t:old-core:1")
    repo.publish("t:client:2", "t:core:1", "t:logging:1")
    repo.publish("t:mime:1", "t:client:1")
    repo.publish("t:quiet:1", dependency("t:mime:1", exclude=["t:logging"]))
    locked, _ = lock(wanting("t:mime:1", "t:quiet:1", "t:client:2"))
    assert locked.requirements["t:mime:1"] == ["t:mime", "t:client", "t:core", "t:logging"]
    assert locked.requirements["t:quiet:1"] == ["t:quiet", "t:client", "t:core", "t:mime"]
    assert locked.jars["t:mime"].transitive == ["t:client", "t:core", "t:logging"]
    assert parse_lock(render_lock(locked, COMMAND).encode(), "", "") == locked


def test_a_version_that_only_its_own_predecessor_needs_is_kept(repo, lock):
    repo.publish("t:a:1", "t:b:1")
    repo.publish("t:b:1", "t:a:2")
    repo.publish("t:a:2")
    assert versions(lock(wanting("t:a:1")).lock) == {"t:a": "2"}


def test_a_bom_gives_one_lock_with_every_coursier_and_tells_what_it_lowers(cs, repo, tmp_path):
    for coordinate in ("t:low:1", "t:low:2", "t:high:1", "t:high:2", "t:own:1", "t:own:2"):
        repo.publish(coordinate)
    repo.deploy_snapshot("t:moving:1-SNAPSHOT", "20260102.030405-6")
    repo.publish("t:mid:1", "t:low:2", "t:high:1", "t:own:1", "t:moving:1-SNAPSHOT")
    # Newer releases of Coursier also let a library's management reach below it. Maven does not.
    repo.publish("t:top:1", "t:mid:1", managed=["t:own:2"])
    repo.publish("t:bom:1", packaging="pom", jar=False, managed=["t:low:1", "t:high:2"])
    wanted = wanting('"t:bom:1", bom: true', "t:top:[1,2)")
    oldest = install_coursier(tmp_path / "oldest", "oldest-coursier")
    with repo.served() as server:
        coursiers = [Coursier(str(each), [server.url], {}) for each in (cs, oldest)]
        new, old = (
            resolve(wanted, c, Store(tmp_path / str(n)), None) for n, c in enumerate(coursiers)
        )
        download_with_coursier([*old.lock.jars.values()], coursiers[1], Store(tmp_path / "empty"))
    assert new == old
    assert {"t:low": "1", "t:high": "2", "t:own": "1"}.items() <= versions(new.lock).items()
    [notice] = new.notices
    assert notice == (
        "app/main.mochi:2 asks for t:top:1, which needs t:mid:1, which needs t:low:2, but the BOM "
        "t:bom:1 at app/main.mochi:1 lowers that to 1, which can fail at run time. "
        'To lock the newer one, add @maven("t:low:2").'
    )


def test_a_line_that_names_a_version_outvotes_a_bom_that_lowers_it(repo, lock):
    repo.publish("t:low:1")
    repo.publish("t:low:2")
    repo.publish("t:top:1", "t:low:2")
    repo.publish("t:bom:1", packaging="pom", jar=False, managed=["t:low:1"])
    locked, notices = lock(wanting('"t:bom:1", bom: true', "t:top:1", "t:low:2"))
    assert (versions(locked), notices) == ({"t:top": "1", "t:low": "2"}, [])


@pytest.mark.parametrize(
    ("text", "offered"),
    [
        ("[2.2,3)", "2.2 2.3.9 2.5-jre 2.6.Final 2.7-android"),
        ("(2.2,3.0]", "2.3.9 2.5-jre 2.6.Final 2.7-android 3.0"),
        ("(,2.2],[3,)", "2.2 3.0"),
        ("[2.3.9]", "2.3.9"),
        ("2.3.+", "2.3.9"),
        ("[2.8-rc1,3)", "2.8-RC1 2.9-SNAPSHOT"),
        ("[2.9,3.0.0-M5]", "3-alpha-1 3.0.0-M5"),
    ],
)
def test_a_range_offers_a_pre_release_only_if_it_names_one(text, offered):
    published = "2.2 2.3.9 2.4.0-b180830.0438 2.5-jre 2.6.Final 2.7-ea+1 2.7-android 2.8-RC1"
    published += " 2.9-SNAPSHOT 3-alpha-1 3.0.0-M5 3.0"
    assert " ".join(filter(Range.parse(text).offers, published.split())) == offered


def test_ranges_in_sources_and_in_poms(repo, lock):
    for name in ("by-pom", "by-source", "content", "named"):
        for version in ("2.1", "2.3", "2.4-beta1", "3.0-M5"):
            repo.publish(f"t:{name}:{version}")
    repo.publish("t:ranges:1", "t:by-pom:[2,3)", "t:content:[2,3)", "t:named:[2,3)")
    repo.publish("t:exact:1", "t:by-source:2.1", "t:content:2.1")
    locked, _ = lock(wanting("t:ranges:1", "t:exact:1", "t:by-source:[2,3)", "t:named:2.4-beta1"))
    expected = {"t:by-pom": "2.3", "t:by-source": "2.3", "t:content": "2.1", "t:named": "2.4-beta1"}
    assert expected.items() <= versions(locked).items()
    assert '@maven("t:named:3.0-M5")' in failure(lock, wanting("t:named:[2.5,4)"))
    repo.publish("t:needs-more:1", "t:by-pom:3.1")
    message = failure(lock, wanting("t:ranges:1", "t:needs-more:1"))
    assert "t:ranges:1 wants [2,3), for app/main.mochi:1" in message
    assert "t:needs-more:1 wants 3.1, for app/main.mochi:2" in message


def test_a_snapshot_is_pinned_to_its_build_until_the_next_lock(repo, lock, download):
    repo.publish("t:leaf:1")
    repo.deploy_snapshot("t:lib:1.0-SNAPSHOT", "20260102.030405-1")
    with repo.served() as server:
        first, notices = lock(wanting("t:lib:1.0-SNAPSHOT"), [server.url])
        repo.deploy_snapshot("t:lib:1.0-SNAPSHOT", "20260103.030405-2", "t:leaf:1")
        download(first, [server.url])
        second, _ = lock(wanting("t:lib:1.0-SNAPSHOT"), [server.url], previous=first)
    assert (versions(first), notices) == ({"t:lib": "1.0-20260102.030405-1"}, [])
    assert versions(second) == {"t:lib": "1.0-20260103.030405-2", "t:leaf": "1"}
