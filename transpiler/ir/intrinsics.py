"""The operations that a back end and its runtime provide. Everything else is lowered to these.

In a signature, `T`, `K` and `V` are any types, `N` is int, float, bigint, bigrat or any, `S` is
int, float, bool, string or any, and `...` repeats the operand before it zero or more times.
Panic codes: 3 cast, 4 index, 5 division by zero, 6 overflow, 97 JSON, 98 fetch, 99 LLM, else 1.
"""

from __future__ import annotations

PANICS = 1
# It reads the contents of a list, map or record, which can change.
READS = 2
WRITES = 4
# It has an effect outside the program's values, or depends on one.
EFFECT = 8
# Other Mochi code may run before it ends.
CALLS = 16
# The result is borrowed from the first operand.
VIEW = 32

# What `any.kind` and `type.kind` give is a position here. Numbers run from narrow to wide. A
# union's value is a variant, and one of the host's own is foreign. No value has the last three.
KINDS = (
    *("none", "bool", "int", "bigint", "bigrat", "float", "string", "time", "duration"),
    *("list", "set", "map", "omap", "record", "variant", "function", "handle", "foreign"),
    *("any", "optional", "union"),
)

BINARY_BITS = (
    *("and", "or", "xor"),
    *("shift_left", "shift_right", "shift_right_unsigned", "rotate_left"),
)
BIT_COUNTS = ("count_ones", "leading_zeros", "trailing_zeros")
UNARY_MATH = (
    *("sin", "cos", "tan", "asin", "acos", "atan", "sinh", "cosh", "tanh"),
    *("exp", "expm1", "log", "log2", "log10", "log1p", "cbrt"),
)
BINARY_MATH = ("atan2", "hypot")
# Each with the sign that Mochi writes for it, as do the languages that it compiles to.
ORDERINGS = {"less": "<", "less_equal": "<=", "greater": ">", "greater_equal": ">="}
COMPARISONS = {"equal": "==", "not_equal": "!=", **ORDERINGS}

RESIZING = frozenset(("list.push", "list.truncate", "set.remove", "map.remove"))
# They give a list that starts with the elements of their first operand.
GROWING = frozenset(("list.append", "list.concat", "list.fill", "list.reserve"))

_LOOKS = PANICS | READS
_IO = PANICS | READS | EFFECT
_BLOCKS = _IO | WRITES | CALLS


class Operation:
    """`keeps` lists the operands that are stored, and so arrive owned. The operand `reuses`
    arrives owned or borrowed: when owned and not aliased, its storage may become the result's."""

    __slots__ = ("flags", "keeps", "needs", "reuses", "signature", "standard")

    def __init__(
        self, signature: str, flags: int = 0, keeps: tuple[int, ...] = (), reuses: int = -1
    ) -> None:
        self.signature = signature
        self.flags = flags
        self.keeps = keeps
        self.reuses = reuses
        # The library under runtime/std that provides it, and the function there.
        self.standard: tuple[str, str] | None = None
        # What a program that uses it `requires`.
        self.needs: tuple[str, ...] = ()


def _in(function: str, operation: Operation, needs: str = "") -> Operation:
    """The standard library provides it, so a back end only has to call it."""
    library, _, name = function.partition(".")
    operation.standard = library, name
    operation.needs = tuple(needs.split())
    return operation


def _standard(
    function: str, signature: str, flags: int, operands: int, needs: str = ""
) -> Operation:
    """One that keeps every operand, since its Mochi code may."""
    return _in(function, Operation(signature, flags, tuple(range(operands))), needs)


def _needing(part: str, operation: Operation) -> Operation:
    operation.needs = (part,)
    return operation


def _rule(function: str, signature: str) -> Operation:
    return _in(function, Operation(signature, _LOOKS))


