"""Seeded questions for the modules, each with Python's answer.

A question is a Mochi expression over the list `a`, the values of `a`, and what it must give.
"""

import base64
import calendar
import datetime
import decimal
import math
import posixpath
import re
import struct
import unicodedata
from urllib.parse import quote, unquote

from tests.library.patterns import random_pattern, re2_matches

PANIC = "panic"
WORD = 2**64
CIRCULAR = ("sin", "cos", "tan", "asin", "acos", "atan")


class Near:
    """A float within 2 ulp, which Mochi gives as text."""

    def __init__(self, value):
        self.value = value

    def __eq__(self, text):
        return abs(float(text) - self.value) <= 2 * math.ulp(self.value)

    __hash__ = None

    def __repr__(self):
        return f"near {self.value!r}"


def signed(number):
    return (number + WORD // 2) % WORD - WORD // 2


def any_int(random):
    return signed(random.getrandbits(64)) >> random.randrange(64)


def any_text(random, alphabet="ab é😀\t\u2003\n"):
    return "".join(random.choices(alphabet, k=random.randrange(9)))


def or_none(function, *arguments):
    try:
        return function(*arguments)
    except (ValueError, OverflowError):
        return None


def numbers(random):
    for name in (*CIRCULAR, "sinh", "cosh", "tanh", "exp", "expm1", "cbrt", "trunc"):
        x = random.uniform(-1, 1) * 10 ** random.randint(-9, 0 if name[0] == "a" else 2)
        yield f"str(math.{name}(a[0]))", [x], Near(getattr(math, name)(x))
    for name in ("log", "log2", "log10", "log1p"):
        x = random.uniform(0.5, 2) * 2.0 ** random.choice((0, 0, 1, -1060, 900))
        yield f"str(math.{name}(a[0]))", [x], Near(getattr(math, name)(x))
    y, x = (random.uniform(-9, 9) * 1e300 for _ in "yx")
    yield "str(math.atan2(a[0], a[1]))", [y, x], Near(math.atan2(y, x))
    yield "str(math.hypot(a[0], a[1]))", [y, x], Near(math.hypot(y, x))

    a, b, n = any_int(random), any_int(random) or 1, random.randrange(70)
    whole = [math.gcd(a, b), a // b, a % b]
    yield (
        "[math.gcd(a[0], a[1]), math.floor_div(a[0], a[1]), math.floor_mod(a[0], a[1])]",
        [a, b],
        whole,
    )
    for name, value in {"and": a & b, "or": a | b, "xor": a ^ b}.items():
        yield f"bits.{name}(a[0], a[1])", [a, b], value
    plain = a % WORD
    shifted = {
        "shift_left": a << n,
        "shift_right": a >> n,
        "shift_right_unsigned": plain >> n,
        "rotate_left": plain << n % 64 | plain >> 64 - n % 64,
    }
    for name, value in shifted.items():
        yield f"bits.{name}(a[0], a[1])", [a, n], signed(value)
    counted = {
        "not": ~a,
        "count_ones": plain.bit_count(),
        "leading_zeros": 64 - plain.bit_length(),
        "trailing_zeros": (plain & -plain or WORD).bit_length() - 1,
    }
    for name, value in counted.items():
        yield f"bits.{name}(a[0])", [a], value


def texts(random):
    s, part = any_text(random), any_text(random, "aé")[:2]
    yield "text.replace(a[0], a[1], a[2])", [s, part, "<>"], s.replace(part, "<>")
    yield (
        "[text.count(a[0], a[1]), text.last_index(a[0], a[1])]",
        [s, part],
        [s.count(part), s.rfind(part)],
    )
    yield "[text.trim_start(a[0]), text.trim_end(a[0])]", [s], [s.lstrip(), s.rstrip()]
    yield "text.fields(a[0])", [s], s.split()
    yield 'text.pad_end(a[0], 5, "é")', [s], s.ljust(5, "é")
    yield "[text.code_points(a[0]), text.utf8(a[0])]", [s], [list(map(ord, s)), list(s.encode())]
    yield "text.from_code_points(a[0])", [list(map(ord, s))], s
    data = s.encode()[random.randrange(2) : random.randrange(20)] + random.choice(
        (b"", b"\xed\xa0\x80")
    )
    yield "text.from_utf8(a[0])", [list(data)], or_none(data.decode)
    for _ in range(10):
        one = chr(random.randrange(random.choice((0x80, 0x3100, 0x20000))))
        if unicodedata.category(one) not in ("Cn", "Cs") and one not in "\x1c\x1d\x1e\x1f":
            kinds = [one.isdecimal(), one.isalpha(), one.isspace()]
            yield "[text.is_digit(a[0]), text.is_letter(a[0]), text.is_space(a[0])]", [one], kinds
            category = rf"\p{{{unicodedata.category(one)}}}"
            yield "regex.matches(regex.compile(a[0]), a[1])", [category, one], True
    [x] = struct.unpack("d", random.randbytes(8))
    for value in (x, random.randint(-9999, 9999) / 8, random.uniform(-1, 1) / 100):
        places = random.randrange(4)
        yield (
            "text.fixed((a[0] as string) as float, a[1])",
            [repr(value), places],
            f"{value:.{places}f}",
        )

    data = random.randbytes(random.randrange(9))
    encoded = [data.hex(), base64.b64encode(data).decode()]
    yield "[encoding.hex(a[0]), encoding.base64(a[0])]", [list(data)], encoded
    yield "[encoding.from_hex(a[0]), encoding.from_base64(a[1])]", encoded, [list(data)] * 2
    s = any_text(random, "a~ +/%é😀")
    yield "encoding.url_escape(a[0])", [s], quote(s, safe="")
    yield "encoding.url_unescape(a[0])", [quote(s).lower()], unquote(quote(s).lower())

    path = "/".join(random.choices(("a", "b.c", ".d", "e.f.g"), k=random.randint(1, 3)))
    path = random.choice(("", "/")) + path
    parts = [posixpath.dirname(path) or ".", posixpath.basename(path), posixpath.splitext(path)[1]]
    yield "[fs.parent(a[0]), fs.name(a[0]), fs.extension(a[0])]", [path], parts
    yield 'fs.join("x/", a[0])', [path], posixpath.join("x/", path)


def decimals(random):
    def shown(value):
        return f"{abs(value) if value == 0 else value:f}"

    with decimal.localcontext(prec=300):
        sizes = (10 ** random.choice((1, 3, 9, 10, 17, 18, 19, 30)) for _ in "ab")
        # Around 18 digits, a decimal changes how it is held.
        scales = (0, 0, 1, 2, 3, 9, 17, 18, 19)
        a, b = (
            decimal.Decimal(random.randint(-n, n)).scaleb(-random.choice(scales)) for n in sizes
        )
        both, given = "decimal.parse(a[0]), decimal.parse(a[1])", [str(a), str(b)]
        found = [
            (f"decimal.show(decimal.{name}({both}))", given, shown(value))
            for name, value in {"add": a + b, "sub": a - b, "mul": a * b}.items()
        ]
        found.append((f"decimal.compare({both})", given, int(a.compare(b))))
        order = [(a, -a.as_tuple().exponent) < (b, -b.as_tuple().exponent), True]
        cast = "decimal.parse(a[0]) == (a[0] as string) as decimal.Decimal"
        found.append((f"[decimal.parse(a[0]) < decimal.parse(a[1]), {cast}]", given, order))
        for mode in ("HalfEven", "HalfUp", "Down", "Up", "Floor", "Ceiling"):
            places = random.choice(scales)
            how = (
                decimal.Decimal(1).scaleb(-places),
                "ROUND" + re.sub("([A-Z])", r"_\1", mode).upper(),
            )
            rounding, inputs = f"a[2], decimal.{mode}", [*given, places]
            rounded = f"decimal.show(decimal.round(decimal.parse(a[0]), {rounding}))"
            found.append((rounded, inputs, shown(a.quantize(*how))))
            quotient = shown((a / b).quantize(*how)) if b else PANIC
            found.append((f"decimal.show(decimal.div({both}, {rounding}))", inputs, quotient))
    return found


def dates(random):
    def any_date():
        return datetime.date.fromordinal(random.randint(1, datetime.date.max.toordinal()))

    d, other, n = any_date(), any_date(), random.randint(-(10**6), 10**6) >> random.randrange(16)
    parsed, text = "date.parse(a[0])", d.isoformat()
    later = or_none(lambda: d + datetime.timedelta(n))
    yield f"date.show(date.add_days({parsed}, a[1]))", [text, n], str(later or PANIC)
    year, month = divmod(12 * d.year + d.month - 1 + n, 12)
    last = calendar.monthrange(year % 400 + 400, month + 1)[1]
    later = or_none(datetime.date, year, month + 1, min(d.day, last))
    yield f"date.show(date.add_months({parsed}, a[1]))", [text, n], str(later or PANIC)
    between = f"[date.days_between({parsed}, date.parse(a[1])), date.weekday({parsed})]"
    yield between, [text, str(other)], [(other - d).days, d.isoweekday()]
    yield f"{parsed} < date.parse(a[1])", [text, str(other)], d < other
    parts = [
        random.choice((0, 1900, 2000, 2023, 2024)),
        random.randrange(14),
        random.randint(28, 32),
    ]
    yield "date.of(a[0], a[1], a[2]) != none", parts, bool(or_none(datetime.date, *parts))

    moment = datetime.datetime.fromtimestamp(random.randint(-9 * 10**9, 9 * 10**9), datetime.UTC)
    minutes = random.randint(-1439, 1439)
    local = moment.astimezone(datetime.timezone(datetime.timedelta(minutes=minutes)))
    day = "date.from_time((a[0] as string) as time, minutes(a[1] as int))"
    given, midnight = [moment.isoformat(), minutes], local.replace(hour=0, minute=0, second=0)
    yield (
        f"date.to_time({day}, minutes(a[1] as int)) as int",
        given,
        int(midnight.timestamp()) * 10**9,
    )
    pattern = random.choice(("%A, %-d %B %Y", "%Y%m%d", "%-m/%-d/%Y %a", "%d%b%%%Y"))
    yield f"date.show_as({parsed}, a[1])", [str(local.date()), pattern], local.strftime(pattern)
    yield (
        "date.show(date.parse_as(a[0], a[1]))",
        [local.strftime(pattern), pattern],
        str(local.date()),
    )


def regexes(random):
    for _ in range(8):
        pattern, s = random_pattern(random), any_text(random, "aabbA1 é\n") + any_text(random, "ab")
        if random.random() < 0.4:
            # Enough backtracking, some way into the text, to change how the search goes on.
            pattern, s = f"{pattern}|(?:c|c)*d", f"{s[:4]}cccccccc{s[4:]}"
        found = re2_matches(pattern, s)
        spans = [[m.start(), m.end(), [m[0], *m.groups()]] for m in found]
        listed = (
            "from m in regex.find_all(regex.compile(a[0]), a[1]) select [m.start, m.end, m.groups]"
        )
        yield listed, [pattern, s], spans
        ends = zip([0, *(m.end() for m in found)], [*(m.start() for m in found), None], strict=True)
        gaps = [s[start:end] for start, end in ends]
        replaced = "".join(f"{gap}${m[0]}1" for gap, m in zip(gaps, found, strict=False)) + gaps[-1]
        yield 'regex.replace(regex.compile(a[0]), a[1], "$$${0}1")', [pattern, s], replaced


SUBJECTS = (numbers, texts, decimals, dates, regexes)
