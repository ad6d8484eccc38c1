"""The files that the jobs read. A tenth of the names are not ASCII, and some need escapes."""

from __future__ import annotations

import csv
import io
import json
from collections.abc import Callable
from pathlib import Path
from random import Random

_CUSTOMERS = 50_000
# A file repeats this many distinct rows.
_ROWS = 50_000
_WORDS = ("amber", "basil", "cedar", "delta", "ember", "fjord", "grove", "heath", "inlet", "jetty")
_RARE_NAMES = ("Zoë Müller", "Łukasz Żak", "José Núñez", "王 伟", "Okafor, Ada", 'Jo "Red" Lee')


def _name(random: Random) -> str:
    if random.random() < 0.15:
        return random.choice(_RARE_NAMES)
    return " ".join(random.choices(_WORDS, k=2)).title()


def _fraction(random: Random, most: int) -> float:
    """Never whole, since the twins would then write it with `.0`."""
    return (random.randrange(most) * 100 + random.randrange(1, 100)) / 100


def _table_row(*cells: object) -> str:
    csv.writer(text := io.StringIO(), lineterminator="\n").writerow(cells)
    return text.getvalue()


def _sale(random: Random, number: int) -> str:
    region, customer = random.choice(_WORDS), f"C{random.randrange(_CUSTOMERS):06}"
    product = f"{random.choice(_WORDS)} tea {random.randrange(50)}"
    units, price = random.randint(1, 9), _fraction(random, 90)
    return _table_row(1_000_000 + number, region, product, customer, units, price)


def _customer(random: Random, number: int) -> str:
    city = f"{random.choice(_WORDS)}ton {random.randrange(30)}"
    return _table_row(f"C{number:06}", _name(random), city)


def _event(random: Random, number: int) -> str:
    event = {
        "id": 1_000_000 + number,
        "kind": random.choice(("view", "search", "checkout")),
        "user": {"id": random.randrange(_CUSTOMERS), "name": _name(random)},
        "tags": random.choices(_WORDS, k=random.randrange(4)),
        "seconds": _fraction(random, 4),
        "note": random.choice((None, " ".join(random.choices(_WORDS, k=5)))),
    }
    return json.dumps(event, ensure_ascii=False) + "\n"


def _item(random: Random, number: int) -> str:
    item = {"id": number, "name": _name(random), "price": _fraction(random, 500)}
    item |= {"stocked": random.random() < 0.7, "shelf": random.choice(_WORDS)}
    return f",\n  {json.dumps(item, ensure_ascii=False)}"


def _request(random: Random, number: int) -> str:
    address = ".".join(str(random.randrange(256)) for _ in range(4))
    request = f"GET /{random.choice(_WORDS)}/{number} HTTP/1.1"
    status, agent = random.choice((200,) * 7 + (304, 404, 503)), random.choice(("Firefox", "Bot"))
    size = random.randrange(90_000)
    return f'{address} - - [17/May/2024:10:05:03 +0000] "{request}" {status} {size} "{agent}/9"\n'


def _service(random: Random, number: int) -> str:
    return (
        f"- name: {random.choice(_WORDS)}-{number}\n  team: {random.choice(_WORDS)}\n"
        f"  replicas: {random.randint(1, 9)}\n  ports: [80, {random.randrange(1024, 9000)}]\n"
        f"  limits:\n    cores: {_fraction(random, 4)}\n    megabytes: {random.randrange(4096)}\n"
    )


# Each with what comes before its rows, and after.
_FILES: dict[str, tuple[str, Callable[[Random, int], str], str]] = {
    "sales.csv": ("id,region,product,customer,units,price\n", _sale, ""),
    "events.jsonl": ("", _event, ""),
    "items.json": ('[{"id": 0, "name": "", "price": 0.5, "stocked": false}', _item, "\n]\n"),
    "access.log": ("", _request, ""),
    "services.yaml": ("", _service, ""),
}


def write_inputs(directory: Path, megabytes: int) -> Path:
    """Each has at least that size, but for the customers."""
    directory.mkdir()
    random = Random(1)
    customers = (_customer(random, number) for number in range(_CUSTOMERS))
    (directory / "customers.csv").write_text("".join(["code,name,city\n", *customers]), "utf-8")
    for name, (head, row, tail) in _FILES.items():
        rows = [row(random, number).encode() for number in range(_ROWS)]
        with (directory / name).open("wb") as file:
            file.write(head.encode())
            while file.tell() < megabytes * 10**6:
                start = random.randrange(0, _ROWS, 1000)
                file.writelines(rows[start : start + 1000])
            file.write(tail.encode())
    return directory
