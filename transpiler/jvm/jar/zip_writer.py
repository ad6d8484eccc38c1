"""Writes a zip whose bytes depend on the names and data of its entries, and on nothing else.

`zipfile` cannot copy an entry without compressing it again, which is slow and makes the result
depend on the machine's zlib. The layout is that of PKWARE's APPNOTE, sections 4.3 and 4.5.
"""

from __future__ import annotations

import struct
import zlib
from collections.abc import Iterable

from transpiler.jvm.jar.entries import STORED, Entry, ZipEntry

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import BinaryIO

# Sizes and offsets from here up, and counts from the next, move to zip64 fields.
ZIP64_SIZE = 0xFFFFFFFF
_ZIP64_COUNT = 0xFFFF
_SEE_ZIP64 = 0xFFFFFFFF

_UTF8_NAMES = 0x800
# 1 February 1980: Java takes the format's first instant to mean "before 1980".
_DATE = (2 << 5) | 1
_MADE_ON_UNIX = 3 << 8
_FILE_MODE = 0o100644 << 16
_DIRECTORY_MODE = (0o040755 << 16) | 0x10

_LOCAL = struct.Struct("<4sHHHHHIIIHH")
_CENTRAL = struct.Struct("<4sHHHHHHIIIHHHHHII")
_CRC_OFFSET = 14


def write_zip(out: BinaryIO, entries: Iterable[tuple[str, Entry]]) -> None:
    directory = [_write_entry(out, name, entry) for name, entry in entries]
    start = out.tell()
    out.writelines(directory)
    _write_end(out, len(directory), start)


def _write_entry(out: BinaryIO, name: str, entry: Entry) -> bytes:
    """Write one entry, and return its record for the central directory."""
    offset = out.tell()
    crc: int | None = None
    method, packed_size, chunks = STORED, entry.size, entry.chunks
    if isinstance(entry, ZipEntry) and entry.pinned:
        info = entry.info
        crc, method, packed_size = info.CRC, info.compress_type, info.compress_size
        chunks = entry.raw_chunks

    large = [entry.size, packed_size] if max(entry.size, packed_size) >= ZIP64_SIZE else []
    sizes = (_SEE_ZIP64, _SEE_ZIP64) if large else (packed_size, entry.size)
    version = 45 if large or offset >= ZIP64_SIZE else 20
    encoded = name.encode()
    extra = _zip64_field(large)
    common = (version, _UTF8_NAMES, method, 0, _DATE)
    out.write(_LOCAL.pack(b"PK\3\4", *common, crc or 0, *sizes, len(encoded), len(extra)))
    out.write(encoded + extra)
    if crc is None:
        crc = _write_and_patch_crc(out, chunks(), offset)
    else:
        out.writelines(chunks())

    if offset >= ZIP64_SIZE:
        extra, offset = _zip64_field([*large, offset]), _SEE_ZIP64
    mode = _DIRECTORY_MODE if name.endswith("/") else _FILE_MODE
    lengths = (len(encoded), len(extra), 0)
    record = _CENTRAL.pack(
        b"PK\1\2", _MADE_ON_UNIX | version, *common, crc, *sizes, *lengths, 0, 0, mode, offset
    )
    return record + encoded + extra


def _write_and_patch_crc(out: BinaryIO, chunks: Iterable[bytes], header_offset: int) -> int:
    crc = 0
    for chunk in chunks:
        crc = zlib.crc32(chunk, crc)
        out.write(chunk)
    end = out.tell()
    out.seek(header_offset + _CRC_OFFSET)
    out.write(struct.pack("<I", crc))
    out.seek(end)
    return crc


def _zip64_field(values: list[int]) -> bytes:
    return struct.pack(f"<HH{len(values)}Q", 1, 8 * len(values), *values) if values else b""


def _write_end(out: BinaryIO, count: int, start: int) -> None:
    end = out.tell()
    size = end - start
    if count >= _ZIP64_COUNT or end >= ZIP64_SIZE:
        fields = (b"PK\6\6", 44, _MADE_ON_UNIX | 45, 45, 0, 0, count, count, size, start)
        out.write(struct.pack("<4sQHHIIQQQQ", *fields))
        out.write(struct.pack("<4sIQI", b"PK\6\7", 0, end, 1))
        count, size, start = _ZIP64_COUNT, _SEE_ZIP64, _SEE_ZIP64
    out.write(struct.pack("<4sHHHHIIH", b"PK\5\6", 0, 0, count, count, size, start, 0))
