"""Decides what each task, message and entry from the host needs of the turn.

One that writes nothing but its own values runs beside others. Its own are those that it made or
was handed, and its agent's, unless some other task can come by them.
"""

from __future__ import annotations

from transpiler.analysis.cycles import components
from transpiler.analysis.effects import Effects
from transpiler.analysis.sharing.flow import Flow
from transpiler.analysis.sharing.summary import Root, Summary, inside
from transpiler.analysis.sharing.survey import Callee, Survey, is_copied
from transpiler.ir import types as ty
from transpiler.ir.program import Function, Library, Needs


def decide_needs(library: Library, effects: Effects) -> None:
    analysis = _Analysis(library, Survey(library, effects))
    analysis.summarise()
    analysis.find_shared_fields()
    analysis.decide()


class _Analysis:
    def __init__(self, library: Library, survey: Survey) -> None:
        self._library = library
        self._survey = survey
        self._summaries: dict[Callee, Summary] = {callee: Summary() for callee in survey.calls}
        self._flows: dict[Function, Flow] = {}
        # The agents' fields that more than their messages use, and those whose contents are shared.
        self._open_fields: set[ty.Field] = set()
        self._shared: set[Root] = set()

    def _summary_of(self, callee: Callee) -> Summary:
        if callee not in self._summaries:
            assert isinstance(callee, Function)
            self._summaries[callee] = Summary.decode(callee.sharing, len(callee.params))
        return self._summaries[callee]

    def summarise(self) -> None:
        calls, posts = self._survey.calls, self._survey.posts
        for cycle in components(calls):
            for callee in cycle:
                self._summaries[callee].deep = len(cycle) > 1 or callee in calls[callee]
        edges = {caller: [*calls[caller], *posts.get(caller, ())] for caller in calls}
        for group in components(edges):
            is_cycle = len(group) > 1 or group[0] in edges[group[0]]
            size = -1
            while size != (size := sum(self._summaries[each].size() for each in group)):
                for callee in group:
                    self._update(callee)
                if not is_cycle:
                    break

    def _update(self, callee: Callee) -> None:
        if isinstance(callee, Function):
            if callee not in self._flows:
                self._flows[callee] = Flow(callee, self._survey, self._summary_of)
            self._flows[callee].run()
            return
        # The function value is one more input, which holds all that a closure has captured.
        count, summary = len(callee.parts) - 1, self._summaries[callee]
        closures = [self._summaries[each] for each in self._survey.calls[callee]]
        if callee in self._survey.open_types:
            closures.append(Summary.unknown(count + 1))

        def rename(root: Root) -> Root:
            return inside(2 * count) if isinstance(root, int) and root >= 2 * count else root

        for closure in closures:
            summary.absorb(closure, rename)

    def find_shared_fields(self) -> None:
        survey, shared = self._survey, self._shared
        together: list[set[Root]] = []
        for function, flow in self._flows.items():
            summary = flow.summary
            if function in survey.messages:
                shared |= summary.result | summary.holds
            elif function in survey.captures:
                self._open_fields |= summary.fields
            together += [{root, *stored} for root, stored in summary.stores.items()]
            for agent in flow.agents:
                assert isinstance(agent.type, ty.RecordType)
                given = [f for i, f in enumerate(agent.type.fields) if (agent, i) in flow.refused]
                shared.update(given)
                if given and (agent.type.library != self._library.name or agent.type.structural):
                    self._library.open_agents.add(agent)
        shared |= self._open_fields
        together = [roots for roots in together if any(type(r) is ty.Field for r in roots)]
        size = -1
        while size != (size := len(shared)):
            for roots in together:
                if any(isinstance(root, int) or root in shared for root in roots):
                    shared |= roots

    def decide(self) -> None:
        for function, flow in self._flows.items():
            if function.exported or function in self._survey.captures:
                own = [i for i, param in enumerate(function.params) if is_copied(param.type)]
                function.needs = self._needs(function, own, copies_result=True)
            if function.exported:
                function.sharing = flow.summary.encode()
        for message in self._survey.messages:
            message.needs = self._needs(message, [], copies_result=False)
        for flow in self._flows.values():
            for task in flow.tasks:
                own = [i for i in range(len(task.captures)) if (task, i) not in flow.refused]
                task.function.needs = self._needs(task.function, own, copies_result=False)

    def _needs(self, function: Function, own_inputs: list[int], copies_result: bool) -> int:
        summary = self._summaries[function]
        own: set[Root] = {root for index in own_inputs for root in (2 * index, 2 * index + 1)}
        mixed = ({root, *stored} for root, stored in summary.stores.items())
        if any(roots & own and roots - own for roots in mixed):
            own.clear()

        def shares(roots: set[Root]) -> bool:
            return any(isinstance(root, int) or root in self._shared for root in roots - own)

        reads = summary.reads | (summary.result | summary.holds if copies_result else set())
        if shares(summary.writes) or summary.fields & self._open_fields:
            level = Needs.ALONE
        else:
            level = Needs.READ if shares(reads) else Needs.NONE
        return level | (Needs.DEEP if summary.deep else 0)
