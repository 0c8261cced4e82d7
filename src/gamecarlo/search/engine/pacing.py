"""Cut a batch's work into short launches, by timing each one.

Compiled code cannot be interrupted, and Windows resets a GPU whose launch has run for
two seconds. One device may be a thousand times as fast as another, so no fixed size
would do.
"""

import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import TypeAlias

Launch: TypeAlias = Callable[[int, int, int], None]  # first tree, trees, limit
TARGET = 0.1  # seconds in one launch
LONGEST = 0.5  # the same, where even an empty launch is slow
FIRST_TREES = 256  # in the first launch, each with one simulation
MOST_GROWTH = 16  # from one launch to the next


@dataclass
class Pace:
    """What has been learned about the speed of one kernel, on one position.

    The timing study keeps one for a whole series. Otherwise every timed search would
    begin with small launches, and their number would put steps in the curves.
    """

    target: float = TARGET
    most_at_once: int = 2**30  # simulations of one tree, in one launch
    # By the number of trees, how many simulations should fit in one launch.
    work: dict[int, float] = field(default_factory=dict)

    def run(self, launch: Launch, trees: int, simulations: int) -> Iterator[int]:
        """Launch until each tree has had its simulations.

        After each pass over all the trees, yield how many each was given in that pass.
        """
        if not self.work:  # the first empty launch may also compile
            latency = min(_seconds(launch, 0, 1, 0) for _ in range(2))
            self.target = min(max(self.target, 4 * latency), LONGEST)
        least = min(trees, FIRST_TREES)
        # What fitted in a launch with fewer trees will fit with these.
        work = max([least, *(x for known, x in self.work.items() if known <= trees)])
        while simulations > 0:
            limit = max(1, min(int(work // trees), simulations, self.most_at_once))
            first = 0
            while first < trees:
                some = max(1, min(int(work // limit), trees - first))
                room = self.target / _seconds(launch, first, some, limit)
                fits = some * limit * min(room, MOST_GROWTH)
                self.work[trees] = work = max(fits, least if room < 1 else work)
                first += some
            simulations -= limit
            yield limit


def _seconds(launch: Launch, first: int, trees: int, limit: int) -> float:
    started = time.perf_counter()
    launch(first, trees, limit)
    return max(time.perf_counter() - started, 1e-9)
