import pytest

from tests.coursier import install_coursier
from tests.maven_repository import Repository
from transpiler.maven.coursier import Coursier
from transpiler.maven.download import download_with_coursier
from transpiler.maven.resolve import resolve
from transpiler.maven.store import Store


@pytest.fixture(scope="session")
def cs(tmp_path_factory):
    return install_coursier(tmp_path_factory.mktemp("coursier"))


@pytest.fixture
def repo(tmp_path):
    return Repository(tmp_path / "a repository")


@pytest.fixture
def lock(cs, repo, tmp_path):
    def run(requirements, urls=None, previous=None, **environment):
        coursier = Coursier(str(cs), urls or [repo.url], environment)
        return resolve(requirements, coursier, Store(tmp_path / "störe"), previous)

    return run


@pytest.fixture
def download(cs, tmp_path_factory):
    def run(locked, urls, **environment):
        store = Store(tmp_path_factory.mktemp("store"))
        download_with_coursier([*locked.jars.values()], Coursier(str(cs), urls, environment), store)
        assert all(store.find(jar.sha256) for jar in locked.jars.values())

    return run
