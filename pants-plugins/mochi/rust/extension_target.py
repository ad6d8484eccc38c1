"""The `mochi_python_extension` target."""

from __future__ import annotations

from pants.core.goals.package import OutputPathField
from pants.engine.target import COMMON_TARGET_FIELDS, StringField, Target
from pants.util.strutil import softwrap

from mochi.target_types import CODE_FIELDS, MochiFileField


class ExtensionSourceField(MochiFileField):
    """It has no file. Python's sources are generated from this field."""

    alias = "_source"
    back_end = "rust"
    uses_source_roots = True


class ModuleField(StringField):
    alias = "module"
    required = True
    help = softwrap(
        """
        The Python package, such as `acme` or `acme.rules`, and the wheel's name. Each library is
        a module inside it: `from acme import geo`.
        """
    )


class WheelVersionField(StringField):
    alias = "version"
    default = "0.1.0"
    help = "The wheel's version. The target's `description` is its summary."


class MochiPythonExtensionTarget(Target):
    alias = "mochi_python_extension"
    core_fields = (
        *COMMON_TARGET_FIELDS,
        *CODE_FIELDS,
        ExtensionSourceField,
        ModuleField,
        WheelVersionField,
        OutputPathField,
    )
    help = softwrap(
        """
        Mochi libraries as a Python package that runs in the interpreter's own process. It offers
        the libraries in `dependencies` or, if there are none, those in its own directory.

        Python code in the repository only imports it. `package` writes a wheel for Python 3.10
        and later.
        """
    )
