"""The built-in functions, which register as they are imported. A program's own names hide them."""

from transpiler.check.builtins import (
    aggregates,
    concurrency,
    containers,
    numbers,
    platform,
    system,
    text,
)

__all__ = ["aggregates", "concurrency", "containers", "numbers", "platform", "system", "text"]
