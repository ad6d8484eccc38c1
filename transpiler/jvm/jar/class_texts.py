"""The names and strings in class files, which are all that a jar's code refers to."""

from __future__ import annotations

from collections.abc import Iterator
from zipfile import ZipFile

_MAGIC = b"\xca\xfe\xba\xbe"
_UTF8, _LONG, _DOUBLE = 1, 5, 6
# The bytes that follow each other tag of the constant pool (JVMS 4.4).
_SIZES = {
    **dict.fromkeys((7, 8, 16, 19, 20), 2),
    15: 3,
    **dict.fromkeys((3, 4, 9, 10, 11, 12, 17, 18), 4),
    **dict.fromkeys((_LONG, _DOUBLE), 8),
}


def read_texts(jar: str) -> dict[str, set[str]]:
    """By class, such as `java/util/Map$Entry`."""
    with ZipFile(jar) as archive:
        return {
            name.removesuffix(".class"): _texts(archive.read(name))
            for name in archive.namelist()
            if name.endswith(".class")
        }


def relocated(class_file: bytes, old: str, new: str) -> bytes:
    """With one package, such as `java/util`, for another. All else refers to texts by number."""
    parts: list[bytes] = []
    done = 0
    for start, end in _places(class_file):
        text = class_file[start:end]
        for mark in "/.":
            text = text.replace(old.replace("/", mark).encode(), new.replace("/", mark).encode())
        parts += (class_file[done : start - 2], len(text).to_bytes(2), text)
        done = end
    return b"".join([*parts, class_file[done:]])


def _texts(class_file: bytes) -> set[str]:
    return {class_file[start:end].decode(errors="replace") for start, end in _places(class_file)}


def _places(class_file: bytes) -> Iterator[tuple[int, int]]:
    """A damaged class gives what precedes the damage. Whatever loads it will report it."""
    slots = int.from_bytes(class_file[8:10]) - 1 if class_file.startswith(_MAGIC) else 0
    position = 10
    while slots > 0 and position < len(class_file):
        tag = class_file[position]
        if tag == _UTF8:
            start = position + 3
            position = start + int.from_bytes(class_file[position + 1 : start])
            yield start, position
        elif tag in _SIZES:
            position += 1 + _SIZES[tag]
        else:
            break
        slots -= 2 if tag in (_LONG, _DOUBLE) else 1
