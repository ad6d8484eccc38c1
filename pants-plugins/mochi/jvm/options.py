"""Options for the JVM that runs a program."""

from __future__ import annotations

from pants.core.subsystems.debug_adapter import DebugAdapterSubsystem
from pants.engine.target import Target

from mochi.jvm.target_types import GcField
from mochi.target_types import JvmOptionsField

_COLLECTORS = {
    "serial": "-XX:+UseSerialGC",
    "parallel": "-XX:+UseParallelGC",
    "g1": "-XX:+UseG1GC",
    "zgc": "-XX:+UseZGC",
    "shenandoah": "-XX:+UseShenandoahGC",
}


def jvm_flags(target: Target) -> list[str]:
    collector = target.get(GcField).value
    chosen = [_COLLECTORS[collector]] if collector else []
    return [*chosen, *(target.get(JvmOptionsField).value or ())]


def wait_for_debugger(options: DebugAdapterSubsystem) -> str:
    address = f"{options.host}:{options.port}"
    return f"-agentlib:jdwp=transport=dt_socket,server=y,suspend=y,address={address}"
