"""The files that go into a jar, wherever their bytes are."""

from __future__ import annotations

import os
import struct
import zlib
from collections.abc import Callable, Iterator

from transpiler.driver.errors import BuildError

TYPE_CHECKING = False
if TYPE_CHECKING:
    import zipfile

STORED = 0
DEFLATED = 8
_CHUNK = 1 << 20
_LOCAL_HEADER = struct.Struct("<4s22xHH")


class JarError(BuildError):
    """A jar cannot be read or written; the message says why and what to do."""


class Entry:
    """One file of an input."""

    __slots__ = ("origin", "size")

    def __init__(self, origin: str, size: int) -> None:
        self.origin = origin
        self.size = size

    def chunks(self) -> Iterator[bytes]:
        raise NotImplementedError

    def read(self) -> bytes:
        return b"".join(self.chunks())


class BytesEntry(Entry):
    __slots__ = ("data",)

    def __init__(self, origin: str, data: bytes) -> None:
        super().__init__(origin, len(data))
        self.data = data

    def chunks(self) -> Iterator[bytes]:
        yield self.data


class FileEntry(Entry):
    __slots__ = ("path",)

    def __init__(self, origin: str, path: str) -> None:
        super().__init__(origin, os.path.getsize(path))
        self.path = path

    def chunks(self) -> Iterator[bytes]:
        with open(self.path, "rb") as file:
            while chunk := file.read(_CHUNK):
                yield chunk


class ZipEntry(Entry):
    """`read_at` takes an offset in the jar, and a size."""

    __slots__ = ("_read_at", "info", "pinned")

    def __init__(
        self, origin: str, read_at: Callable[[int, int], bytes], info: zipfile.ZipInfo, pinned: bool
    ) -> None:
        super().__init__(origin, info.file_size)
        self._read_at = read_at
        self.info = info
        self.pinned = pinned

    def raw_chunks(self) -> Iterator[bytes]:
        """The data as it lies in the jar, which may be compressed."""
        header = self._read_at(self.info.header_offset, _LOCAL_HEADER.size)
        if len(header) != _LOCAL_HEADER.size or not header.startswith(b"PK\3\4"):
            raise self._damaged()
        _, name_length, extra_length = _LOCAL_HEADER.unpack(header)
        start = self.info.header_offset + len(header) + name_length + extra_length
        end = start + self.info.compress_size
        for offset in range(start, end, _CHUNK):
            wanted = min(_CHUNK, end - offset)
            chunk = self._read_at(offset, wanted)
            if len(chunk) != wanted:
                raise self._damaged()
            yield chunk

    def chunks(self) -> Iterator[bytes]:
        crc = 0
        for chunk in self.raw_chunks() if self.info.compress_type == STORED else self._inflated():
            crc = zlib.crc32(chunk, crc)
            yield chunk
        if crc != self.info.CRC:
            raise self._damaged()

    def _inflated(self) -> Iterator[bytes]:
        inflater = zlib.decompressobj(-zlib.MAX_WBITS)
        try:
            for chunk in self.raw_chunks():
                while chunk and not inflater.eof:
                    yield inflater.decompress(chunk, _CHUNK)
                    chunk = inflater.unconsumed_tail
            yield inflater.flush()
        except zlib.error:
            raise self._damaged() from None

    def _damaged(self) -> JarError:
        return JarError(
            f"{self.origin}: the entry {self.info.filename} is damaged. Replace the jar."
        )
