"""Looks packages up through OSV's API: `POST /v1/querybatch`, then `GET /v1/vulns/ID`."""

from __future__ import annotations

import json
import time
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from http.client import HTTPException
from typing import Any
from urllib.error import HTTPError
from urllib.parse import quote
from urllib.request import Request, urlopen

from transpiler.supply_chain.advisories import AuditError, Findings
from transpiler.supply_chain.packages import Package

RETRY_PAUSES = (0.5, 2.0)
_MAX_BATCH = 1000  # OSV refuses more.
_MAX_PAGES = 1000
_TIMEOUT = 60  # OSV itself gives a batch 35 seconds.
_PARALLEL_REQUESTS = 8


def query(url: str, packages: Sequence[Package]) -> Findings:
    url = url.rstrip("/")
    found: dict[Package, list[str]] = {}
    for start in range(0, len(packages), _MAX_BATCH):
        found |= _identifiers(f"{url}/v1/querybatch", packages[start : start + _MAX_BATCH])
    identifiers = sorted({each for ids in found.values() for each in ids})
    with ThreadPoolExecutor(_PARALLEL_REQUESTS) as pool:
        records = pool.map(_call, (f"{url}/v1/vulns/{quote(i, safe='')}" for i in identifiers))
        advisories = {
            i: {**record, "id": i} for i, record in zip(identifiers, records, strict=True)
        }
    return {package: [advisories[each] for each in ids] for package, ids in found.items()}


def _identifiers(url: str, packages: Sequence[Package]) -> dict[Package, list[str]]:
    """Each query of a batch has pages of its own, and a page may be empty yet not the last."""
    found: dict[Package, list[str]] = {}
    pending = dict.fromkeys(packages, "")
    for _ in range(_MAX_PAGES):
        queries = [
            {"package": {"ecosystem": p.ecosystem, "name": p.name}, "version": p.version}
            | ({"page_token": token} if token else {})
            for p, token in pending.items()
        ]
        results = _call(url, {"queries": queries}).get("results")
        if not isinstance(results, list) or len(results) != len(queries):
            raise _failure(url, "the answer does not have one result for each package")
        asked, pending = pending, {}
        for package, result in zip(asked, results, strict=True):
            for each in result.get("vulns", ()):
                found.setdefault(package, []).append(each["id"])
            if token := result.get("next_page_token"):
                pending[package] = token
        if not pending:
            return found
    raise _failure(url, f"the answer goes on for more than {_MAX_PAGES} pages")


def _call(url: str, body: object = None) -> dict[str, Any]:
    data = None if body is None else json.dumps(body).encode()
    for pause in (0, *RETRY_PAUSES):
        time.sleep(pause)
        try:
            request = Request(url, data, {"Content-Type": "application/json"})
            with urlopen(request, timeout=_TIMEOUT) as response:
                answer: dict[str, Any] = json.load(response)
                return answer
        except HTTPError as error:
            cause = f"{error}: {error.read(200).decode(errors='replace')!r}"
            if error.code != 429 and error.code < 500:
                break
        except (OSError, HTTPException) as error:
            cause = str(error)
        except ValueError as error:
            raise _failure(url, f"there is no JSON there ({error})") from None
    raise _failure(url, cause)


def _failure(url: str, cause: str) -> AuditError:
    return AuditError(
        f"nothing was audited, because asking {url} failed: {cause}.\n"
        "Try again, check `[mochi-audit].url`, or use a downloaded `--database`."
    )
