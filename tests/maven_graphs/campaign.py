"""Takes artifacts through every check, alone and in mixed resolves."""

import hashlib
import json
import random
import re
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

from tests.coursier import install_coursier
from tests.maven_graphs import checks
from tests.maven_graphs.oracle import Question, class_paths
from tests.maven_graphs.project import CheckError, Project, jar_names
from tests.maven_repository import dependency

HERE = Path(__file__).parent
ARTIFACTS = (HERE / "artifacts.txt").read_text().split()
PROGRAMS = sorted((HERE / "programs").glob("*.mochi"))
_GROUP_SIZE = 10


class Campaign:
    """What passed is noted in `directory`, and a later campaign there does not repeat it."""

    def __init__(self, directory, jobs=1, report=print):
        self.counts = Counter()
        self.failures = {}
        self._directory = directory
        self._jobs = jobs
        self._report = report
        (directory / "passed").mkdir(parents=True, exist_ok=True)
        self._coursier = install_coursier(directory / "coursier")
        self._inspector = checks.Inspector(directory / "inspector")

    def check_artifacts(self, artifacts, images, seed):
        """Each alone, then in resolves of ten, then, for the class path only, all in one."""
        shuffled = random.Random(seed).sample(artifacts, len(artifacts))
        groups = [
            sorted(shuffled[n : n + _GROUP_SIZE]) for n in range(0, len(shuffled), _GROUP_SIZE)
        ]
        mixed = [each for each in groups if len(each) > 1]
        resolves = [*([each] for each in artifacts), *mixed]
        everything = [artifacts] if len(groups) > 1 else []
        # The largest goes first, and downloads most of what the others need.
        whole = [(each, *self._lock(each)) for each in everything]
        locked = self._map(lambda each: (each, *self._lock(each)), resolves)
        self._check_class_paths([(each, lock) for each, _, lock in [*locked, *whole] if lock])
        checked, linked = set(), [[each] for each in shuffled[:images]]

        def plan(resolve, project, lock):
            """A program that has the same jars as an earlier one is left out."""
            for program in _programs(resolve) if lock else ():
                pins = tuple(lock.jars[name].sha256 for name in jar_names(lock, program))
                if pins not in checked:
                    checked.add(pins)
                    as_image = resolve in linked
                    arguments = (project, lock, program, self._inspector, as_image)
                    label = f"classes of {_label(program, resolve)}"
                    yield (
                        label,
                        (pins, as_image),
                        partial(checks.check_classes, *arguments),
                    )

        # The programs of one resolve share a directory, so they take turns.
        plans = [list(plan(*each)) for each in locked]
        for counts in self._map(lambda each: [self._attempt(*check) for check in each], plans):
            self.counts += sum(counts, Counter())

    def check_programs(self, sources):
        def check(source):
            text = source.read_text()
            project, lock = self._lock(re.findall(r'@maven\("(.+?)"\)', text))
            work = partial(checks.check_program, project, source)
            return self._attempt(source.name, text, work) if lock else Counter()

        self.counts += sum(self._map(check, sources), Counter())

    def _map(self, function, items):
        with ThreadPoolExecutor(self._jobs) as pool:
            return list(pool.map(function, items))

    def _lock(self, coordinates):
        project = Project(self._directory / _key(coordinates))
        try:
            return project, project.lock(coordinates, self._coursier)
        except CheckError as error:
            self._fail(f"locking {_label(coordinates, coordinates)}", error)
            return project, None

    def _check_class_paths(self, resolves):
        cases = {
            f"class path of {_label(program, resolve)}": (lock, program)
            for resolve, lock in resolves
            for program in _programs(resolve)
        }
        questions = {
            label: (
                Question(tuple(map(dependency, program))),
                Question.with_versions_of(lock, program),
            )
            for label, (lock, program) in cases.items()
        }
        answers = self._directory / "answers"
        answers.mkdir(exist_ok=True)
        new = [q for pair in questions.values() for q in pair if not (answers / _key(q)).exists()]
        for question, answer in (class_paths(new) if new else {}).items():
            (answers / _key(question)).write_text(json.dumps(answer))
        for label, case in cases.items():
            pair = (json.loads((answers / _key(each)).read_text()) for each in questions[label])
            try:
                self.counts += checks.check_class_path(*case, *pair)
            except CheckError as error:
                self._fail(label, error)

    def _attempt(self, label, inputs, check):
        note = self._directory / "passed" / _key(inputs)
        if not note.exists():
            try:
                note.write_text(json.dumps(check()))
            except CheckError as error:
                self._fail(label, error)
                return Counter()
            self._report(f"passed: {label}")
        return Counter(json.loads(note.read_text()))

    def _fail(self, label, error):
        self.failures[label] = str(error)
        self._report(f"FAILED: {label}\n{str(error)[:3000]}\n")


def _programs(resolve):
    """One for each artifact, and in a mixed resolve also one that has them all."""
    return [*([each] for each in resolve), *([resolve] if len(resolve) > 1 else [])]


def _label(program, resolve):
    name = program[0] if len(program) == 1 else "all"
    return name if len(resolve) == 1 else f"{name} in the resolve {_key(resolve)}"


def _key(value):
    return hashlib.sha256(json.dumps(value).encode()).hexdigest()[:12]
