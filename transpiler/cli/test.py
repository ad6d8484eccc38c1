"""`mochic test`"""

from __future__ import annotations

import os
import sys
from argparse import Namespace
from tempfile import TemporaryDirectory

from transpiler.back_ends import BACK_ENDS
from transpiler.cli.loading import load
from transpiler.diagnostics import CompileError
from transpiler.driver.project.libraries import TEST_ENDING
from transpiler.driver.testing.suites import blocks_of, filter_arguments, run_suite


def run(options: Namespace) -> int:
    titles: list[str] = []
    failed = [path for path in options.files if not _passes(path, options, titles)]
    if failed and len(options.files) > 1:
        _say(f"failed: {', '.join(failed)}")
    if failed:
        return 1
    idle = [text for text in options.filter if not any(text in title for title in titles)]
    if not titles:
        _say("error: there is no test to run")
    for text in idle if titles else ():
        _say(f"error: `--filter {text}` is in the title of none of the {len(titles)} tests")
    return 1 if idle or not titles else 0


def _passes(path: str, options: Namespace, all_titles: list[str]) -> bool:
    """Adds the titles of the file's tests to `all_titles`, whether they are selected or not."""
    if len(options.files) > 1:
        _say(f"== {path}")
    try:
        request = load(path, options)
        tests = BACK_ENDS[options.target].command(request, tests=True)
    except CompileError as error:
        _say(str(error))
        return False
    if tests is None:
        _say(f"{path} has no tests")
        return not path.endswith(TEST_ENDING)
    titles = [each.name for file in request.project.libraries[-1].files for each in blocks_of(file)]
    all_titles += titles
    selected = [title for title in titles if any(text in title for text in options.filter or [""])]
    if not selected:
        return True
    with TemporaryDirectory() as scratch:
        arguments = [*tests, *filter_arguments(options.filter)]
        records = run_suite(arguments, path, selected, os.path.join(scratch, "results"), sys.stderr)
    return all(each.status == "passed" for each in records)


def _say(text: str) -> None:
    print(text, file=sys.stderr, flush=True)
