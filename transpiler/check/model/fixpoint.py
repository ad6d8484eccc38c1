"""Semi-naive evaluation of Datalog, with indexes and stratified negation.

Tuples come in the order that applying every rule in turn, round after round, would find them.
"""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Iterator

MAX_STEPS = 5_000_000

Row = tuple[str, ...]
Bindings = dict[str, str]


class TooLarge(Exception):
    pass


class Term:
    def __init__(self, text: str, is_variable: bool) -> None:
        self.text = text
        self.is_variable = is_variable

    def value(self, bindings: Bindings) -> str | None:
        return bindings.get(self.text) if self.is_variable else self.text


class Atom:
    def __init__(self, name: str, terms: list[Term]) -> None:
        self.name = name
        self.terms = terms


class Rule:
    """Each of `tests` is two terms, and whether they must be equal."""

    def __init__(
        self,
        head: Atom,
        positive: list[Atom],
        negative: list[Atom],
        tests: list[tuple[Term, Term, bool]],
    ) -> None:
        self.head = head
        self.positive = positive
        self.negative = negative
        self.tests = tests


class Program:
    def __init__(self) -> None:
        self.arities: dict[str, int] = {}
        self.facts: list[Atom] = []
        self.rules: list[Rule] = []
        self._strata: dict[str, int] = {}
        self._users: dict[str, list[Rule]] = {}
        self._model: _Model | None = None

    def add_fact(self, fact: Atom) -> None:
        self.facts.append(fact)
        self._model = None

    def add_rule(self, rule: Rule) -> bool:
        """False, and the rule is left out, if the program could then not be stratified."""
        before, names = dict(self._strata), [a.name for a in rule.positive + rule.negative]
        for name in names:
            self._users.setdefault(name, []).append(rule)
        pending = [rule]
        while pending:
            current = pending.pop()
            needed = [self._strata.get(atom.name, 0) for atom in current.positive]
            needed += [self._strata.get(atom.name, 0) + 1 for atom in current.negative]
            if max(needed, default=0) > self._strata.get(current.head.name, 0):
                self._strata[current.head.name] = max(needed)
                pending += self._users.get(current.head.name, ())
            if max(needed, default=0) > len(self.arities):
                self._strata = before
                for name in names:
                    self._users[name].pop()
                return False
        self.rules.append(rule)
        self._model = None
        return True

    def answer(self, query: Atom) -> list[str]:
        """For each matching tuple, its values where the query has variables."""
        if self._model is None:
            model = _Model()
            for fact in self.facts:
                model.relation(fact.name).add(tuple(term.text for term in fact.terms))
            for stratum in sorted({0, *self._strata.values()}):
                model.saturate(
                    [r for r in self.rules if self._strata.get(r.head.name, 0) == stratum]
                )
            self._model = model
        rows = self._model.relation(query.name).rows
        return [
            value
            for position, _ in self._model.matches(query, {}, 0, len(rows))
            for term, value in zip(query.terms, rows[position], strict=True)
            if term.is_variable
        ]


class _Relation:
    def __init__(self) -> None:
        self.rows: list[Row] = []
        self._known: set[Row] = set()
        self._indexes: dict[tuple[int, ...], dict[Row, list[int]]] = {}

    def add(self, row: Row) -> bool:
        if row in self._known:
            return False
        self._known.add(row)
        for columns, index in self._indexes.items():
            index.setdefault(tuple(row[c] for c in columns), []).append(len(self.rows))
        self.rows.append(row)
        return True

    def positions(self, known: dict[int, str], start: int, end: int) -> list[int]:
        columns = tuple(known)
        if columns not in self._indexes:
            index = self._indexes[columns] = {}
            for position, row in enumerate(self.rows):
                index.setdefault(tuple(row[c] for c in columns), []).append(position)
        found = self._indexes[columns].get(tuple(known.values()), [])
        return found[bisect_left(found, start) : bisect_left(found, end)]


class _Model:
    def __init__(self) -> None:
        self._relations: dict[str, _Relation] = {}
        self._steps = 0

    def relation(self, name: str) -> _Relation:
        if name not in self._relations:
            self._relations[name] = _Relation()
        return self._relations[name]

    def matches(
        self, atom: Atom, bindings: Bindings, start: int, end: int
    ) -> Iterator[tuple[int, Bindings]]:
        relation = self.relation(atom.name)
        values = enumerate(term.value(bindings) for term in atom.terms)
        known = {column: value for column, value in values if value is not None}
        for position in relation.positions(known, start, end):
            self._steps += 1
            if self._steps > MAX_STEPS:
                raise TooLarge
            extended = dict(bindings)
            if all(
                not term.is_variable
                or term.text == "_"
                or extended.setdefault(term.text, value) == value
                for term, value in zip(atom.terms, relation.rows[position], strict=True)
            ):
                yield position, extended

    def saturate(self, rules: list[Rule]) -> None:
        seen: dict[Rule, list[int]] = {}
        changed = True
        while changed:
            changed = False
            for rule in rules:
                sizes = [len(self.relation(atom.name).rows) for atom in rule.positive]
                if seen.get(rule) != sizes:
                    old, seen[rule] = seen.get(rule, [0] * len(sizes)), sizes
                    head = self.relation(rule.head.name)
                    for _, row in sorted(self._derive(rule, old, sizes)):
                        changed |= head.add(row)

    def _derive(
        self, rule: Rule, old: list[int], sizes: list[int]
    ) -> Iterator[tuple[list[int], Row]]:
        """Each derivation that uses a new tuple, with the positions of the tuples that it uses."""
        count = len(rule.positive)
        for fresh in range(count) if count else [-1]:
            partial: list[tuple[dict[int, int], Bindings]] = [({}, {})]
            # The new tuples are few, so the join starts from them.
            for index in sorted(range(count), key=fresh.__ne__):
                start = old[index] if index == fresh else 0
                end = old[index] if index < fresh else sizes[index]
                partial = [
                    (used | {index: position}, extended)
                    for used, bindings in partial
                    for position, extended in self.matches(
                        rule.positive[index], bindings, start, end
                    )
                ]
            for used, bindings in partial:
                if self._allows(rule, bindings):
                    row = tuple(term.value(bindings) or "" for term in rule.head.terms)
                    yield [used[index] for index in range(count)], row

    def _allows(self, rule: Rule, bindings: Bindings) -> bool:
        return all(
            (left.value(bindings) == right.value(bindings)) == equal
            for left, right, equal in rule.tests
        ) and not any(
            any(self.matches(atom, bindings, 0, len(self.relation(atom.name).rows)))
            for atom in rule.negative
        )
