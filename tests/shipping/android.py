"""What dexed code uses that Android lacks, by the list of Android's API that D8 itself carries."""

import math
import struct
import subprocess
from functools import cache
from zipfile import ZipFile

from tests.shipping.tools import provided
from transpiler.jvm.toolchain.jdk import find_jdk

_TYPE, _FIELD, _METHOD = range(3)
_OF_EVERY_OBJECT = (["toString"], ["hashCode"], ["equals", "Ljava/lang/Object;"])
_PLACE = struct.Struct(">iH")


def dexed(directory, level, *inputs):
    """The bytes of `classes.dex`."""
    jdk = find_jdk()
    java = [jdk.tool("java"), "-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC"]
    d8 = ["-cp", provided("test-d8") / "r8.jar", "com.android.tools.r8.D8"]
    options = ["--min-api", str(level), "--lib", jdk.home, "--output", directory]
    subprocess.run([*java, *d8, *options, *inputs], check=True)
    return (directory / "classes.dex").read_bytes()


def lacking(dex, level):
    """Its references to the platform's classes and members that Android lacks at that level."""
    return sorted(" ".join(each) for each in _references(dex) if _level(each) > level)


def _level(reference):
    """D8 knows the methods of `Object` and of `StringBuilder` without its list."""
    owner, *member = reference
    if owner in ("Ljava/lang/Object;", "Ljava/lang/StringBuilder;") or member in _OF_EVERY_OBJECT:
        return _levels().get(reference, 1)
    return _levels().get(reference, math.inf)


@cache
def _levels():
    """The first level that has each class, field and method, the last with its parameters.

    The file has a table of names, two hash tables, and the data that all three point into.
    """
    with ZipFile(provided("test-d8") / "r8.jar") as jar:
        data = jar.read("resources/new_api_database.ser")
    count = int.from_bytes(data[:4])
    table = 4 + _PLACE.size * (count + (1 << 17))
    start = table + _PLACE.size * (1 << 18)

    def pieces(first, end):
        return [data[start + at : start + at + n] for at, n in _PLACE.iter_unpack(data[first:end])]

    names = [each.rstrip(b"\0").decode() for each in pieces(4, 4 + _PLACE.size * count)]
    levels = {}
    for bucket in pieces(table, start):
        rest = bucket
        while rest:
            size = int.from_bytes(rest[:2])
            entry, level, rest = rest[2 : 2 + size], rest[2 + size], rest[3 + size :]
            # After its kind come a class and a name. Its own type, which comes last, adds nothing.
            numbers = {_TYPE: entry[1:3], _FIELD: entry[1:5], _METHOD: entry[1:-2]}
            key = tuple(names[at] for [at] in struct.iter_unpack(">H", numbers[entry[0]]))
            levels[key] = min(level, levels.get(key, level))
    return levels


def _references(dex):
    def table(header, form):
        count, at = struct.unpack_from("<II", dex, header)
        return list(struct.iter_unpack(form, dex[at : at + count * struct.calcsize(form)]))

    def string(at):
        while dex[at] & 0x80:
            at += 1
        return dex[at + 1 : dex.index(0, at + 1)].decode(errors="replace")

    def parameters(at):
        count = struct.unpack_from("<I", dex, at)[0] if at else 0
        return [types[each] for each in struct.unpack_from(f"<{count}H", dex, at + 4)]

    strings = [string(at) for [at] in table(0x38, "<I")]
    types = [strings[at] for [at] in table(0x40, "<I")]
    prototypes = [parameters(at) for _, _, at in table(0x48, "<III")]
    own = {types[each[0]] for each in table(0x60, "<8I")}
    found = [(each.lstrip("["),) for each in types]
    found += ((types[owner], strings[name]) for owner, _, name in table(0x50, "<HHI"))
    found += ((types[o], strings[name], *prototypes[p]) for o, p, name in table(0x58, "<HHI"))
    # Those of `dalvik.annotation` only hold what a class file has as attributes.
    return {
        each
        for each in found
        if each[0][0] == "L" and each[0] not in own and not each[0].startswith("Ldalvik/annotation")
    }
