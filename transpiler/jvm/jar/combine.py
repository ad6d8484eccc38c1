"""Files that libraries expect to find once in each jar, and how several become one."""

from __future__ import annotations

import re
import struct
from collections.abc import Callable, Sequence
from functools import reduce
from io import BytesIO

Combiner = Callable[[Sequence[bytes]], bytes]

_LEGAL_WORD = r"(LICEN[CS]E|NOTICE|COPYING|COPYRIGHT|DEPENDENCIES|THIRD[-_]?PARTY)"
# Further down, a `notice.txt` is more likely to be a program's own text.
LEGAL_NOTICE = re.compile(
    rf"(?i:(META-INF/)?[\w.-]*{_LEGAL_WORD}[\w-]*(\.(txt|md|markdown|html|adoc))?)"
    r"|(?i:(META-INF/)?(licen[cs]es?|legal)(-\w+)?/.*(?<!\.class))"
    rf"|.*/{_LEGAL_WORD}(\.txt|\.md)?|META-INF/(AS?L|L?GPL)[\d.]+"
)


def combiner_for(name: str) -> Combiner | None:
    """The combiner raises ValueError if a copy is not in the format that its name promises."""
    for pattern, combiner in _COMBINERS:
        if re.fullmatch(pattern, name):
            return combiner
    return concatenate if LEGAL_NOTICE.fullmatch(name) else None


def concatenate(copies: Sequence[bytes]) -> bytes:
    return b"\n".join(copy if copy.endswith(b"\n") else copy + b"\n" for copy in copies)


def _concatenate_first_last(copies: Sequence[bytes]) -> bytes:
    """For formats in which the last definition wins, while the first input should."""
    return concatenate(copies[::-1])


def _distinct_lines(copies: Sequence[bytes]) -> bytes:
    lines = dict.fromkeys(line for copy in copies for line in copy.splitlines() if line.strip())
    return b"".join(line + b"\n" for line in lines)


def _property_lists(copies: Sequence[bytes]) -> bytes:
    """Properties whose values are comma-separated class names."""
    lists: dict[bytes, dict[bytes, None]] = {}
    for copy in copies:
        uncommented = re.sub(rb"(?m)^[ \t]*[#!].*$", b"", copy)
        for line in re.sub(rb"\\\r?\n[ \t]*", b"", uncommented).splitlines():
            if match := re.match(rb"\s*([^\s=:]+)\s*[=:]?(.*)", line):
                items = filter(None, (item.strip() for item in match[2].split(b",")))
                lists.setdefault(match[1], {}).update(dict.fromkeys(items))
    return b"".join(key + b"=" + b",".join(items) + b"\n" for key, items in lists.items())


def _children_of(tag: bytes) -> Combiner:
    """XML in which one element holds a list. The first copy gives all that is around it."""

    def combine(copies: Sequence[bytes]) -> bytes:
        texts = [re.sub(rb"(?s)<!--.*?-->", b"", copy) for copy in copies]
        texts = [re.sub(rb"<%s\s*/>" % tag, b"<%s></%s>" % (tag, tag), text) for text in texts]
        found = [re.fullmatch(rb"(?s)(.*?<%s\s*>)(.*)(</%s\s*>.*)" % (tag, tag), t) for t in texts]
        lists = [each for each in found if each]
        if len(lists) < len(found):
            raise ValueError(f"it has no element <{tag.decode()}>")
        return lists[0][1] + b"".join(each[2] for each in lists) + lists[0][3]

    return combine


def _image_metadata(copies: Sequence[bytes]) -> bytes:
    """GraalVM's JSON files, whose lists add up."""
    import json

    def merged(first: object, second: object) -> object:
        if isinstance(first, list) and isinstance(second, list):
            return [*first, *second]
        if isinstance(first, dict) and isinstance(second, dict):
            return {**second, **{key: merged(first[key], second.get(key)) for key in first}}
        return first

    return json.dumps(reduce(merged, map(json.loads, copies)), indent=1).encode()


