"""The failures that have no place in a source file."""

import os


class BuildError(Exception):
    """The message says why the build stopped and what to do, and is shown as it is."""


def internal_error(error: Exception) -> tuple[str, str]:
    """What to say of a fault of the compiler, and what to ask of the user."""
    from traceback import extract_tb

    if os.environ.get("MOCHI_TRACEBACK"):
        raise error
    frame = extract_tb(error.__traceback__, limit=-1)[0]
    place = f"{os.path.basename(frame.filename)}, line {frame.lineno}"
    return (
        f"internal error: {type(error).__name__}: {error} ({place})",
        "This is a fault of mochic. Please report it, with the output of MOCHI_TRACEBACK=1.",
    )
