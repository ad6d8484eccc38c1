"""The one table that names the back ends. The first is the default."""

from transpiler.c.back_end import CBackEnd
from transpiler.jvm.back_end import JvmBackEnd
from transpiler.php.back_end import PhpBackEnd
from transpiler.rust.back_end import RustBackEnd

BACK_ENDS = {
    each.target.name: each for each in (JvmBackEnd(), RustBackEnd(), CBackEnd(), PhpBackEnd())
}
TARGETS = {target.name: target for each in BACK_ENDS.values() for target in each.targets}
# By each `--target` of `mochic build`, the back end that makes it.
FORMATS = {name: each for each in BACK_ENDS.values() for name in each.formats}
