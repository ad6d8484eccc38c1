"""Random regular expressions that mean the same to Python's `re` as in RE2's syntax."""

import re

_ATOMS = (
    "a",
    "a",
    "b",
    "é",
    ".",
    "[ab]",
    "[^a]",
    r"\w",
    r"\d",
    r"\S",
    r"[\s1-9]",
    r"\x61",
    "(?s:.)",
)
_PLACES = ("^", r"\b", "(?m:^)", "(?m:$)")
_COUNTS = ("*", "+", "?", "{2}", "{1,2}", "{2,}", "{0,2}")


def random_pattern(random):
    return random.choice(("", "", "(?i)")) + _choice(random, 2)


def _choice(random, depth):
    return "|".join(_series(random, depth) for _ in range(random.choice((1, 1, 2, 3))))


def _series(random, depth):
    return "".join(_part(random, depth) for _ in range(random.randint(1, 3)))


def _part(random, depth):
    if random.random() < 0.1:
        return random.choice(_PLACES)
    part = random.choice(_ATOMS)
    if depth and random.random() < 0.35:
        inner = _choice(random, depth - 1)
        part = random.choice(("({})", "(?:{})")).format(inner)
        # Engines differ on a repeat of what can be empty.
        if re.fullmatch(re.sub(r"\\b|(?<!\[)\^|\$", "", inner), ""):
            return part
    if random.random() < 0.5:
        part += random.choice(_COUNTS) + random.choice(("", "", "?"))
    return part


def re2_matches(pattern, text):
    """Unlike `finditer`, it steps past an empty match, and drops one that follows a match."""
    compiled, found, start = re.compile(pattern, re.ASCII), [], 0
    while start <= len(text) and (match := compiled.search(text, start)):
        if not found or match.end() != found[-1].end():
            found.append(match)
        start = match.end() + (match.end() == match.start())
    return found
