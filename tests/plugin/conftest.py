import pytest

from tests.plugin.harness import Repo


@pytest.fixture(scope="session")
def shared_repo(tmp_path_factory):
    roots = ("/", "src")
    backends = ("pants.backend.experimental.visibility", "attempts")
    with Repo(tmp_path_factory.mktemp("shared") / "repo", roots=roots, backends=backends) as repo:
        yield repo


@pytest.fixture
def repo(shared_repo):
    """An empty repository with the Mochi backend, whose daemon is already running."""
    shared_repo.clear()
    return shared_repo
