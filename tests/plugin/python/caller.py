"""Uses the wheel of shop.mochi, in a Python that has nothing else. mypy checks this file too."""

# ruff: noqa: PT027
import contextlib
import copy
import gc
import inspect
import io
import pickle
import random
import sys
import threading
import time
import unittest
import weakref
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, date, datetime, timedelta, timezone
from decimal import Decimal
from fractions import Fraction
from typing import Any

import store
from store import shop, units

NOON = datetime(2024, 5, 17, 12, tzinfo=UTC)


def account(owner: str, cents: int) -> shop.Account:
    return shop.Account(owner=owner, cents=cents, tags=[])


class Values(unittest.TestCase):
    def test_scalars(self) -> None:
        assert shop.plus(2, 3) == shop.plus(b=3, a=2) == shop.plus(2, b=3) == 5
        assert shop.plus(-(2**63), True) == 1 - 2**63
        assert shop.describe(0.5, True, "naïve\0🙂") == "0.5NAÏVE\0🙂"
        assert shop.describe(2, False, "") == "2"
        assert shop.nine(1, 2, 3, 4, 5, 6, 7, 8, 9) == 45

    def test_records_and_unions(self) -> None:
        assert shop.richest((account("Ada", 5), account("Ben", 7))) == account("Ben", 7)
        assert shop.richest([]) is None
        assert shop.shapes() == [shop.Dot(), shop.Circle(1.0), shop.Box(side=units.Metres(2.0))]
        assert [shop.area(each) for each in shop.shapes()] == [0, 3, 4]
        assert isinstance(shop.Dot(), shop.Shape)
        assert pickle.loads(pickle.dumps(shop.shapes())) == copy.deepcopy(shop.shapes())
        match shop.halve(8):
            case store.Ok(half):
                assert half + 1 == 5
            case store.Err(error):
                self.fail(error)
        assert shop.halve(7) == store.Err("odd")

    def test_containers(self) -> None:
        both = shop.tables({(2,): {"b"}, (1, 5): frozenset()}, {"z": 1.5, "a": None})
        assert list(both["rows"].items()) == [((1, 5), set()), ((2,), {"b"})]
        assert list(both["ordered"].items()) == [("z", 1.5), ("a", None)]
        odd = shop.Awkward(class_=1, list=[2], date=date(2024, 2, 29))
        assert shop.awkward(lambda_=odd) == {odd}

    def test_numbers_and_times(self) -> None:
        assert shop.square(-(10**5000), Fraction(-2, 3)) == Fraction(-2 * 10**10000, 3)
        assert str(shop.with_tax(Decimal("19.99"))) == "23.9880"
        assert shop.with_tax(Decimal("1E+30")) == Decimal("1.2E+30")
        assert shop.tomorrow(date(2024, 2, 28)) == date(2024, 2, 29)
        east = NOON.astimezone(timezone(timedelta(hours=9)))
        assert shop.later(east, timedelta(microseconds=-1)) == NOON - timedelta(microseconds=1)

    def test_generics(self) -> None:
        assert shop.swap(shop.Pair(1, "one")).first.upper() == "ONE"
        assert shop.last([account("Ada", 5)]).cents == 5

    def test_any_comes_back_as_it_went(self) -> None:
        dice = random.Random(1)
        leaves: list[object] = [
            None,
            True,
            -1,
            2**70,
            0.5,
            "é",
            Fraction(1, 3),
            Decimal("1.50"),
            NOON,
        ]
        leaves += [NOON.date(), timedelta(days=-2), shop.Dot(), account("Ada", 5), {1, 2}]

        def value(depth: int) -> object:
            parts = [value(depth - 1) for _ in range(dice.randrange(4) if depth else 0)]
            tables = [dict(enumerate(parts)), dict(zip("abc", parts, strict=False))]
            return dice.choice([dice.choice(leaves), parts, *tables])

        for given in (value(4) for _ in range(300)):
            assert repr(shop.same(given)) == repr(given)

    def test_changes_are_copied_back(self) -> None:
        ada, totals = account("Ada", 5), {"Zoë": 0}
        ada.pay(2)
        accounts = [ada, ada]
        shop.charge(accounts, totals)
        assert (ada.cents, list(totals.items())) == (1, [("Zoë", 0), ("Ada", 1)])
        assert accounts[1] is ada
        numbers: list[int] = []
        shop.grow(numbers)
        shop.grow(numbers)
        assert numbers == [0, 1]

    def test_depth_and_cycles(self) -> None:
        assert shop.length(shop.chain(200_000)) == 200_000
        ring = shop.ring()
        assert ring.next is ring
        with self.assertRaisesRegex(ValueError, r"'node', at \.next: this value contains itself"):
            shop.name_of(ring)

    def test_functions_and_handles(self) -> None:
        assert shop.twice(lambda number: number * 3, 1) == 9
        assert shop.twice(shop.adder(5), 1) == shop.adder(5)(6) == 11
        counter = shop.counter()
        assert [counter.add(2), counter.add(3)] == [2, 5]
        assert shop.same(counter) == counter != shop.counter()
        assert shop.drain(shop.pipe()) == 7

    def test_a_call_after_the_last_restart(self) -> None:
        with self.assertRaisesRegex(store.Panic, "division by zero"):
            shop.supervised_share(0)
        assert shop.supervised_share(2) == 5

    def test_an_agent_outlives_a_message_that_panics(self) -> None:
        counter = shop.counter()
        with self.assertRaisesRegex(store.Panic, "division by zero"):
            counter.share(0)
        assert counter.add(2) == 2

    def test_a_callback_is_let_go(self) -> None:
        def step(number: int) -> int:
            return number

        alive = weakref.ref(step)
        shop.twice(step, 1)
        del step
        gc.collect()
        assert alive() is None

    def test_documentation(self) -> None:
        assert (shop.plus.__doc__, shop.plus.__module__) == ("Adds two numbers.", "store.shop")
        assert str(inspect.signature(shop.plus)) == "(a, b)"
        assert shop.Account.__doc__ == "Someone's money."
        assert shop.Account.pay.__doc__ == "Takes some out."
        assert str(shop.__doc__).endswith('"quotes", a \\backslash and """three of them""".')
        assert pickle.loads(pickle.dumps(shop.plus)) is shop.plus

    def test_output_goes_through_python(self) -> None:
        out, err = io.StringIO(), io.StringIO()
        with contextlib.redirect_stdout(out), contextlib.redirect_stderr(err):
            shop.greet("Ada")
        assert (out.getvalue(), err.getvalue()) == (f"{shop.greeting} Ada\n", "greeted\n")