INTRINSICS = {
    # Integers wrap. On `any`, a back end calls the operation whose name has `any.` in front.
    # Every operation with an `any` operand may panic and read, whatever its flags.
    "add": Operation("(N, N): N"),
    "subtract": Operation("(N, N): N"),
    "multiply": Operation("(N, N): N"),
    # Both truncate toward zero. Only floats may be divided by zero. A bigrat has no remainder.
    "divide": Operation("(N, N): N", PANICS),
    "remainder": Operation("(N, N): N", PANICS),
    "negate": Operation("(N): N"),
    "abs": Operation("(N): N"),
    # One more, or the greatest int itself.
    "successor": Operation("(int): int"),
    "checked.add": Operation("(int, int): int", PANICS),
    "checked.subtract": Operation("(int, int): int", PANICS),
    "checked.multiply": Operation("(int, int): int", PANICS),
    "checked.divide": Operation("(int, int): int", PANICS),
    "checked.negate": Operation("(int): int", PANICS),
    "checked.abs": Operation("(int): int", PANICS),
    "not": Operation("(bool): bool"),
    # By content; functions and handles by identity. Inside `any`, 1 equals 1.0 and an anonymous
    # record equals the map with its entries. NaN equals nothing.
    "equal": Operation("(T, T): bool", READS),
    "not_equal": Operation("(T, T): bool", READS),
    # The order, which also sorts lists and the keys of maps: numbers by value, strings by code
    # point, false before true, none first, lists and records element by element, variants by
    # position and then by field. Inside `any`, values of different kinds order by kind.
    "less": Operation("(T, T): bool", READS),
    "less_equal": Operation("(T, T): bool", READS),
    "greater": Operation("(T, T): bool", READS),
    "greater_equal": Operation("(T, T): bool", READS),
    # From an int to a float or a bigint, and to an int from a float, toward zero, or from a
    # string. If that fails, it is for `rule.refuse` to say so. Other conversions are `any.cast`.
    "convert": Operation("(T): V", PANICS),
    "float.sqrt": Operation("(float): float"),
    "float.floor": Operation("(float): float"),
    "float.ceil": Operation("(float): float"),
    # Halves round away from zero.
    "float.round": Operation("(float): float"),
    "float.pow": Operation("(float, float): float"),
    "bigrat.numerator": Operation("(bigrat): bigint"),
    "bigrat.denominator": Operation("(bigrat): bigint"),
    # Strings. Indexes and slices count code points, as those of lists count elements.
    # Two or more operands.
    "string.concat": Operation("(string, string...): string", reuses=0),
    "string.length": Operation("(string): int"),
    "string.get": Operation("(string, int): string", PANICS),
    "string.slice": Operation("(string, int, int): string"),
    # `s[i:i + 1]`
    "string.character": Operation("(string, int): string"),
    # Where the second first occurs in the first, or -1.
    "string.find": Operation("(string, string): int"),
    # An empty separator splits between code points.
    "string.split": Operation("(string, string): list<string>"),
    "string.join": Operation("(list<string>, string): string", READS),
    "string.upper": Operation("(string): string"),
    "string.lower": Operation("(string): string"),
    "string.trim": Operation("(string): string"),
    # A count below one gives the empty string.
    "string.repeat": Operation("(string, int): string"),
    "string.reverse": Operation("(string): string"),
    # The second operand is the base, from 2 to 36.
    "string.parse_int": Operation("(string, int): int", PANICS),
    "string.utf8": Operation("(string): list<int>"),
    # Of the low eight bits of each element.
    "sha256": Operation("(list<int>): list<int>", READS),
    # Lists. A negative index or bound counts from the end. Slices clamp.
    "list.length": Operation("(list<T>): int"),
    "list.get": Operation("(list<T>, int): T", PANICS | READS | VIEW),
    "list.set": Operation("(list<T>, int, T): unit", PANICS | WRITES, keeps=(2,)),
    "list.append": Operation("(list<T>, T): list<T>", READS, keeps=(1,), reuses=0),
    # Appends the value that many times, if at all. The value is a primitive or a string.
    "list.fill": Operation("(list<T>, T, int): list<T>", READS, keeps=(1,), reuses=0),
    # The list itself, perhaps with room for that many appends.
    "list.reserve": Operation("(list<T>, int): list<T>", reuses=0),
    # Only with `Lowering.ARRAYS`: a new list as an array, and an array as a list to look at.
    "list.as_array": Operation("(list<T>): list<T>", READS, keeps=(0,)),
    "list.around": Operation("(list<T>): list<T>"),
    "list.concat": Operation("(list<T>, list<T>): list<T>", READS, reuses=0),
    "list.slice": Operation("(list<T>, int, int): list<T>", READS, reuses=0),
    # Where the value first occurs, or -1.
    "list.find": Operation("(list<T>, T): int", READS),
    "list.reverse": Operation("(list<T>): list<T>", READS, reuses=0),
    "list.sort": Operation("(list<T>): list<T>", READS, reuses=0),
    # (positions, keys, descending): the positions, stably sorted by `keys[position]`.
    "list.order": Operation("(list<int>, list<K>, bool): list<int>", READS, reuses=0),
    "set.length": Operation("(set<T>): int", READS),
    "set.contains": Operation("(set<T>, T): bool", READS),
    "set.add": Operation("(set<T>, T): set<T>", READS, keeps=(1,), reuses=0),
    "set.items": Operation("(set<T>): list<T>", READS),
    # Maps, ordered or not. Keys and members go in, and come out, through `rule.snapshot`.
    "map.length": Operation("(map<K, V>): int", READS),
    "map.contains": Operation("(map<K, V>, K): bool", READS),
    # The third operand is evaluated only if the key is absent.
    "map.get_or": Operation("(map<K, V>, K, V): V", READS | VIEW, keeps=(2,)),
    # The result is `optional_of(V)`.
    "map.find": Operation("(map<K, V>, K): T", READS),
    "map.set": Operation("(map<K, V>, K, V): unit", WRITES, keeps=(2,)),
    "map.keys": Operation("(map<K, V>): list<K>", READS),
    "map.values": Operation("(map<K, V>): list<V>", READS),
    # At least that many from the start of `set.items`, `map.keys` or `map.values`, or else all,
    # in a time that depends little on the rest.
    "set.first_items": Operation("(set<T>, int): list<T>", READS),
    "map.first_keys": Operation("(map<K, V>, int): list<K>", READS),
    "map.first_values": Operation("(map<K, V>, int): list<V>", READS),
    "optional.wrap": Operation("(T): T?", keeps=(0,)),
    "optional.unwrap": Operation("(T?): T", PANICS | VIEW),
    # Of an optional or an `any`.
    "is_none": Operation("(T): bool"),
    # The same value, not a copy: a change through the `any` is seen by all. An optional is
    # boxed as its content or as none.
    "any.box": Operation("(T): any", keeps=(0,)),
    # The value itself if it was made with the result's type, and otherwise `rule.convert`.
    "any.cast": Operation("(any): T", _LOOKS),
    # None and false are false, and all else is true.
    "any.holds": Operation("(any): bool"),
    "any.get": _rule("dynamic.part", "(any, any): any"),
    "any.set": _in("dynamic.assign", Operation("(any, any, any): unit", PANICS | WRITES, (1, 2))),
    "any.slice": _rule("dynamic.sliced", "(any, int, int): any"),
    "any.length": _rule("dynamic.length", "(any): int"),
    "any.items": _rule("dynamic.items", "(any): list<any>"),
    "any.values": _rule("dynamic.contents", "(any): list<any>"),
    "any.append": _in("dynamic.appended", Operation("(any, any): any", _LOOKS, (1,), reuses=0)),
    "any.contains": _rule("dynamic.holds", "(any, any): bool"),
    "any.call": _in("dynamic.call", Operation("(any, list<any>): any", _BLOCKS)),
    "any.add": _rule("arithmetic.sum_of", "(any, any): any"),
    "any.subtract": _rule("arithmetic.difference", "(any, any): any"),
    "any.multiply": _rule("arithmetic.product", "(any, any): any"),
    "any.divide": _rule("arithmetic.quotient", "(any, any): any"),
    "any.remainder": _rule("arithmetic.remainder", "(any, any): any"),
    "any.negate": _rule("arithmetic.negated", "(any): any"),
    "any.abs": _rule("arithmetic.magnitude", "(any): any"),
    # No IR has these. They are for a runtime to call, past the cases that it can tell at a glance.
    "rule.convert": _rule("casts.convert", "(any, type): any"),
    "rule.refuse": _rule("casts.refuse", "(any, type): unit"),
    "rule.equal": _rule("comparing.equal", "(any, any): bool"),
    "rule.compare": _rule("comparing.compare", "(any, any): int"),
    "rule.hash": _rule("comparing.hash", "(any): int"),
    "rule.snapshot": _rule("walks.snapshot", "(any): any"),
    "rule.str": _rule("text_forms.plain", "(any): string"),
    "rule.printed": _rule("text_forms.printed", "(any): string"),
    "rule.float_str": _rule("float_text.alone", "(float): string"),
    # For a runtime whose platform has nothing of the kind. The first two map a code point.
    "rule.upper": _rule("cases.upper_of", "(int): int"),
    "rule.lower": _rule("cases.lower_of", "(int): int"),
    "rule.sha256": _rule("sha256.digest", "(list<int>): list<int>"),
    # (arguments, titles, files). It gives the positions of the tests to run, or ends the program.
    "rule.tests_chosen": _rule(
        "test_runs.chosen", "(list<string>, list<string>, list<string>): list<int>"
    ),
    # (arguments, title, file, line, why it failed, nanoseconds)
    "rule.test_report": _rule(
        "test_runs.report", "(list<string>, string, string, int, string?, int): unit"
    ),
    # Text forms, as the language reference gives them.
    "str": Operation("(S): string", READS),
    # The form that the value has inside a printed container: a string is quoted.
    "show": _in("text_forms.shown", Operation("(any): string", READS)),
    "print": Operation("(S...): unit", READS | EFFECT),
    "eprint": Operation("(S...): unit", READS | EFFECT),
    # (value, indented)
    "json.encode": _standard("json_text.encode", "(any, bool): string", PANICS | READS, 2),
    "json.parse": _standard("json.parse", "(string): any", PANICS, 1, "json bigint"),
    "json.fields": _standard(
        "json.fields", "(string): map<string, string>", PANICS, 1, "json bigint"
    ),
    # (code, message). It has whatever type its place needs.
    "panic": Operation("(int, string): T", PANICS),
    # A failed `expect`, with its message: a panic with code 1 that `try` does not catch.
    "test.fail": Operation("(string): unit", PANICS),
    # Around each query, for a back end that records them: `end` takes what `start` gave, and
    # the number of rows.
    "query.start": Operation("(): int", EFFECT),
    "query.end": Operation("(int, int): unit", EFFECT),
    "exit": Operation("(int): unit", EFFECT),
    "input": Operation("(): string", EFFECT),
    "now": Operation("(): int", EFFECT),
    "args": Operation("(): list<string>", EFFECT),
    "env": Operation("(string): string?", EFFECT),
    # What the last step of the build was given, or else an empty text. See `driver/stamp.py`.
    "build.version": Operation("(): string", EFFECT),
    "file.read": Operation("(string): string", _IO),
    "file.lines": Operation("(string): list<string>", _IO),
    # A failure leaves what the file held before.
    "file.write": Operation("(string, string): unit", _IO),
    "file.append": Operation("(string, string): unit", _IO),
    "csv.read": _standard("csv.read_file", "(string): list<list<string>>", _IO, 1),
    "csv.write": _standard("table_text.write_file", "(string, list<list<string>>): unit", _IO, 2),
    # (path, options, an empty list of rows). It gives a list of that type.
    "data.load": _standard("data.load_rows", "(string, map<string, any>, any): any", _IO, 3),
    "data.save": _standard("data.save_rows", "(string, map<string, any>, list<any>): unit", _IO, 3),
    # As `data.load`, but it gives the rows to a function, some at a time.
    "data.each": _standard(
        "data.each_batch", "(string, map<string, any>, any, any): unit", _BLOCKS, 4
    ),
    # What `data.save` would write.
    "data.text": _standard(
        "data.text_for", "(string, map<string, any>, list<any>): string", _LOOKS, 3
    ),
    # (url, options, whether it may be a file's)
    "http.fetch": _standard(
        "fetching.text", "(string, map<string, any>, bool): string", _IO, 3, "fetch"
    ),
    # (method, url, headers, body, seconds). It gives [problem, status, body, name, value, ...].
    "http.send": _standard(
        "fetching.reply",
        "(string, string, map<string, string>, string, float): list<string>",
        *(_BLOCKS, 5, "fetch"),
    ),
    # (provider, fields)
    "llm.generate": _standard(
        "generating.reply", "(string, map<string, any>): string", _BLOCKS, 2, "fetch json bigint"
    ),
    # Does nothing. Its constant says that the program may need a part of the platform that others
    # do without: json, yaml, bigint, encodings or fetch.
    "requires": Operation("(string): unit", EFFECT),
    # Only the standard library uses the operations from here to `http.exchange_waiting`.
    "any.kind": Operation("(any): int"),
    # Of a scalar whose kind has been seen. Unlike a cast, it needs no code that converts.
    "any.known": Operation("(any): T"),
    # The rest are for containers, records, variants and functions. A variant has a type of its own.
    "any.type": Operation("(any): type"),
    # Parts are counted as they are stored. A set has only keys, and a record's are its labels.
    "any.size": Operation("(any): int", READS),
    "any.key_at": Operation("(any, int): any", READS),
    # In a list, the position is an index.
    "any.value_at": Operation("(any, int): any", _LOOKS),
    # From here, keys, values and arguments have the types that are due. An absent key gives -1.
    "any.position": Operation("(any, any): int", READS),
    # At a list's index, a map's key or a field's position.
    "any.store": Operation("(any, any, any): unit", PANICS | WRITES, keeps=(2,)),
    "any.sublist": Operation("(any, int, int): any", READS),
    "any.extended": Operation("(any, any): any", READS, keeps=(0, 1)),
    "any.invoke": Operation("(any, list<any>): any", PANICS | READS | WRITES | CALLS),
    # What the platform makes of a function, a handle or a foreign value. It also writes a bigint,
    # and hashes strings and floats, with a secret of the process as its tables do.
    "host.equal": Operation("(any, any): bool"),
    "host.order": Operation("(any, any): int"),
    "host.hash": Operation("(any): int"),
    "host.text": Operation("(any): string"),
    "type.kind": Operation("(type): int"),
    # Without its parts: `list`, `fun`, `Point`. An anonymous record's is empty.
    "type.name": Operation("(type): string"),
    # The parts are type arguments, fields, a union's variants, or parameters and then the result.
    "type.size": Operation("(type): int"),
    "type.part": Operation("(type, int): type"),
    "type.label": Operation("(type, int): string"),
    # The position of a variant in its union, and otherwise -1.
    "type.rank": Operation("(type): int"),
    # Whether a value of the type, or anything inside one, can be assigned to.
    "type.changes": Operation("(type): bool"),
    "type.has": Operation("(any, type): bool"),
    # From elements, keys and values in turn, or fields. A function is made from one of another
    # type, which it calls through `any.call`, casting the result.
    "type.make": Operation("(type, list<any>): any", READS),
    # (text, base). There may be a sign.
    "int.read": Operation("(string, int): int?"),
    # These two are given valid digits. Only a runtime without big numbers gives none.
    "float.read": Operation("(string): float"),
    # The whole part, which is known to fit. A cast would bring its refusal into every program.
    "float.whole": Operation("(float): int"),
    "bigint.read": Operation("(string): bigint?"),
    # The shortest that read back, of a positive float. They may have a point, and `e` and a power.
    "float.digits": Operation("(float): string"),
    "bigint.to_int": Operation("(bigint): int?"),
    "bigrat.to_float": Operation("(bigrat): float"),
    "bigrat.from_float": Operation("(float): bigrat"),
    "bigrat.from_bigint": Operation("(bigint): bigrat"),
    # What is not UTF-8 becomes U+FFFD.
    "string.from_utf8": Operation("(list<int>): string", READS),
    # (path, encoding). The path "-" is the standard stream, and the encoding is utf-8, utf-16 or
    # windows-1252. It gives [text, "", ""], ["", "undecodable", line] or ["", "unreadable", why].
    "file.read_text": Operation("(string, string): list<string>", _IO),
    # (path, text, encoding)
    "file.write_text": Operation("(string, string, string): unit", _IO),
    # Three lists, with the kind, the text and the line of each event. The kinds are `[` and `{`
    # for the start of a list or of keys and values in turn, `]` for the end of either, `"` for a
    # string, `=` for any other scalar, `~` for null, and `!` for an error, which is the last event
    # and whose text starts with its column. YAML adds `|` for a block of text, `t` for the next
    # scalar's tag, `&` for an anchor on the next value, and `*` for an alias. Anchors are numbered,
    # and an unknown alias has no text. The events may stop once they nest too deeply.
    "json.events": Operation("(string): list<any>"),
    "yaml.events": Operation("(string): list<any>"),
    # (method, url, headers, body, seconds). It follows no redirect. It gives `seconds` taken, and
    # either a `problem`, which may be "timed out", or the `status`, the `headers` with their names
    # in lower case, and the `body`, unzipped and decoded by its charset.
    "http.exchange": Operation(
        "(string, string, map<string, string>, string?, float): map<string, any>", _IO
    ),
    # The same, and other tasks run meanwhile.
    "http.exchange_waiting": Operation(
        "(string, string, map<string, string>, string?, float): map<string, any>", _BLOCKS
    ),
    # Only its modules use those from here to `panic.attempt`. A distance is taken modulo 64.
    **{f"bits.{name}": Operation("(int, int): int") for name in BINARY_BITS},
    **{f"bits.{name}": Operation("(int): int") for name in BIT_COUNTS},
    # As C's functions of these names, within 2 ulp.
    **{f"float.{name}": Operation("(float): float") for name in UNARY_MATH},
    **{f"float.{name}": Operation("(float, float): float") for name in BINARY_MATH},
    # Only these change a size in place, for every owner to see.
    "list.push": Operation("(list<T>, T): unit", WRITES, keeps=(1,)),
    # To a length that is no greater.
    "list.truncate": Operation("(list<T>, int): unit", WRITES),
    # Whether the key was there. Both take amortised constant time.
    "map.remove": Operation("(map<K, V>, K): bool", READS | WRITES),
    "set.remove": Operation("(set<T>, T): bool", READS | WRITES),
    "float.parse": _rule("reading.float_of", "(string): float?"),
    "url.escape": _rule("url.escaped", "(string, string): string"),
    "decimal.value": _rule("reading.decimal_of", "(string): bigrat?"),
    "decimal.places": _rule("reading.places_of", "(string): int"),
    "decimal.of_short": _rule("decimals.of_short", "(string): list<int>"),
    "decimal.of_exact": _rule("decimals.of_exact", "(bigrat, int): list<int>"),
    "decimal.text": _rule("decimals.text", "(int, int, bigrat?, int): string"),
    "date.parts": _rule("reading.date_of", "(string): list<int>"),
    "date.text": _rule("record_text.of_date", "(int, int, int): string"),
    "calendar.first_day": _rule("calendar.first_day", "(int, int): int"),
    "calendar.year_of": _rule("calendar.year_of", "(int): int"),
    "calendar.month_of": _rule("calendar.month_of", "(int, int): int"),
    "calendar.days_in_month": _rule("calendar.days_in_month", "(int, int): int"),
    # (value, places). The exact value of a finite, positive float, rounded half to even.
    "float.fixed": Operation("(float, int): string"),
    # The index is in range, and the code points are those of characters.
    "string.code_at": Operation("(string, int): int"),
    # A unit is whatever the platform reaches quickest: a byte of UTF-8, or a code point. Both agree
    # on ASCII, and all others are over 127. No offset is negative. Past the end it gives -1.
    "string.unit_at": Operation("(string, int): int"),
    # (text, start, end), in units. Each is in range, and is where a code point starts or ends.
    "string.units": Operation("(string, int, int): string"),
    # (text, start, part), in units. Where the part ends if the text has it there, and otherwise -1.
    "string.after": Operation("(string, int, string): int"),
    # Only where strings are not UTF-8: to and from a string whose code points are those bytes. Such
    # a back end also reads and writes these as they are, in the encoding `encoded`.
    "string.encoded": Operation("(string): string"),
    "string.decoded": Operation("(string): string"),
    "string.from_code_points": Operation("(list<int>): string", READS),
    "console.read_line": Operation("(): string?", PANICS | EFFECT),
    "console.write": Operation("(string): unit", EFFECT),
    "console.flush": Operation("(): unit", EFFECT),
    # Gives "file", "directory", "link", "other", or "" if nothing is there. It follows no link
    # unless told to.
    "file.kind": Operation("(string, bool): string", EFFECT),
    "file.size": Operation("(string): int", _IO),
    # The names in a directory, in any order.
    "file.list": Operation("(string): list<string>", _IO),
    "file.make_directories": Operation("(string): unit", _IO),
    # Of a file, a link or an empty directory.
    "file.remove": Operation("(string): unit", _IO),
    # It replaces a file that has the new name.
    "file.rename": Operation("(string, string): unit", _IO),
    "file.read_bytes": Operation("(string): list<int>", _IO),
    "file.write_bytes": Operation("(string, list<int>): unit", _IO),
    # Calls the function with each line of `file.lines` until it gives false, holding only that one.
    # The flag keeps the CR of a CRLF.
    "file.each_line": Operation("(string, bool, fun(string): bool): unit", _BLOCKS, keeps=(2,)),
    # (command and arguments, standard input). It gives [status, standard output, standard error].
    "process.run": Operation("(list<string>, string): list<string>", _IO),
    # (host, port, the most bytes of a body). It gives [server, port]. A server has at most 1,000
    # connections, and drops one whose request takes 30 s to arrive or has a head of over 64 KiB.
    "server.listen": _needing("server", Operation("(string, int, int): list<int>", _IO)),
    # Waits for [ticket, problem, method, target, client's address, body, name, value, ...]. The
    # problem is "", "too large" or "undecodable", and the head is read as Latin-1. Once the server
    # is closed, and all its replies are sent or 30 s have passed, it gives [].
    "server.accept": Operation("(int): list<string>", _BLOCKS),
    # (ticket, status, [name, value, ...], body). It does not wait. The platform writes the body's
    # length, and leaves the body out for HEAD.
    "server.reply": Operation("(int, int, list<string>, string): unit", READS | EFFECT),
    # It takes no more requests.
    "server.close": Operation("(int): unit", EFFECT),
    # No IR has these three. They are for a runtime with no HTTP of its own. The first makes a
    # connection from the most bytes of a body.
    "wire.open": _rule("http_wire.open", "(int): any"),
    # (connection, line). The line is "" before each request, and else Latin-1 up to and with an LF.
    # It gives [text to send, bytes to add to the body, most bytes of the next line, request], to
    # be done in that order. If no line may follow, the request is `server.accept`'s without its
    # ticket, client and body, or is empty and the connection ends.
    "wire.step": _rule("http_wire.step", "(any, string): list<any>"),
    # (connection, status, headers, body, the body's bytes). It gives the text to send.
    "wire.reply": _rule("http_wire.reply", "(any, int, list<string>, string, int): string"),
    "random.bytes": Operation("(int): list<int>", _IO),
    # Calls the function as `try` would. It gives [] or [code, message, file, line].
    "panic.attempt": Operation("(fun(): unit): list<string>", _BLOCKS, keeps=(0,)),
    # Both count nanoseconds, a time from 1970.
    "time.from_nanos": Operation("(int): time"),
    "time.nanos": Operation("(time): int"),
    "duration.from_nanos": Operation("(int): duration"),
    "duration.nanos": Operation("(duration): int"),
    # Nanoseconds.
    "sleep": Operation("(int): unit", _BLOCKS),
    # The capacity.
    "chan.new": Operation("(int): chan<T>", _IO),
    "chan.send": Operation("(chan<T>, T): unit", _BLOCKS, keeps=(1,)),
    "chan.receive": Operation("(chan<T>): T", _BLOCKS),
    # (buffer, replay). A new subscriber first gets the last `replay` values. A subscriber
    # without a limit loses nothing, and `emit` never waits for it.
    "stream.new": Operation("(int, int): stream<T>", _IO),
    "stream.emit": Operation("(stream<T>, T): unit", _BLOCKS, keeps=(1,)),
    # With a limit above 0, new values are dropped while that many wait.
    "stream.subscribe": Operation("(stream<T>, int): sub<T>", _IO),
    "stream.receive": Operation("(sub<T>): T", _BLOCKS),
    "future.start": Operation("(fun(): T): future<T>", _BLOCKS, keeps=(0,)),
    # If the task panicked, so does this.
    "future.await": Operation("(future<T>): T", _BLOCKS),
    # Runs the function and waits for the futures that it starts. The first panic among them
    # cancels the rest and becomes the scope's.
    "scope.run": Operation("(fun(): unit): unit", _BLOCKS, keeps=(0,)),
    # A mailbox runs its messages one at a time, in order; one sent by its own running message
    # with `call` runs at once. Unless it is `spawned` (the operand), each runs before `send` ends.
    # All messages are handled before the program exits, and then the `on_close` functions run.
    "mailbox.new": Operation("(bool): mailbox", EFFECT),
    # Without a supervisor, a panic in a queued message ends the program.
    "mailbox.send": Operation("(mailbox, fun(): unit): unit", _BLOCKS, keeps=(1,)),
    "mailbox.call": Operation("(mailbox, fun(): T): T", _BLOCKS, keeps=(1,)),
    "mailbox.on_close": Operation("(mailbox, fun(): unit): unit", EFFECT, keeps=(1,)),
    # (strategy, restart limit). When a child's message panics, the strategy's children run their
    # reset function before their next message, and a `call` also panics in its caller. A panic
    # past the limit ends the program.
    "supervisor.new": Operation("(string, int): supervisor", EFFECT),
    "supervisor.watch": Operation("(supervisor, mailbox, fun(): unit): unit", EFFECT, keeps=(1, 2)),
}
