"""Root-parallel search for Da Vinci Code: grow separate trees, and add their counts."""

import math
import threading
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from typing import Any

import numpy as np

from gamecarlo._checks import Array, Seed, between, generator, option, whole
from gamecarlo._progress import progress
from gamecarlo.da_vinci import targets
from gamecarlo.da_vinci.encoding import Job, encode, seedlings
from gamecarlo.da_vinci.rules.state import DaVinciView
from gamecarlo.da_vinci.settings import hands_of, settings
from gamecarlo.search.results import Search, decide

MAX_SIMULATIONS = 1_000_000_000
MAX_TREES = 1_000_000
NODES = 131_072  # of 32 bytes
MEMORY = 2**31  # bytes that the trees which grow together may take
TREE = 10_000  # simulations in each tree, unless the caller says otherwise
GPU_TREES = 16_384  # for a budget of seconds
LAUNCH = 2**22  # simulations; a screen's driver stops a kernel that runs for seconds
SLICE = {"cpu": 20_000, "gpu": 256}  # simulations between chances to interrupt


def mcts(
    view: DaVinciView,
    simulations: int | None = None,
    threads: int = 1,
    device: str = "cpu",
    *,
    seconds: float | None = None,
    trees: int | None = None,
    merge_samples: bool = True,
    must_stop: bool = False,
    depth: int | None = None,
    playout: str = "careful",
    exploration: float = 0.7,
    nodes: int | None = None,
    kernel: str = "aligned",
    rng: Seed = None,
) -> Search:
    """Choose a move in Da Vinci Code from one player's view, by information-set search.

    The budget is so many `simulations`, or `seconds`, or whichever ends first. It is
    shared among `trees`: by default one for each 10,000 simulations, up to 1,024. The
    seed and the trees decide the result. `threads`, `device` ("cpu" or "gpu") and the
    GPU's `kernel` decide only the speed. A GPU needs many thousands of trees.

    `merge_samples=False` gives each sampled hand a subtree of its own. `must_stop`
    assumes that a right guess ends the turn. No node is added below `depth` moves, or
    once a tree has so many `nodes`. A `playout` is "random", or "careful" to guess at
    the slot with the fewest values.

    >>> from gamecarlo.games import DaVinciCode
    >>> view = DaVinciCode(jokers=False).view("B5 W9", "B3 W? B4", drawn="B0")
    >>> mcts(view, 100, rng=1).action
    Guess(player=1, position=1, value=3)
    """
    if simulations is None and seconds is None:
        raise ValueError("Give a budget: simulations, or seconds=.")
    threads = whole("threads", threads, 1, 1024)
    if seconds is not None:
        seconds = between("seconds", seconds, 0, 86_400)
    if simulations is None:
        simulations, usual = MAX_SIMULATIONS, GPU_TREES if device == "gpu" else threads
    else:
        simulations = whole("simulations", simulations, 1, MAX_SIMULATIONS)
        usual = min(math.ceil(simulations / TREE), 1024)
    trees = usual if trees is None else whole("trees", trees, 1, MAX_TREES)
    if nodes is None:  # against the clock, all the trees must fit at once
        fit = NODES if seconds is None else MEMORY // (33 * trees) - 100
        nodes = min(max(fit, 1_000), NODES)
    nodes = whole("nodes", nodes, 1_000, MEMORY // 32)
    option("kernel", kernel, targets.KERNELS)
    if option("device", device, SLICE) == "gpu":
        require_gpu()
    chosen = settings(merge_samples, must_stop, depth, playout, exploration)
    job = encode(hands := hands_of(view), chosen)

    heads = seedlings(min(trees, simulations), generator(rng))
    counts = grow(job, heads, simulations, threads, device, kernel, nodes, seconds)
    visits, wins = (dict(zip(job.actions, x, strict=True)) for x in counts.T.tolist())
    return decide(
        visits, wins, len(heads) * (1 if chosen.merge_samples else hands.count)
    )


def grow(
    job: Job,
    heads: Array,
    simulations: int,
    threads: int = 1,
    device: str = "cpu",
    kernel: str = "aligned",
    nodes: int = NODES,
    seconds: float | None = None,
) -> Array:
    """The visits and wins of each first move, summed over a tree for each head."""
    trees = len(heads)
    budgets = simulations // trees + (np.arange(trees) < simulations % trees)
    most = int(budgets[0])
    nodes = min(nodes, 2 + most * job.nodes_each)
    room = max(1, MEMORY // (32 * nodes + 8 * len(job.actions)))
    if seconds is not None and trees > room:
        raise ValueError(
            f"With seconds= all trees grow at once, and only {room:,} of this size fit "
            f"in {MEMORY >> 30} GB. Lower trees or nodes."
        )
    plant: Callable[..., Any] = _Wave
    if device == "gpu":
        from gamecarlo.da_vinci.gpu import Wave

        plant, threads = partial(Wave, kernel=kernel), 1
        together, step = room, min(SLICE["gpu"], LAUNCH // min(trees, room))
    else:
        together = math.ceil(trees / threads)
        if seconds is None:
            together = min(together, math.ceil(SLICE["cpu"] / most))
        step = math.ceil(SLICE["cpu"] / together)
    if seconds is not None:  # compile before the clock starts, and look at it often
        (first := plant(job.arrays, heads[:1], 2, 1)).grow(np.zeros(1, np.int64))
        first.totals()
        step = math.ceil(step / 64)
    end, stop = (
        time.monotonic() + (math.inf if seconds is None else seconds),
        threading.Event(),
    )

    def tend(first: int) -> Array:
        these = slice(first, first + together)
        wave = plant(job.arrays, heads[these], nodes, len(job.actions))
        for done in range(0, most, step):
            wave.grow(np.clip(budgets[these] - done, 0, step))
            if stop.is_set() or time.monotonic() >= end:
                break
        return wave.totals()

    firsts, total = range(0, trees, together), np.zeros((len(job.actions), 2), np.int64)
    if threads == 1 or len(firsts) == 1:
        return sum(progress(map(tend, firsts), "Searching", len(firsts)), total)
    targets.cpu()  # or each thread would build it
    pool = ThreadPoolExecutor(threads)
    try:
        return sum(progress(pool.map(tend, firsts), "Searching", len(firsts)), total)
    finally:
        stop.set()
        pool.shutdown(cancel_futures=True)


class _Wave:
    """Some trees that one CPU thread grows."""

    def __init__(self, job: Any, heads: Array, nodes: int, moves: int) -> None:
        self.job, self.forest = job, np.zeros((len(heads), nodes, 8), np.int32)
        self.forest[:, 0] = heads
        self.counts = np.zeros((len(heads), moves, 2), np.int32)

    def grow(self, simulations: Array) -> None:
        targets.cpu()(self.forest, self.job, simulations, self.counts)

    def totals(self) -> Array:
        return self.counts.sum(axis=0, dtype=np.int64)


def has_gpu() -> bool:
    """Whether `device="gpu"` would work here."""
    try:
        require_gpu()
    except ValueError:
        return False
    return True


def require_gpu() -> None:
    try:
        from numba import cuda

        reason = "" if cuda.is_available() else "no NVIDIA GPU and driver were found"
    except Exception as error:  # a missing or broken CUDA library can raise anything
        reason = f"CUDA did not load ({type(error).__name__}: {error})"
    if reason:
        raise ValueError(
            f'device="gpu" cannot run: {reason}. It needs an NVIDIA GPU and '
            'numba-cuda, which the extra [gpu] installs. Or use device="cpu".'
        )