class Failures(unittest.TestCase):
    def test_wrong_arguments(self) -> None:
        loose: Any = shop
        cases: list[tuple[type[Exception], str, Callable[[], object]]] = [
            (TypeError, "plus() argument 'b': expected int, got float", lambda: loose.plus(1, 2.0)),
            (TypeError, "missing required argument 'b'", lambda: loose.plus(1)),
            (TypeError, "takes 2 arguments, but got 3", lambda: loose.plus(1, 2, 3)),
            (TypeError, "unexpected keyword argument 'c'", lambda: loose.plus(1, c=2)),
            (TypeError, "multiple values for argument 'a'", lambda: loose.plus(1, a=2)),
            (OverflowError, "'a': the int does not fit", lambda: shop.plus(2**63, 0)),
            (OverflowError, "'ratio'", lambda: shop.describe(10**400, True, "")),
            (TypeError, "expected bool, got int", lambda: loose.describe(1.0, 1, "")),
            (ValueError, "lone surrogate", lambda: shop.describe(1.0, True, "\ud800")),
            (TypeError, "expected list, got str", lambda: loose.item("12", 0)),
            (
                TypeError,
                "at [0].tags[1]: expected str, got None",
                lambda: shop.richest([loose.Account("Ada", 1, ["a", None])]),
            ),
            (TypeError, "Dot | Circle | Box, got the class Dot", lambda: loose.area(shop.Dot)),
            (TypeError, "expected Decimal, got float", lambda: loose.with_tax(1.5)),
            (ValueError, "cannot be NaN", lambda: shop.with_tax(Decimal("nan"))),
            (OverflowError, "cannot hold", lambda: shop.with_tax(Decimal("1e999999999"))),
            (TypeError, "expected date, got datetime", lambda: shop.tomorrow(NOON)),
            (TypeError, "naive", lambda: shop.later(NOON.replace(tzinfo=None), timedelta())),
            (OverflowError, "the time", lambda: shop.later(NOON.replace(year=9000), timedelta())),
            (TypeError, "got object", lambda: shop.same(object())),
            (TypeError, "expected a callable", lambda: loose.twice(1, 1)),
            (TypeError, "the result of", lambda: loose.twice(str, 1)),
            (TypeError, "takes 1 argument, but got 0", loose.adder(1)),
            (TypeError, "got Counter", lambda: shop.drain(shop.counter())),
            (TypeError, "only Mochi code", shop.Counter),
        ]
        for kind, message, call in cases:
            with self.subTest(message), self.assertRaises(kind) as raised:
                call()
            assert message in str(raised.exception), raised.exception

    def test_a_panic_has_its_line(self) -> None:
        with self.assertRaises(store.Panic) as raised:
            shop.item([1], 5)
        panic = pickle.loads(pickle.dumps(raised.exception))
        with open(sys.argv[1], encoding="utf-8") as source:
            assert "numbers[at]" in source.readlines()[panic.line - 1]
        assert panic.file.endswith("shop.mochi") and panic.code == 4
        assert str(panic) == f"{panic.file}:{panic.line}: panic: {panic.message} (code 4)"

    def test_a_panic_on_pythons_own_stack(self) -> None:
        with self.assertRaises(store.Panic) as raised:
            shop.share(1, 0)
        assert raised.exception.code == 5
        assert shop.code_of(lambda: shop.share(1, 0)) == 7
        assert shop.share(7, 2) == 3

    def test_exit_and_overflow_end_only_the_call(self) -> None:
        with self.assertRaises(store.Exit) as raised:
            shop.stop(3)
        assert raised.exception.status == 3
        with self.assertRaisesRegex(RecursionError, r"shop.mochi:\d+: stack overflow"):
            shop.in_a_task(lambda: shop.depth(-1))
        assert shop.in_a_task(lambda: shop.depth(1_000_000)) == 1_000_000

    def test_the_exception_of_a_callback(self) -> None:
        def fail(error: BaseException) -> int:
            raise error

        assert shop.code_of(lambda: fail(KeyError())) == 7
        for error in (KeyError("lost"), KeyboardInterrupt()):
            with self.assertRaises(type(error)) as raised:
                shop.twice(lambda _: fail(error), 1)  # noqa: B023
            assert raised.exception is error
        with self.assertRaises(KeyboardInterrupt):
            shop.code_of(lambda: fail(KeyboardInterrupt()))

    def test_a_callback_may_call_back(self) -> None:
        def endless(number: int) -> int:
            return shop.twice(endless, number)

        with self.assertRaises(RecursionError):
            endless(0)
        assert shop.in_a_task(lambda: shop.tick(timedelta(milliseconds=1))) == shop.ticks
        shop.note(lambda: 1)
        seen: list[int] = []
        shop.note(lambda: len([*map(seen.append, [shop.note_count()])]))
        assert seen == [1]


class Threads(unittest.TestCase):
    def test_they_take_turns_with_one_state(self) -> None:
        def work(number: int) -> int:
            shop.tick(timedelta(microseconds=200))
            held = shop.adder(number)

            def step(each: int) -> int:
                time.sleep(0)
                return held(each) + 1

            return shop.twice(step, 0)

        before = shop.ticks
        with ThreadPoolExecutor(8) as pool:
            assert list(pool.map(work, range(400))) == [2 * each + 2 for each in range(400)]
        assert shop.ticks == before + 400

    def test_a_small_thread_can_recurse(self) -> None:
        threading.stack_size(256 << 10)
        with ThreadPoolExecutor(1) as pool:
            assert pool.submit(shop.depth, 1_000_000).result() == 1_000_000
        threading.stack_size(0)

    def test_python_runs_while_mochi_waits(self) -> None:
        sleeper = threading.Thread(target=shop.tick, args=[timedelta(milliseconds=300)])
        sleeper.start()
        time.sleep(0.02)
        assert sleeper.is_alive()
        sleeper.join()


if __name__ == "__main__":
    unittest.main(argv=sys.argv[:1])
