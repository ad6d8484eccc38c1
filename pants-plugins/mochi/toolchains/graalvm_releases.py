"""The official GraalVM Community archives, with the digests that joschi/java-metadata lists."""

from __future__ import annotations

from typing import Any

_RELEASES = "https://github.com/graalvm/graalvm-ce-builds/releases/download"
_PLATFORMS = {
    "linux_x86_64": "linux-x64",
    "linux_arm64": "linux-aarch64",
    "macos_arm64": "macos-aarch64",
}
# From GraalVM 25.1 on, the JDK's version is not enough to name an archive.
_PLACES = {"25.0.5.1": "graal-25.6.5.1/graalvm-community-jdk-25i6-25.0.5.1"}
# Newest first. Each line has the version, the platform, the size and the SHA-256.
_ARCHIVES = """
25.0.5.1 linux_x86_64 316288933 d792848db26f1602f0a5cf2cd9279d9a652d32ab450d891ce616c9ca67e359d0
25.0.5.1 linux_arm64 307558419 d8e6edf0009bb5d70c6a670eb030d36aa804795427306434c0f7f63c01435307
25.0.5.1 macos_arm64 324058805 19ef5175f18fe2a957a5ec4cc3dd263a164e88ae621cf80ee1c715ede72469f0
25.0.2 linux_x86_64 339275239 e0be791c8fda4d03b6b0a0cb824fef3149736170057b3a515252b44419606af0
25.0.2 linux_arm64 313974265 b4580d9f223d0a4b3a1757e58b18ff4c1db950e67e105fc5cb741457d2384a71
25.0.2 macos_arm64 325426892 50201fb8e8e653e7a253d955877a6b6ad634b42e60c84f45df7e1bb51361635f
21.0.2 linux_x86_64 288637296 b048069aaa3a99b84f5b957b162cc181a32a4330cbc35402766363c5be76ae48
21.0.2 linux_arm64 279865596 a34be691ce68f0acf4655c7c6c63a9a49ed276a11859d7224fd94fc2f657cd7a
21.0.2 macos_arm64 294564421 515e3a93acc7e1938daba83eda4272e5495fd302d7cdd99ec7ebf408ed505ab7
"""


def _place(version: str) -> str:
    return _PLACES.get(version, f"jdk-{version}/graalvm-community-jdk-{version}")


def official_archives(platform: str) -> dict[str, dict[str, Any]]:
    """By version, in the form of `[mochi-graalvm].archives`."""
    return {
        version: {
            "url": f"{_RELEASES}/{_place(version)}_{_PLATFORMS[platform]}_bin.tar.gz",
            "sha256": sha256,
            "size": int(size),
        }
        for version, system, size, sha256 in map(str.split, _ARCHIVES.strip().splitlines())
        if system == platform
    }
