"""What `publish` does with a repository that has something already, or that refuses."""

import re
from xml.etree import ElementTree

import pytest

from tests.conftest import write_files
from tests.shipping.server import repository_server
from transpiler.jvm.library.pom import About, Dependency, render_pom
from transpiler.jvm.library.publish import gpg_signer, publish
from transpiler.jvm.library.remote import Folder, Server
from transpiler.jvm.library.repository import artifact_files
from transpiler.maven.requirement import Coordinate, MavenError

LOGIN = {"M_USERNAME": "ci", "M_PASSWORD": "right"}


@pytest.fixture
def package(tmp_path_factory):
    """A repository with `t:a` and the `t:b` that it needs, which holds the text."""

    def write(a, b, text="b"):
        directory = tmp_path_factory.mktemp("package")
        first, second = Coordinate("t", "a", a), Coordinate("t", "b", b)
        for own, needs, held in ((first, [Dependency(second)], "a"), (second, [], text)):
            pom = render_pom(own, About(), needs)
            write_files(directory, artifact_files(own, pom, {"held": held.encode()}, {}, {}))
        return directory

    return write


@pytest.fixture
def server(tmp_path):
    with repository_server(tmp_path, "ci", "right") as served:
        yield served


def test_a_release_is_never_replaced(package, server, tmp_path):
    url, uploads = server
    remote = Server(url, "M_", LOGIN)
    assert list(publish(package("1", "2.10"), remote, None)) == ["Sent t:b:2.10.", "Sent t:a:1."]
    count = len(uploads)
    assert "t:a:1 is there already." in list(publish(package("1", "2.10"), remote, None))
    with pytest.raises(MavenError, match=r"has another t:b:2\.10"):
        list(publish(package("2", "2.10", "other"), remote, None))
    assert len(uploads) == count
    list(publish(package("2", "2.9"), remote, None))
    listing = (tmp_path / "t/b/maven-metadata.xml").read_text()
    assert re.findall(r"<(?:version|release)>(.*)<", listing) == ["2.10", "2.9", "2.10"]


def test_a_snapshot_is_replaced_in_a_folder(package, tmp_path):
    jar, folder = "t/b/1-SNAPSHOT/b-1-SNAPSHOT.jar", tmp_path / "my répo"
    for text in ("first", "second"):
        directory = package("1-SNAPSHOT", "1-SNAPSHOT", text)
        list(publish(directory, Folder(folder.as_uri()), None))
        assert (folder / jar).read_bytes() == (directory / jar).read_bytes()


def test_a_folder_that_cannot_be_written_is_named(package, tmp_path):
    (tmp_path / "file").touch()
    with pytest.raises(MavenError, match=r"cannot write .*file/t/b/1/.*: Not a directory"):
        list(publish(package("1", "1"), Folder((tmp_path / "file").as_uri()), None))


def test_a_wrong_login_names_its_variables(package, server):
    remote = Server(server[0], "M_", {**LOGIN, "M_PASSWORD": "wrong"})
    with pytest.raises(MavenError, match=r"gave 401 Unauthorized\. Set M_USERNAME and M_PASSWORD"):
        list(publish(package("1", "1"), remote, None))


@pytest.mark.parametrize(
    ("login", "advice"), [(LOGIN, "in the clear"), ({"M_TOKEN": "a\nb"}, "Set it again")]
)
def test_a_login_that_would_show_is_refused_before_any_request(login, advice):
    with pytest.raises(MavenError, match=advice):
        Server("http://maven.invalid", "M_", login)


def test_signing_needs_gpg(tmp_path):
    with pytest.raises(MavenError, match="`gpg` is not on PATH"):
        gpg_signer({"PATH": str(tmp_path)})


def test_a_description_stays_text():
    text = "</description><a> & ]]> \\1 é"
    pom = render_pom(Coordinate("t", "a", "1"), About(f"{text}\0"), [])
    assert ElementTree.fromstring(pom).findtext("{*}description") == f"{text} "
