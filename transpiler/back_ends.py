"""The one table that names the back ends."""

from transpiler.jvm.target import JVM
from transpiler.rust.target import RUST, RUST_ON_WASI

TARGETS = {each.name: each for each in (JVM, RUST, RUST_ON_WASI)}
