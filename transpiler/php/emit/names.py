"""PHP's names for a program's own. PHP ignores the case of all but variables and properties."""

from __future__ import annotations

import re
from hashlib import sha256

from transpiler.ir import types as ty

RUNTIME = "Mochi\\Runtime"
RULES = f"{RUNTIME}\\Std"
# A Composer package puts namespaces of its own in the place of these two.
PROGRAM = "Mochi\\Program"
API = "Mochi\\Api"
# The class that has a library's functions and globals.
MODULE = "Module"

_WORDS = """
    abstract and array as bool boolean break callable case catch class clone const continue declare
    default die do double echo else elseif empty enddeclare endfor endforeach endif endswitch
    endwhile enum eval exit extends false final finally float fn for foreach function global goto if
    implements include include_once instanceof insteadof int integer interface isset iterable list
    match mixed module namespace never new null object or parent print private protected public
    readonly require require_once resource return self static string switch throw trait true try
    unset use var void while xor yield
"""
RESERVED = frozenset(_WORDS.split())
_VARIABLES = frozenset(("this", "GLOBALS", "http_response_header"))
_PLAIN = re.compile(r"[A-Za-z][A-Za-z0-9]*(_[A-Za-z0-9]+)*")
_LONGEST = 80


def _digest(text: str) -> str:
    return sha256(text.encode(errors="surrogatepass")).hexdigest()[:12]


def _stem(name: str) -> str:
    """Two underscores in a row are left for `word`, and a leading one for PHP."""
    stem = "_".join(re.findall(r"[^\W_]+", name[:_LONGEST])) or "unnamed"
    return f"n{stem}" if stem[0].isdigit() else stem


def word(name: str) -> str:
    """For a class or a part of a namespace, which also name files. Different names stay apart."""
    if not _PLAIN.fullmatch(name) or len(name) > _LONGEST:
        name = f"{_stem(name.encode('ascii', 'ignore').decode())}__{_digest(name)}"
    return name[0].upper() + name[1:]


def class_word(name: str) -> str:
    return word(name) + "_" * (name.lower() in RESERVED)


def namespace_of(root: str, library: str) -> str:
    return "\\".join([root, *(word(part.replace("-", "_")) for part in library.split("/"))])


def class_of(root: str, of: ty.NamedType | ty.Variant) -> str:
    if isinstance(of, ty.Variant):
        return f"{class_of(root, of.union)}_\\{variant_words(of.union)[of.name]}"
    if of.structural:
        title = _stem(of.name or " ".join(field.name for field in fields_of(of)))
        return f"{root}\\Shared_\\{word(title)[:40]}_{_digest(of.key)}"
    return f"{namespace_of(root, of.library)}\\{class_word(of.symbol)}"


def fields_of(of: ty.NamedType | ty.Variant) -> list[ty.Field]:
    return of.fields if isinstance(of, (ty.RecordType, ty.Variant)) else []


def variant_words(union: ty.UnionType) -> dict[str, str]:
    names = Names(ignores_case=True)
    return {each.name: names.claim_exactly(class_word(each.name)) for each in union.variants}


def properties(of: ty.NamedType | ty.Variant) -> dict[str, str]:
    names = Names()
    return {field.name: names.claim(field.name) for field in fields_of(of)}


class Names:
    __slots__ = ("_counts", "_fold", "_taken")

    def __init__(self, *taken: str, ignores_case: bool = False) -> None:
        self._fold = str.lower if ignores_case else str
        self._taken = set(map(self._fold, taken))
        self._counts: dict[str, int] = {}

    def claim(self, name: str) -> str:
        stem = _stem(name)
        return self.claim_exactly(f"{stem}_" if stem in _VARIABLES else stem)

    def claim_exactly(self, stem: str) -> str:
        candidate = stem
        while self._fold(candidate) in self._taken:
            self._counts[stem] = self._counts.get(stem, 1) + 1
            candidate = f"{stem}{self._counts[stem]}"
        self._taken.add(self._fold(candidate))
        return candidate
