"""A backend for tests: appends the description of each process that runs to `$PROCESS_LOG`.

The arguments and the environment of each go to `$PROCESS_LOG.full`. Those that run on a worker go
to `$PROCESS_LOG.remote` instead, as JSON: the description, and when it was sent and came back.
Those that pantsd did not fork for also go to `$PROCESS_LOG.nailgun`.
"""

import json

from pants.engine.env_vars import CompleteEnvironmentVars
from pants.engine.internals.session import SessionValues
from pants.engine.rules import collect_rules, rule
from pants.engine.streaming_workunit_handler import (
    WorkunitsCallback,
    WorkunitsCallbackFactory,
    WorkunitsCallbackFactoryRequest,
)
from pants.engine.unions import UnionRule


def _seconds(unit, measure):
    return unit[f"{measure}_secs"] + unit[f"{measure}_nanos"] / 1e9


class ProcessLog(WorkunitsCallback):
    can_finish_async = False

    def __init__(self, path):
        self.path = path
        self.units = {}

    def log_remote_steps(self):
        steps = []
        for unit in self.units.values():
            if unit["name"] == "run_execute_request":
                process, start = unit, _seconds(unit, "start")
                while not process.get("description") and process.get("parent_id") in self.units:
                    process = self.units[process["parent_id"]]
                description = process.get("description", "").removeprefix("Scheduling: ")
                steps.append((description, start, start + _seconds(unit, "duration")))
        with open(f"{self.path}.remote", "w", encoding="utf-8") as log:
            json.dump(steps, log)

    def __call__(self, *, completed_workunits, finished, **_):
        self.units.update((unit["span_id"], unit) for unit in completed_workunits)
        if finished:
            self.log_remote_steps()
        with open(self.path, "a", encoding="utf-8") as log:
            for unit in completed_workunits:
                if unit["name"] in ("run_local_process", "run_nailgun_process"):
                    print(unit["description"], file=log)
        with open(f"{self.path}.nailgun", "a", encoding="utf-8") as log:
            for unit in completed_workunits:
                if unit["name"] == "run_nailgun_process":
                    print(unit["description"], file=log)
        with open(f"{self.path}.full", "a", encoding="utf-8") as log:
            for unit in completed_workunits:
                if definition := unit.get("metadata", {}).get("definition"):
                    print(definition, file=log)


class ProcessLogRequest:
    pass


@rule
async def log_processes(_: ProcessLogRequest, session: SessionValues) -> WorkunitsCallbackFactory:
    path = session[CompleteEnvironmentVars]["PROCESS_LOG"]
    return WorkunitsCallbackFactory(lambda: ProcessLog(path))


def rules():
    return [*collect_rules(), UnionRule(WorkunitsCallbackFactoryRequest, ProcessLogRequest)]
