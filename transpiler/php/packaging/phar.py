"""Writes a Phar, as PHP's manual lays one out. It holds no time, so it is the same everywhere."""

from __future__ import annotations

import os
import subprocess
from collections.abc import Mapping
from hashlib import sha256
from struct import pack
from zlib import crc32

from transpiler.driver.errors import BuildError
from transpiler.driver.files import read_bytes, write_tree
from transpiler.php.packaging.runtime import template
from transpiler.php.toolchain import find_php

_API_VERSION = b"\x11\x10"
_HAS_SIGNATURE = 0x10000
_SHA256, _OPENSSL_SHA256 = 0x03, 0x11
_MAGIC = b"GBMB"
_HASHED_ENDING = sha256().digest_size + 4 + len(_MAGIC)
# 1980, as in a jar. OPcache does not keep a file whose time is 0.
_TIME = 315_532_800


def hashed(files: Mapping[str, bytes]) -> bytes:
    names = sorted(files)
    manifest = pack("<I2sIII", len(names), _API_VERSION, _HAS_SIGNATURE, 0, 0)
    for name in names:
        size = len(files[name])
        manifest += pack("<I", len(name.encode())) + name.encode()
        manifest += pack("<6I", size, _TIME, size, crc32(files[name]), 0o644, 0)
    stub = template("stub.php").encode() + b"__HALT_COMPILER(); ?>\r\n"
    body = b"".join([stub, pack("<I", len(manifest)), manifest, *(files[name] for name in names)])
    return body + sha256(body).digest() + pack("<I", _SHA256) + _MAGIC


def sign(unsigned: str, key_file: str, output: str, public_key_file: str) -> None:
    """Writes it with a signature in the place of its hash."""
    body = read_bytes(unsigned)[:-_HASHED_ENDING]
    script = template("sign.php").removeprefix("<?php")
    done = subprocess.run(
        [find_php(), "-r", script, "--", key_file], input=body, capture_output=True, check=False
    )
    if done.returncode:
        raise BuildError(f"cannot sign with {key_file}: {done.stderr.decode(errors='replace')}")
    written, _, public_key = done.stdout.partition(b"\n")
    signature = bytes.fromhex(written.decode())
    write(output, body + signature + pack("<II", len(signature), _OPENSSL_SHA256) + _MAGIC)
    write(public_key_file, public_key, 0o644)


def write(path: str, content: bytes, mode: int = 0o755) -> None:
    write_tree(os.path.dirname(path) or ".", {os.path.basename(path): content})
    os.chmod(path, mode)
