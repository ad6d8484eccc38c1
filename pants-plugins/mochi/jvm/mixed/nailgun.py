"""Keeps Pants' JVMs out of nailgun where it would hang, so that nobody need turn nailgun off.

That option would take the pool from the compiler's relays too. Pants has no hook for this.
"""

from __future__ import annotations

from functools import cache
from typing import Any

from pants.jvm.jdk_rules import JvmProcess
from pants.version import VERSION

from mochi.errors import MochiError
from mochi.jvm.mixed.jdk_settings import hangs
from mochi.pool import POOL

# Since 2.33 the server may be another, made for newer JDKs.
_OLD_SERVER = "com.martiansoftware_nailgun-server"
_FIELDS = {"jdk", "extra_jvm_options", "extra_nailgun_keys", "use_nailgun"}


@cache
def avoid_hangs() -> None:
    """Once, though pantsd collects the rules again on every run."""
    unchanged = getattr(JvmProcess, "__post_init__", None)
    if unchanged is None or not _FIELDS.issubset(JvmProcess.__dataclass_fields__):
        raise MochiError(
            f"Pants {VERSION} has changed how it starts a JVM, so pants-mochi cannot keep it from "
            "hanging. Upgrade pants-mochi, or set `pants_version` to a release that its README "
            "names."
        )

    def checked(self: Any) -> None:
        unchanged(self)
        jdk = self.jdk
        options = (*jdk.global_jvm_options, *self.extra_jvm_options)
        if _OLD_SERVER in jdk.nailgun_jar and hangs(jdk.jre_major_version, options):
            object.__setattr__(self, "use_nailgun", False)
            object.__setattr__(self, "extra_nailgun_keys", ())
        POOL.has_jvms |= self.use_nailgun

    JvmProcess.__post_init__ = checked  # type: ignore[method-assign]
