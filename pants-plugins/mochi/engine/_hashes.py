"""Mends the hashes of some classes of Pants, in releases before 2.25.

They give every `Collection` the same hash, and pantsd keeps every request in a dict. So each
request would be compared with all earlier ones, which takes most of the time of a large build.
"""

from __future__ import annotations

COLLECTIONS_HASH_WELL = (2, 25)


def mend_hashes(*collections: type) -> None:
    for collection in collections:
        if not issubclass(collection, tuple) or hash(collection([1])) != hash(collection([2])):
            raise TypeError(
                f"This release of Pants has changed `{collection.__name__}`, so the Mochi plugin "
                "cannot tell that mending its hash is safe. Use Pants 2.17.1, or 2.25 or later."
            )
        collection.__hash__ = tuple.__hash__  # type: ignore[method-assign]
