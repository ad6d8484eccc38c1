import random
from itertools import product

from tests.transpiler.check.checking import checked, messages
from transpiler.check.model import fixpoint
from transpiler.ir import nodes as ir
from transpiler.ir.walk import walk

RULES = """
rule apart(X, Y) :- node(X), node(Y), not path(X, Y), X != Y
rule path(X, Z) :- path(X, Y), path(Y, Z)
rule path(X, Y) :- edge(X, Y)
"""


def answer(program, query):
    library = checked(f"{program}\nlet answer = query {query}").library
    [values] = [node for node in walk(library.top_level[0].body) if type(node) is ir.New]
    flat = [constant.value for constant in values.operands]
    return sorted(zip(flat[::2], flat[1::2], strict=True))


def test_answers_agree_with_a_transitive_closure():
    chance, nodes = random.Random(3), "abcdef"
    for _ in range(40):
        edges = chance.sample(list(product(nodes, nodes)), chance.randint(1, 9))
        paths = set(edges)
        for via, start, end in product(nodes, repeat=3):
            if (start, via) in paths and (via, end) in paths:
                paths.add((start, end))
        facts = [f'fact node("{node}")' for node in nodes]
        program = "\n".join(facts + [f'fact edge("{a}", "{b}")' for a, b in edges]) + RULES
        assert answer(program, "path(X, Y)") == sorted(paths)
        apart = [(a, b) for a, b in product(nodes, nodes) if a != b and (a, b) not in paths]
        assert answer(program, "apart(X, Y)") == apart


def test_a_long_chain_takes_steps_in_proportion_to_its_length(monkeypatch):
    length = 2000
    monkeypatch.setattr(fixpoint, "MAX_STEPS", 10 * length)
    facts = "\n".join(f'fact edge("{n}", "{n + 1}")' for n in range(length))
    rules = 'rule seen("0", Y) :- edge("0", Y)\nrule seen(X, Z) :- seen(X, Y), edge(Y, Z)'
    assert len(answer(f"{facts}\n{rules}", "seen(X, Y)")) == length


def test_a_query_past_the_limit_of_steps_is_refused(monkeypatch):
    monkeypatch.setattr(fixpoint, "MAX_STEPS", 500)
    facts = "\n".join(f'fact n("{n}")' for n in range(10))
    [message] = messages(
        f"{facts}\nrule all(A, B, C) :- n(A), n(B), n(C)\nprint(query all(A, B, C))"
    )
    assert "steps" in message
