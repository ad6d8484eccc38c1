"""What an editor shows of the built-in functions, which have no declarations."""

from __future__ import annotations

from typing import NamedTuple

from transpiler.ir import types as ty

# The names, the parameters and result, and what it does. `C` is any container, or a string.
_TABLE = """
len count | (c: C): int | The size of a list, set, map, string or group.
append push | (xs: list<T>, value: T): list<T> | A new list, with the value at its end.
add | (s: set<T>, value: T): set<T> | A new set, with the value at its end.
concat | (xs: list<T>, ...others: list<T>): list<T> | A new list of all their elements.
repeat | (c: C, times: int): C | A list or a string, that many times over.
reverse | (c: C): C | A list or a string, from its end.
slice | (c: C, from: int, to: int): C | The same as `c[from:to]`.
contains has | (c: C, value: T): bool | The same as `value in c`.
index indexOf | (c: C, value: T): int | Where the value first occurs in a list or string, or -1.
keys | (m: map<K, V>): list<K> | The keys, in the map's order.
values | (m: map<K, V>): list<V> | The values, in the map's order.
get | (m: map<K, V>, key: K, fallback: V): V | The same as `m[key] ?? fallback`.
sort | (xs: list<T>): list<T> | A new list, ascending.
distinct | (xs: list<T>): list<T> | A new list, without repeats.
range | (from: int, to: int, step: int): list<int> | The ints before `to`. `range(to)` starts at 0.
map | (xs: list<T>, f: fun(T): U): list<U> | What `f` gives for each element.
filter | (xs: list<T>, keep: fun(T): bool): list<T> | The elements for which `keep` is true.
reduce | (xs: list<T>, f: fun(U, T): U, seed: U): U | Calls `f(total, item)` from the left.
first | (xs: list<T>): T? | The first element, or `none`.
exists | (xs: list<T>): bool | Whether there is an element.
sum | (xs: list<T>): T | The sum. It passes over `none`.
avg | (xs: list<T>): float | The mean, or zero for an empty list. It passes over `none`.
min max | (xs: list<T>): T | The least or the greatest, of a list or of several values.
str string | (value: any): string | The text form of a value.
upper lower | (s: string): string | The text in that case.
trim | (s: string): string | The text without the white space around it.
substring substr | (s: string, from: int, to: int): string | The same as `s[from:to]`.
split | (s: string, separator: string): list<string> | The parts between the separators.
join | (xs: list<T>, separator: string): string | The elements, with the separator between them.
startsWith endsWith | (s: string, part: string): bool | Whether the text has that part there.
padStart | (value: any, width: int, padding: string): string | Its text, padded on the left.
parseIntStr | (s: string, base: int): int | Reads an int. The base is 2 to 36, and 10 by default.
sha256 | (data: C): list<int> | The 32 bytes of the digest of a string or a list of bytes.
to_json | (value: any): string | Compact JSON.
json | (value: any) | Prints JSON, indented.
json_parse | (s: string): any | Reads JSON. An object is a `map<string, any>`.
json_decode | (s: string): map<string, string> | Reads one JSON object, with each value as text.
int | (value: any): int | The same as `value as int`.
float | (value: any): float | The same as `value as float`.
bigint | (value: any): bigint | The same as `value as bigint`.
bigrat | (value: any): bigrat | The same as `value as bigrat`.
abs | (n: N): N | A number without its sign.
sqrt | (x: float): float | The square root.
floor ceil round | (x: float): float | A whole float, or an int where one is wanted.
pow | (base: N, exponent: N): N | A power, which is exact if both are whole.
num denom | (r: bigrat): bigint | That part of the fraction, in lowest terms.
now | (): int | Nanoseconds since 1970.
time_now | (): time | The time now.
millis seconds minutes hours | (n: int): duration | That many of them.
sleep | (d: duration) | Waits that long.
print | (...values: any) | Writes a line to standard output, with spaces between the values.
eprint | (...values: any) | Writes a line to standard error, with spaces between the values.
input | (): string | The next line of standard input, or `""` at its end.
args | (): list<string> | The program's arguments.
env | (name: string): string? | A variable of the environment.
exit | (status: int) | Ends the program.
panic error | (message: string) | Unwinds to the nearest `try`. A code may come before the message.
readFile | (path: string): string | The text of a UTF-8 file.
lines | (path: string): list<string> | The lines of a file, without their endings.
writeFile | (path: string, text: string) | Replaces a file.
appendFile | (path: string, text: string) | Extends a file.
loadCSV | (path: string): list<list<string>> | The rows of a CSV file.
saveCSV | (path: string, rows: list<list<string>>) | Writes a CSV file.
httpGet fetch | (url: string): string | The same as `fetch url`.
make_chan | (capacity: int): chan<T> | A queue that holds that many values.
send | (c: chan<T>, value: T) | Adds a value, waiting while the queue is full.
recv | (c: chan<T>): T | Takes the oldest value, waiting for one.
make_stream | (buffer: int, replay: int): stream<T> | Each subscriber first gets `replay` values.
emit publish | (s: stream<T>, value: T) | Gives a value to every subscriber, without waiting.
subscribe | (s: stream<T>): sub<T> | A subscriber that loses nothing.
subscribe_limit | (s: stream<T>, n: int): sub<T> | One that drops new values while `n` are waiting.
recv_sub | (s: sub<T>): T | Takes a subscriber's oldest value, waiting for one.
await_all | (futures: list<future<T>>): list<T> | Waits for each of them.
"""
_CONTAINERS = ("list", "set", "map", "string")


class BuiltIn(NamedTuple):
    signature: str
    parameters: list[str]
    summary: str

    def suits(self, receiver: ty.Type) -> bool:
        """Whether it is worth offering as a method of such a value."""
        kind = receiver.key.partition("<")[0].replace("omap", "map")
        name, _, first = "".join(self.parameters[:1]).partition(": ")
        takes = first.partition("<")[0]
        return name not in ("path", "url", "name", "message") and (
            takes == kind or (takes == "C" and kind in _CONTAINERS)
        )


def _parameters(head: str) -> list[str]:
    found, depth = [""], 0
    for char in head[1:]:
        depth += (char in "(<") - (char in ")>")
        if depth < 0:
            break
        if char == "," and not depth:
            found.append("")
        else:
            found[-1] += char
    return [each.strip() for each in found if each]


BUILT_INS = {
    name: BuiltIn(f"fun {name}{head}", _parameters(head), summary)
    for names, head, summary in (line.split(" | ") for line in _TABLE.strip().split("\n"))
    for name in names.split()
}
