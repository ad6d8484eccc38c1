"""Build records, and the description of two files that differ."""

import io
import json
import tarfile
import zipfile
from hashlib import sha256
from pathlib import Path

import pytest

from mochi.errors import MochiError
from mochi.journal.record import Artifact, Record, RecordedStep, causes, differing_files
from mochi.reproduce.entries import differences, members

RECORD = Record(
    {
        "a:a": Artifact({"a/é.jar": "1"}, None, {}),
        "a:n": Artifact({"a/n": "2"}, "Link", {"j": "3"}),
    },
    {"a/main.mochi": "4"},
    {"lib.jar": "5"},
    {"jdk": {"version": "21.0.1", "identity": "6"}},
    [RecordedStep("Compile a", "7", "8")],
)


def zipped(*entries):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w") as archive:
        for name, content, *year in entries:
            archive.writestr(zipfile.ZipInfo(name, (*(year or [1980]), 1, 1, 0, 0, 0)), content)
    return data.getvalue()


@pytest.mark.parametrize(
    ("first", "second", "expected"),
    [
        (zipped(("a", "1")), zipped(("a", "2", 2000)), ["a: contents, time"]),
        (
            zipped(("a", "")),
            zipped(("b", "")),
            ["a: only in the first build", "b: only in the second build"],
        ),
        (
            zipped(("a", ""), ("b", "")),
            zipped(("b", ""), ("a", "")),
            ["the same entries, in another order"],
        ),
        (b"\x7fELF1", b"\x7fELF22", ["5 and 6 bytes, which differ from byte 4 on"]),
        (b"same", b"same", ["the same bytes, but only one is executable"]),
    ],
)
def test_differences(first, second, expected):
    assert differences(first, second) == expected


@pytest.mark.parametrize("mode", ["w", "w:gz"])
def test_an_archive_is_known_by_its_members_whatever_their_times(mode):
    def packed(text, year):
        pex = b"#!python\n" + zipped(("lib/a.jar", zipped(("A.class", text, year)), year))
        data, member = io.BytesIO(), tarfile.TarInfo("b.pex")
        member.size, member.mtime = len(pex), year
        with tarfile.open(fileobj=data, mode=mode) as tar:
            tar.addfile(member, io.BytesIO(pex))
        return members("c.tar", data.getvalue())

    assert packed("1", 1980) == packed("1", 2000) != packed("2", 1980)
    assert packed("1", 1980) == {
        "c.tar!b.pex!": sha256(b"#!python\n").hexdigest(),
        "c.tar!b.pex!lib/a.jar!A.class": sha256(b"1").hexdigest(),
    }
    assert members("a.txt", b"text") == members("empty", b"") == {}


def test_a_record_of_the_first_release_opens_whole(tmp_path):
    stored = Path(__file__).with_name("record_format_1.json")
    assert Record.load(stored) == RECORD
    RECORD.save(tmp_path / "record.json")
    assert (tmp_path / "record.json").read_bytes() == stored.read_bytes()


def test_a_record_reads_back_as_it_was_written(tmp_path):
    RECORD.save(tmp_path / "new/record.json")
    assert Record.load(tmp_path / "new/record.json") == RECORD


def test_a_record_that_cannot_be_written_leaves_nothing(tmp_path):
    (tmp_path / "taken").mkdir()
    with pytest.raises(MochiError, match="Cannot write the build record"):
        RECORD.save(tmp_path / "taken")
    assert [path.name for path in tmp_path.iterdir()] == ["taken"]


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"version": 2}, "has version 2, and this release"),
        ({"format": "other"}, "is not a build record"),
        ({"artifacts": []}, "is not a build record"),
        ({"artifacts": {"a": {}}}, "is not a build record"),
        ({"steps": [1]}, "is not a build record"),
    ],
)
def test_a_damaged_or_newer_record_is_refused(tmp_path, change, message):
    path = tmp_path / "record.json"
    RECORD.save(path)
    path.write_text(json.dumps(json.loads(path.read_text()) | change))
    with pytest.raises(MochiError, match=message):
        Record.load(path)


def test_an_image_is_compared_by_its_inputs():
    image = RECORD.artifacts["a:n"]
    assert differing_files(image, image._replace(outputs={"a/n": "other"})) == []
    assert differing_files(image, image._replace(inputs={"j": "other"})) == ["j"]


def test_each_kind_of_cause_is_named():
    other = RECORD._replace(
        sources={"a/main.mochi": "x", "unrelated.mochi": "x"},
        dependencies={},
        toolchains={"jdk": {"version": "21.0.2", "identity": "x"}},
        steps=[RecordedStep("Compile a", "7", "x")],
    )
    assert list(causes(RECORD, RECORD)) == []
    assert list(causes(RECORD, other)) == [
        "The jdk toolchain is 21.0.1 (6) here and 21.0.2 (x) there.",
        "The source a/main.mochi differs.",
        "The dependency lib.jar is not in the record.",
        "The step `Compile a` had the same inputs, and gave other outputs.",
    ]
