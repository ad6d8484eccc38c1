"""Packs an extension as a wheel, whose bytes depend on its files and on nothing else."""

from __future__ import annotations

import os
import re
import zipfile
from base64 import urlsafe_b64encode
from collections.abc import Mapping
from hashlib import sha256

from transpiler.driver.errors import BuildError

NATIVE = "_native.abi3.so"
# As the runtime's Cargo.toml asks of PyO3.
_OLDEST_PYTHON = (3, 10)
_NUMBER = r"(0|[1-9]\d*)"
_VERSION = re.compile(
    rf"{_NUMBER}(\.{_NUMBER})*((a|b|rc){_NUMBER})?(\.post{_NUMBER})?(\.dev{_NUMBER})?"
    r"(\+[a-z\d]+(\.[a-z\d]+)*)?",
    re.ASCII,
)
# By the processor's number in the header of ELF or Mach-O. Rust's oldest macOS goes with each.
_LINUX = {62: "x86_64", 183: "aarch64"}
_MACOS = {0x01000007: "macosx_10_12_x86_64", 0x0100000C: "macosx_11_0_arm64"}


def write_wheel(
    directory: str, files: Mapping[str, bytes], module: str, version: str, summary: str | None
) -> str:
    """`files` are by their paths from `site-packages`. Gives the wheel's name."""
    if not _VERSION.fullmatch(version):
        raise BuildError(
            f"{version!r} cannot be a wheel's version. "
            "Write it as Python does, as in `1.2.0`, `1.2.0rc1` or `1.2.0+g1a2b3c`."
        )
    stem = f"{re.sub(r'[_.]+', '_', module).lower()}-{version}"
    native = files[f"{module.replace('.', '/')}/{NATIVE}"]
    tag = f"cp{_OLDEST_PYTHON[0]}{_OLDEST_PYTHON[1]}-abi3-{_platform(native)}"
    metadata = {
        "Metadata-Version": "2.1",
        "Name": module,
        "Version": version,
        "Summary": " ".join((summary or "").split()),
        "Requires-Python": f">={_OLDEST_PYTHON[0]}.{_OLDEST_PYTHON[1]}",
    }
    about = {"Wheel-Version": "1.0", "Generator": "mochic", "Root-Is-Purelib": "false", "Tag": tag}
    entries = dict(sorted(files.items()))
    for name, fields in (("METADATA", metadata), ("WHEEL", about)):
        text = "".join(f"{key}: {value}\n" for key, value in fields.items() if value)
        entries[f"{stem}.dist-info/{name}"] = text.encode()
    record = f"{stem}.dist-info/RECORD"
    lines = [f"{path},sha256={_digest(data)},{len(data)}\n" for path, data in entries.items()]
    entries[record] = "".join([*lines, f"{record},,\n"]).encode()

    os.makedirs(directory, exist_ok=True)
    # Not compressed, since each zlib packs in its own way.
    with zipfile.ZipFile(os.path.join(directory, f"{stem}-{tag}.whl"), "w") as wheel:
        for path, data in entries.items():
            entry = zipfile.ZipInfo(path)
            entry.external_attr = (0o100755 if data is native else 0o100644) << 16
            wheel.writestr(entry, data)
    return f"{stem}-{tag}.whl"


def _digest(data: bytes) -> str:
    return urlsafe_b64encode(sha256(data).digest()).rstrip(b"=").decode()


def _platform(native: bytes) -> str:
    """On Linux it names the newest glibc whose symbols the library asks for."""
    if not native.startswith(b"\x7fELF"):
        return _MACOS[int.from_bytes(native[4:8], "little")]
    processor = _LINUX[int.from_bytes(native[18:20], "little")]
    asked = [int(minor) for minor in re.findall(rb"\0GLIBC_2\.(\d+)(?=[.\0])", native)]
    return f"manylinux_2_{max(17, *asked)}_{processor}" if asked else f"linux_{processor}"
