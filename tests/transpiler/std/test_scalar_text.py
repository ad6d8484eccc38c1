"""The text of floats, fractions, times and durations, against Python's, on every back end."""

import struct
from datetime import UTC, datetime, timedelta, timezone
from decimal import Decimal
from fractions import Fraction
from random import Random

import pytest

from tests.batch import BACK_ENDS, Program, run_programs

PROGRAM = """
fun answer(kind: string, text: string): string {
  if kind == "float" {
    return str(text as float) + " " + to_json([text as float])
  } else if kind == "bigrat" {
    return str(text as bigrat) + " " + to_json([(text as bigrat) as float])
  } else if kind == "time" {
    return str(text as time) + " " + str((text as time) as int)
  }
  return str((str((text as int) as duration) as duration) as int)
}

var line = input()
while line != "" {
  let words = split(line, " ")
  try {
    print(answer(words[0], words[1]))
  } catch code {
    print(code)
  }
  line = input()
}
"""
EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
REFUSED = [
    *("float .", "float 1e", "float 1_0", "float 0x1", "float infinit", "float 1.5f"),
    *("bigrat 1/0", "bigrat 1/2/3", "bigrat 1e1000001", "bigrat 1.-5"),
    *("time 1900-02-29T00:00:00Z", "time 2024-05-17T24:00:00Z", "time 2024-05-17T09:30:00"),
    *("time 1677-01-01T00:00:00Z", "time 2263-01-01T00:00:00Z", "time 9999-12-31T23:59:59Z"),
]


def laid_out(value, low, high, width):
    digits = Decimal(repr(value)).normalize()
    if low <= digits.adjusted() < high:
        return f"{digits:f}"
    mantissa, exponent = f"{digits:e}".split("e")
    return f"{mantissa}e{int(exponent):+0{width + 1}}"


def as_json(value):
    return f"[{laid_out(value, -6, 21, 1)}]"


def cases(random):
    for _ in range(200):
        [anywhere] = struct.unpack("d", struct.pack("Q", random.randrange(1, 0x7FF << 52)))
        usual = round(random.uniform(-1, 1) * 10 ** random.randint(-7, 22), random.randint(9, 12))
        for value in (anywhere, usual or 1.0, random.randint(1, 99) * 5e-324):
            yield f"float {value!r}", f"{laid_out(value, -4, 6, 2)} {as_json(value)}"

        decimal = f"{random.randint(-999, 999)}.{random.randint(1, 10**20)}e{random.randint(-9, 9)}"
        for text in (decimal, f"{random.randint(1, 10**30)}/{random.randint(1, 10**9)}"):
            ratio = Fraction(text)
            yield f"bigrat {text}", f"{ratio.numerator}/{ratio.denominator} {as_json(float(ratio))}"

        micros = random.randint(-9 * 10**9, 9 * 10**9) * 10**6 + random.choice((0, 500000, 123))
        moment = EPOCH + timedelta(microseconds=micros)
        zone = timezone(timedelta(minutes=random.randint(-720, 840)))
        text = f"{moment:%Y-%m-%dT%H:%M:%S.%f}".rstrip("0").rstrip(".")
        yield f"time {moment.astimezone(zone).isoformat()}", f"{text}Z {micros * 1000}"

        nanos = random.randint(-(2**63), 2**63 - 1) >> random.randrange(64)
        yield f"duration {nanos}", str(nanos)
    yield from ((each, "3") for each in REFUSED)


@pytest.mark.parametrize("back_end", BACK_ENDS)
def test_scalars_are_read_and_written_as_python_does(back_end, tmp_path):
    expected = dict(cases(Random(17)))
    (tmp_path / "main.mochi").write_text(PROGRAM)
    program = Program(tmp_path / "main.mochi", stdin="\n".join(expected).encode())
    outcome = run_programs([program], back_end)[program]
    assert outcome.status == 0, str(outcome)
    assert dict(zip(expected, outcome.stdout.splitlines(), strict=True)) == expected
