"""The order of Maven's versions, from its "Version Order Specification"."""

from __future__ import annotations

import re
from functools import cmp_to_key
from itertools import zip_longest
from typing import Any, TypeAlias

# A hyphen, or a change between letters and digits, opens a nested list.
_Item: TypeAlias = "int | str | list[_Item]"

_QUALIFIERS = ("alpha", "beta", "milestone", "rc", "snapshot", "", "sp")
_ALIASES = {"ga": "", "final": "", "release": "", "cr": "rc"}
_BEFORE_A_DIGIT = {"a": "alpha", "b": "beta", "m": "milestone"}


def version_order(version: str) -> Any:
    """Keys compare as their versions do."""
    return cmp_to_key(_compare)(_parse(version))


def _parse(version: str) -> list[_Item]:
    lists: list[list[_Item]] = [[]]

    def nest() -> None:
        lists.append([])
        lists[-2].append(lists[-1])

    pieces = re.split(r"([.-]|(?<=\d)(?=[^\d.-])|(?<=[^\d.-])(?=\d))", version.lower())
    for token, separator in zip_longest(pieces[::2], pieces[1::2]):
        if not token or token.isdecimal():
            lists[-1].append(int(token or 0))
        else:
            if not separator and lists[-1]:
                nest()  # 1.0.RC1 is 1.0-RC1.
            token = _BEFORE_A_DIGIT.get(token, token) if separator == "" else token
            lists[-1].append(_ALIASES.get(token, token))
        if separator in ("", "-"):
            nest()
    for items in reversed(lists):
        for index in reversed(range(len(items))):
            if not items[index]:
                del items[index]
            elif not isinstance(items[index], list):
                break
    return lists[0]


def _rank(item: _Item) -> tuple[int, int, str]:
    if isinstance(item, str):
        return (0, _QUALIFIERS.index(item), "") if item in _QUALIFIERS else (0, 99, item)
    return (2, item, "") if isinstance(item, int) else (1, 0, "")


def _compare(left: _Item | None, right: _Item | None) -> int:
    """The shorter list is padded with the empty value of the other side's kind."""
    if left is None or right is None:
        present = right if left is None else left
        empty: _Item = [] if isinstance(present, list) else "" if isinstance(present, str) else 0
        return _compare(empty if left is None else left, empty if right is None else right)
    if isinstance(left, list) and isinstance(right, list):
        return next(filter(None, (_compare(a, b) for a, b in zip_longest(left, right))), 0)
    return (_rank(left) > _rank(right)) - (_rank(left) < _rank(right))
