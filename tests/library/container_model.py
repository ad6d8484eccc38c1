"""What `containers.mochi` must print, by Python's own containers."""

import heapq
from collections import deque

_GROWING = ("push", "insert", "put", "put", "front", "back")
_SHRINKING = ("pop", "remove_at", "remove", "remove", "evict", "serve", "undo")


def script(random):
    """Each line, with its answer. The containers swell and empty in turn."""
    model = _Model()
    for step in range(6000):
        usual = _SHRINKING if step // 500 % 2 else _GROWING
        verb = random.choice(usual if random.random() < 0.6 else (*_GROWING, *_SHRINKING))
        if random.random() < 0.03:
            verb = random.choices(("show", "append", "keep", "clear"), (5, 2, 2, 1))[0]
        n = random.randrange(200)
        yield f"{verb} {n}", getattr(model, verb)(n, f"word number {n}")


class _Model:
    def __init__(self):
        self.words, self.numbers, self.ranked = [], [], []
        self.longer = self.words
        self.counts, self.ordered, self.members, self.earlier = {}, {}, {}, {}
        self.ends, self.arrived = deque(), 0

    def push(self, n, word):
        self.words.append(word)
        self.numbers.append(n)

    def pop(self, n, word):
        return [each.pop() if each else None for each in (self.words, self.numbers)]

    def insert(self, n, word):
        self.words.insert(n % (len(self.words) + 1), word)

    def remove_at(self, n, word):
        return self.words.pop(-1 - n % len(self.words)) if self.words else None

    def clear(self, n, word):
        self.words.clear()

    def append(self, n, word):
        self.longer = [*self.words, word]

    def put(self, n, word):
        self.counts[n] = self.counts.get(n, 0) + 1
        self.ordered[word] = self.members[n] = n

    def keep(self, n, word):
        self.earlier = {**self.members, n: n}

    def remove(self, n, word):
        pairs = (self.counts, n), (self.ordered, word), (self.members, n)
        return [table.pop(key, None) is not None for table, key in pairs]

    def evict(self, n, word):
        least, oldest = min(self.counts, default=-1), next(iter(self.ordered), "")
        return [
            self.counts.pop(least, None) is not None,
            self.ordered.pop(oldest, None) is not None,
        ]

    def front(self, n, word):
        self.ends.appendleft(n)
        self.arrived += 1
        heapq.heappush(self.ranked, (n // 8, self.arrived, n))

    def back(self, n, word):
        self.ends.append(n)

    def serve(self, n, word):
        first = self.ends.popleft() if self.ends else None
        return [first, heapq.heappop(self.ranked)[2] if self.ranked else None]

    def undo(self, n, word):
        return self.ends.pop() if self.ends else None

    def show(self, n, word):
        keys = sorted(self.counts)
        tables = [
            keys,
            [self.counts[key] for key in keys],
            self.ordered,
            self.members,
            self.earlier,
        ]
        lists = [list(each) for each in (self.words, self.longer, self.numbers)]
        counts = {str(key): count for key, count in self.counts.items()}
        return [*lists, list(map(list, tables)), len(self.members), counts, list(self.ends)]
