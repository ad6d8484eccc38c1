"""Takes widely used Maven artifacts through the build, and compares with Maven and `java -cp`."""

import argparse
import os
import tempfile
from functools import partial
from pathlib import Path

from tests.maven_graphs.campaign import ARTIFACTS, PROGRAMS, Campaign


def main():
    parser = argparse.ArgumentParser(prog="tests/maven_graphs/run", description=__doc__)
    parser.add_argument("words", nargs="*", help="only artifacts and programs with such a name")
    parser.add_argument("--images", type=int, default=10, help="how many to link as images")
    parser.add_argument("--jobs", type=int, default=os.cpu_count(), help="how many run at once")
    parser.add_argument("--seed", type=int, default=0, help="chooses the mixes and the images")
    parser.add_argument(
        "--resume",
        type=Path,
        metavar="DIR",
        help="keep locks and results there, and go on from them",
    )
    options = parser.parse_args()

    def is_chosen(name):
        return not options.words or any(word in name for word in options.words)

    artifacts = [each for each in ARTIFACTS if is_chosen(each)]
    programs = [each for each in PROGRAMS if is_chosen(each.name)]
    if not artifacts and not programs:
        parser.error("no artifact or program has such a name")
    with tempfile.TemporaryDirectory() as scratch:
        campaign = Campaign(
            (options.resume or Path(scratch)).absolute(), options.jobs, partial(print, flush=True)
        )
        campaign.check_programs(programs)
        campaign.check_artifacts(artifacts, options.images, options.seed)
    for what, count in campaign.counts.items():
        print(f"{count:>9,} {what}")
    print(f"{len(campaign.failures):>9,} failures")
    return bool(campaign.failures)


if __name__ == "__main__":
    raise SystemExit(main())
