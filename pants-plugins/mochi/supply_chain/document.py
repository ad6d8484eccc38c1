"""Completes a CycloneDX 1.6 bill of materials with the digests of its artifact.

They change with every edit, and the rest seldom does. So the step that lists the rest stays cached.
"""

from __future__ import annotations

import json
import uuid
from collections.abc import Iterable


def render_sbom(inventory: str | bytes, files: Iterable[tuple[str, str]]) -> str:
    """`inventory` is what the `sbom` step prints. `files` are the artifact's paths and digests."""
    content = json.loads(inventory)
    parts = [
        {"type": "file", "name": path, "hashes": [{"alg": "SHA-256", "content": sha256}]}
        for path, sha256 in sorted(files)
    ]
    subject = content["metadata"]["component"]
    subject |= {"hashes": parts[0]["hashes"]} if len(parts) == 1 else {"components": parts}
    # Attestation tools insist on a serial number, and a random one would not reproduce.
    serial = uuid.uuid5(uuid.NAMESPACE_OID, json.dumps(content))
    header = {"bomFormat": "CycloneDX", "specVersion": "1.6", "serialNumber": serial.urn}
    return json.dumps({**header, "version": 1, **content}, indent=2) + "\n"
