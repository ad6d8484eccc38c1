"""A backend for tests: gives Pants 2.17 the `[test].attempts_default` of later releases."""

from pants.core.goals.test import TestSubsystem
from pants.option.option_types import IntOption

option = IntOption("--attempts-default", default=1, help="How often a test may be tried.")
TestSubsystem.attempts_default = option