def _image_arguments(copies: Sequence[bytes]) -> bytes:
    """`native-image.properties`, where each key holds options separated by spaces."""
    options: dict[bytes, list[bytes]] = {}
    for copy in copies:
        unfolded = re.sub(rb"\\\r?\n[ \t]*", b"", copy)
        for key, value in re.findall(rb"(?m)^[ \t]*(\w*Args)[ \t]*[=:](.*)", unfolded):
            options.setdefault(key, []).append(value.strip())
    return b"".join(key + b" = " + b" ".join(values) + b"\n" for key, values in options.items())


def _log4j_plugins(copies: Sequence[bytes]) -> bytes:
    """Log4j's PluginCache: categories of plugins, in the encoding of DataOutputStream."""
    categories: dict[bytes, dict[bytes, bytes]] = {}
    for copy in copies:
        data = BytesIO(copy)
        for _ in range(_number(data, 4)):
            category = _string(data)
            plugins = categories.setdefault(category[:2] + category[2:].lower(), {})
            for _ in range(_number(data, 4)):
                key = _string(data)
                class_name, name, flags = _string(data), _string(data), _exactly(data, 2)
                plugins.setdefault(key, key + class_name + name + flags)
    return struct.pack(">i", len(categories)) + b"".join(
        category + struct.pack(">i", len(plugins)) + b"".join(plugins.values())
        for category, plugins in categories.items()
    )


def _exactly(data: BytesIO, size: int) -> bytes:
    chunk = data.read(size)
    if len(chunk) != size:
        raise ValueError("it ends too early")
    return chunk


def _number(data: BytesIO, size: int) -> int:
    return int.from_bytes(_exactly(data, size), "big")


def _string(data: BytesIO) -> bytes:
    """A string, still with its length in front."""
    size = _number(data, 2)
    return size.to_bytes(2, "big") + _exactly(data, size)


_COMBINERS: tuple[tuple[str, Combiner], ...] = (
    (r"META-INF/(.*/)?org\.codehaus\.groovy\.runtime\.ExtensionModule", _property_lists),
    (r"META-INF/services/.+|META-INF/spring/.+\.imports", _distinct_lines),
    (r"META-INF/(sisu/.+|cxf/bus-extensions\.txt)", _distinct_lines),
    (r"META-INF/(blueprint\.handlers|smithy/manifest|(dubbo|druid-filter).*)", _distinct_lines),
    (r"META-INF/(groovy/.*\.Extensions|(javamail|jakarta\.mail)\..*providers)", _distinct_lines),
    (r".*/(execution\.interceptors|request\.handler2?s)", _distinct_lines),
    (r"META-INF/(hk2-locator/.+|mailcap(\.default)?)", concatenate),
    (r"(META-INF/)?mime\.?types(\.default)?|META-INF/javamail\..*\.map", _concatenate_first_last),
    (r"META-INF/plexus/components\.xml", _children_of(b"components")),
    (r"META-INF/(wsdl\.plugin|extensions)\.xml", _children_of(b"properties")),
    (r"META-INF/spring(/aot)?\.factories", _property_lists),
    (r"META-INF/spring\.(handlers|schemas|tooling|components|binders)", _concatenate_first_last),
    (r"META-INF/spring-autoconfigure-metadata\.properties", _concatenate_first_last),
    (r"META-INF/(io\.netty\.versions|microprofile-config)\.properties", _concatenate_first_last),
    (r"(reference(-overrides)?|application|version)\.conf", _concatenate_first_last),
    (r"META-INF/native-image/.*\.json", _image_metadata),
    (r"META-INF/native-image/(.*/)?native-image\.properties", _image_arguments),
    (r"META-INF/org/apache/logging/log4j/core/config/plugins/Log4j2Plugins\.dat", _log4j_plugins),
)
