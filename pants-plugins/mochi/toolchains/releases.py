"""Toolchains as their makers release them, with the digests that joschi/java-metadata lists.

The launcher runs this file by itself, so it imports nothing of the plugin.
"""

from __future__ import annotations

from typing import Any

GITHUB = "https://github.com"
# Newest first. Each line has the version, the platform, the size and the SHA-256.
_GRAALVM = """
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
# For the platforms that have no pins of conda-forge's JDK.
_TEMURIN = """
21.0.10+7 linux_arm64 205360862 357fee29fb0d5c079f6730db98b28942df13a6eed426f6c61cd4ad703ab27b9a
21.0.10+7 macos_x86_64 194134523 7484d5d4cdb02fc17a842ab86ddac2524a0365066659c46b2e258c64152379cd
21.0.10+7 macos_arm64 199896082 01ca390455216ca27bdddf8cfad51aaedb4f90e1e23aad9bfd9e90caaa2c5f1b
"""
_PROCESSORS = {"x86_64": "x64", "arm64": "aarch64"}
# From GraalVM 25.1 on, the JDK's version is not enough to name an archive.
_PLACES = {"25.0.5.1": "graal-25.6.5.1/graalvm-community-jdk-25i6-25.0.5.1"}


def _graalvm_path(version: str, system: str, processor: str) -> str:
    place = _PLACES.get(version, f"jdk-{version}/graalvm-community-jdk-{version}")
    return f"graalvm/graalvm-ce-builds/releases/download/{place}_{system}-{processor}_bin.tar.gz"


def _temurin_path(version: str, system: str, processor: str) -> str:
    tag, system = version.replace("+", "%2B"), system.removesuffix("os")
    name = f"OpenJDK21U-jdk_{processor}_{system}_hotspot_{version.replace('+', '_')}.tar.gz"
    return f"adoptium/temurin21-binaries/releases/download/jdk-{tag}/{name}"


_RELEASES = {"graalvm": (_GRAALVM, _graalvm_path), "jdk": (_TEMURIN, _temurin_path)}


def official_archives(tool: str, platform: str, host: str = GITHUB) -> dict[str, dict[str, Any]]:
    """By version, in the form of the option `archives`."""
    if tool not in _RELEASES:
        return {}
    table, path = _RELEASES[tool]
    system, processor = platform.split("_", maxsplit=1)
    return {
        version.partition("+")[0]: {
            "url": f"{host.rstrip('/')}/{path(version, system, _PROCESSORS[processor])}",
            "sha256": sha256,
            "size": int(size),
        }
        for version, its_platform, size, sha256 in map(str.split, table.strip().splitlines())
        if its_platform == platform
    }
