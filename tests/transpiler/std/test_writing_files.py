"""A write that fails leaves the old file, and one that works leaves the file's other qualities."""

import resource
import signal
import subprocess

import pytest

from transpiler.back_ends import BACK_ENDS
from transpiler.driver.project.loading import load_project
from transpiler.driver.request import BuildRequest

PROGRAM = """
let text = repeat("x", args()[1] as int)
match args()[0] {
  "writeFile" => writeFile("out.csv", text)
  "saveCSV" => saveCSV("out.csv", [[text]])
  "stream" => writeFile("/dev/stdout", text)
  _ => save [[text]] to "out.csv"
}
"""


@pytest.fixture(scope="module", params=BACK_ENDS)
def command(request, tmp_path_factory):
    path = tmp_path_factory.mktemp("program") / "main.mochi"
    path.write_text(PROGRAM)
    return BACK_ENDS[request.param].command(BuildRequest(load_project(str(path))))


def fill_the_disk_at_64_kb():
    signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
    resource.setrlimit(resource.RLIMIT_FSIZE, (65_536, 65_536))


@pytest.mark.parametrize("way", ["writeFile", "saveCSV", "save"])
def test_a_failure_leaves_what_was_there(command, way, tmp_path):
    (tmp_path / "out.csv").write_text("precious")
    done = subprocess.run(
        [*command, way, "200000"],
        cwd=tmp_path,
        preexec_fn=fill_the_disk_at_64_kb,
        capture_output=True,
        text=True,
        check=False,
    )
    assert "panic: cannot write out.csv: " in done.stderr
    assert {path.name: path.read_text() for path in tmp_path.iterdir()} == {"out.csv": "precious"}


def test_a_link_stays_a_link_and_a_private_file_stays_private(command, tmp_path):
    real = tmp_path / "real"
    real.touch(mode=0o600)
    (tmp_path / "out.csv").symlink_to(real)
    subprocess.run([*command, "writeFile", "3"], cwd=tmp_path, check=True)
    assert (real.read_text(), real.stat().st_mode & 0o777) == ("xxx", 0o600)


def test_a_stream_is_written_where_it_is(command, tmp_path):
    with (tmp_path / "log").open("w+") as log:
        subprocess.run([*command, "stream", "3"], stdout=log, check=True)
        assert log.read() == "xxx"
