"""Java, as the checker's `Host`."""

from transpiler.check.java.containers import by_method, copied, holds
from transpiler.check.java.conversions import cast, convert, function_wanted
from transpiler.check.java.fields import assign_field, read_field
from transpiler.check.java.methods import method_call
from transpiler.check.java.patterns import constant_named

__all__ = [
    "assign_field",
    "by_method",
    "cast",
    "constant_named",
    "convert",
    "copied",
    "function_wanted",
    "holds",
    "method_call",
    "read_field",
]
