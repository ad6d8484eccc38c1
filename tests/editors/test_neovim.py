"""A day's work on the fixtures, in the real Neovim, with the lines that the manual gives."""

import os
import shlex
import shutil
from pathlib import Path

from launcher import maven
from tests.editors.client import CHECKOUT, MOCHIC
from transpiler.maven.store import Store


def test_the_fixtures_in_neovim(run, tmp_path):
    repo = tmp_path / "my répo"
    shutil.copytree(CHECKOUT / "fixtures", repo / "fixtures")
    shutil.copytree(CHECKOUT / "3rdparty/jvm", repo / "3rdparty/jvm")
    shutil.copy(CHECKOUT / "pants.toml", repo)
    # As a run of Pants would have left it.
    maven.copy_dependencies(["org.json:json:20240303"], tmp_path / "jars", transitive=False)
    Store(tmp_path / "caches/mochi_maven").add(next(tmp_path.glob("jars/**/*.jar")))
    (tmp_path / "mochic").write_text(f'#!/bin/sh\nexec {shlex.join(MOCHIC)} "$@"\n')
    (tmp_path / "mochic").chmod(0o755)
    env = {
        "PYTHONPATH": str(CHECKOUT),
        "XDG_STATE_HOME": str(tmp_path),
        "PANTS_NAMED_CACHES_DIR": str(tmp_path / "caches"),
        "MOCHIC_HOME": str(tmp_path),
    }
    script, settings = (
        Path(__file__).with_name("session.lua"),
        CHECKOUT / "editors/neovim/mochi.lua",
    )
    said = run("nvim", "--clean", "-n", "-i", "NONE", "-l", script, settings, cwd=repo, env=env)
    assert said.split(os.linesep)[-2] == "all done"
    journal = (repo / "fixtures/ledger/journal.mochi").read_text()
    assert "money.cents_of(" in journal and "money.parse(" not in journal
    assert "cents_of(" in (repo / "fixtures/money/money_test.mochi").read_text()
