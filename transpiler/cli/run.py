"""`mochic run`"""

from __future__ import annotations

import os
import signal
from argparse import Namespace

from transpiler.back_ends import BACK_ENDS
from transpiler.cli.loading import load


def run(options: Namespace) -> int:
    """The program takes this process's place, so its streams, signals and status are its own."""
    program = BACK_ENDS[options.target].command(load(options.file, options))
    assert program is not None
    # Python ignores these, and the program would inherit that.
    for number in (signal.SIGPIPE, signal.SIGXFSZ):
        signal.signal(number, signal.SIG_DFL)
    os.execv(program[0], [*program, *options.arguments])
