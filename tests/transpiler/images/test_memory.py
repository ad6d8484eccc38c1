"""Image builds take turns at the machine's memory."""

import random
import threading
import time
from concurrent.futures import ThreadPoolExecutor

from transpiler.jvm.packaging.images.memory import reserved


def test_builds_that_fit_run_together_and_the_next_waits(tmp_path):
    waiting, started = threading.Event(), threading.Event()

    def third():
        with reserved(5, 12, str(tmp_path), waiting.set):
            started.set()

    thread = threading.Thread(target=third)
    with reserved(5, 12, str(tmp_path), waiting.set):
        with reserved(5, 12, str(tmp_path), waiting.set):
            assert not waiting.is_set()
            thread.start()
            assert waiting.wait(60) and not started.is_set()
        assert started.wait(60)
    thread.join()


def test_any_mix_of_sizes_finishes_within_the_total(tmp_path):
    total, running, peaks = 6, [], []

    def build(wanted):
        with reserved(wanted, total, str(tmp_path), lambda: None):
            running.append(min(wanted, total))
            peaks.append(sum(running))
            time.sleep(0.02)
            running.remove(min(wanted, total))

    sizes = random.Random(6).choices(range(1, 9), k=12)
    with ThreadPoolExecutor(6) as pool:
        list(pool.map(build, sizes))
    assert len(peaks) == 12 and max(peaks) == total
