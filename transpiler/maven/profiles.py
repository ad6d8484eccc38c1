"""Which profiles of a POM apply. As in Maven, that can depend on this machine's platform."""

from __future__ import annotations

import platform
from xml.etree.ElementTree import Element

from transpiler.java_api import RELEASE
from transpiler.maven.ranges import Range
from transpiler.maven.xml_files import text_of


def _system_properties() -> dict[str, str]:
    is_mac, machine = platform.system() == "Darwin", platform.machine()
    java_arch = {"arm64": "aarch64", "x86_64": "x86_64" if is_mac else "amd64"}.get(
        machine, machine
    )
    name, arch = "osx" if is_mac else "linux", java_arch.replace("amd64", "x86_64")
    arch = arch.replace("aarch64", "aarch_64")
    return {
        "java.version": str(RELEASE),
        "java.specification.version": str(RELEASE),
        "os.name": "Mac OS X" if is_mac else "Linux",
        "os.arch": java_arch,
        # Libraries with native code count on os-maven-plugin to set these.
        "os.detected.name": name,
        "os.detected.arch": arch,
        "os.detected.classifier": f"{name}-{arch}",
    }


SYSTEM_PROPERTIES = _system_properties()


def active_profiles(project: Element) -> list[Element]:
    profiles = project.findall("profiles/profile")
    return [each for each in profiles if _is_activated(each)] or [
        each for each in profiles if text_of(each, "activation/activeByDefault") == "true"
    ]


def _is_activated(profile: Element) -> bool:
    conditions = [each for each in profile.findall("activation/*") if each.tag != "activeByDefault"]
    return bool(conditions) and all(map(_is_met, conditions))


def _is_met(condition: Element) -> bool:
    if condition.tag == "jdk":
        wanted, java = text_of(condition, "."), SYSTEM_PROPERTIES["java.version"]
        # Maven takes `[9,` and `[9` for `[9,)`.
        closed = wanted if wanted.endswith((")", "]")) else f"{wanted.rstrip(',')},)"
        if versions := Range.parse(closed):
            return versions.holds(java)
        return _agrees(wanted, {java})
    if condition.tag == "os":
        name, arch = SYSTEM_PROPERTIES["os.name"].lower(), SYSTEM_PROPERTIES["os.arch"]
        facts = {"name": {name}, "arch": {arch}, "family": {"unix", name, name.split()[0]}}
        return len(condition) > 0 and all(
            _agrees(text_of(each, ".").lower(), facts.get(each.tag, set())) for each in condition
        )
    if condition.tag == "property":
        name, value = text_of(condition, "name"), text_of(condition, "value")
        if value:
            return _agrees(value, {SYSTEM_PROPERTIES.get(name.removeprefix("!"), "")})
        return _agrees(name, set(SYSTEM_PROPERTIES))
    return False  # A `file` is one of the library's own checkout.


def _agrees(wanted: str, facts: set[str]) -> bool:
    return (wanted.removeprefix("!") in facts) != wanted.startswith("!")
