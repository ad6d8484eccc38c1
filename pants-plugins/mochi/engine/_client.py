"""Says "on this machine" to the engine, which otherwise sends every process to the workers."""

from __future__ import annotations

from typing import Any

from pants.engine.internals.native_engine import ProcessExecutionEnvironment
from pants.engine.platform import Platform


def this_machine(**newer_fields: Any) -> ProcessExecutionEnvironment:
    return ProcessExecutionEnvironment(
        environment_name=None,
        platform=Platform.create_for_localhost().value,
        docker_image=None,
        remote_execution=False,
        remote_execution_extra_platform_properties=[],
        **newer_fields,
    )
