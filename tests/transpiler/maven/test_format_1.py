"""`format_1.lock` was written by the first release, which could list too few jars."""

import json
import re
from pathlib import Path

from tests.maven_repository import dependency
from tests.transpiler.maven.wishes import COMMAND, wanting
from transpiler.maven.lockfile import parse_lock, render_lock

LOCKFILE = Path(__file__).with_name("format_1.lock")
MIME = "org.apache.httpcomponents:httpmime:4.5.13"


def test_it_opens_with_the_jars_that_it_lacks_and_without_those_that_were_excluded(mochic):
    mochic.write({"request.json": json.dumps({"lockfile": str(LOCKFILE), "command": "lock"})})
    done = mochic("step", "maven_read", "request.json")
    artifacts = {
        text: {name.partition(":")[2] for name in names}
        for text, names in json.loads(done.stdout)["requirements"].items()
    }
    client = {"httpclient", "httpcore", "commons-codec", "commons-logging"}
    assert artifacts == {
        "org.apache.httpcomponents:httpclient:4.5.14": client,
        MIME: client | {"httpmime"},
        f"{MIME} exclude=commons-logging:*": client - {"commons-logging"} | {"httpmime"},
        f"{MIME},url=not_provided,jar=not_provided,excludes=commons-codec:commons-codec": (
            client - {"commons-codec"} | {"httpmime"}
        ),
    }
    assert f"may list too few jars for {MIME}" in done.stderr and "Run `lock`" in done.stderr


def test_what_a_pom_excludes_is_not_taken_for_lost(repo, lock):
    repo.publish("t:core:1")
    repo.publish("t:logging:1")
    repo.publish("t:client:1", "t:core:1", "t:logging:1")
    repo.publish("t:quiet:1", dependency("t:client:1", exclude=["t:logging"]))
    locked, _ = lock(wanting("t:quiet:1", "t:client:1"))
    # The first release did not write this key.
    text, removed = re.subn(r"excluded = \[[^]]*\]\n", "", render_lock(locked, COMMAND))
    assert removed == 1 and parse_lock(text.encode(), "", "") == locked
