"""Cut a batch's work into short launches, by timing each one.

Compiled code cannot be interrupted, and Windows resets a GPU whose launch has run for
two seconds. One device may be a thousand times as fast as another, so no fixed size
would do.
"""

import time
from collections.abc import Callable, Iterator

TARGET = 0.1  # seconds in one launch
FIRST_TREES = 256  # in the first launch, each with one simulation
MOST_GROWTH = 16  # from one launch to the next


def paced(
    launch: Callable[[int, int, int], None],
    trees: int,
    simulations: int,
    target: float = TARGET,
    most_at_once: int = 2**30,
) -> Iterator[int]:
    """Call `launch(first, trees, limit)` until each tree has had its simulations.

    After each pass over all the trees, yield how many each was given in that pass.
    """
    work = float(min(trees, FIRST_TREES))  # simulations that should fit in one launch
    while simulations > 0:
        limit = max(1, min(int(work // trees), simulations, most_at_once))
        first = 0
        while first < trees:
            some = max(1, min(int(work // limit), trees - first))
            started = time.perf_counter()
            launch(first, some, limit)
            taken = max(time.perf_counter() - started, 1e-9)
            # A small last launch of a pass says little, unless it was slow.
            if 2 * some * limit > work or taken > target:
                work = some * limit * min(target / taken, MOST_GROWTH)
            first += some
        simulations -= limit
        yield limit
