"""Root parallelism: grow separate trees from one position, and add up their counts."""

import math
import threading
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from typing import Any

import numpy as np

from gamecarlo._checks import Array
from gamecarlo._progress import progress
from gamecarlo.search.engine.interface import (
    BUDGET,
    COUNTER,
    HEADER_FIELDS,
    NODE_FIELDS,
    STRIDE,
)
from gamecarlo.search.problem import Problem

NODE_BYTES = 4 * NODE_FIELDS
NODES = 131_072  # in one tree, unless the caller says otherwise
MEMORY = 2**31  # bytes that the trees which grow together may take
LAUNCH = 2**22  # simulations; a screen's driver stops a kernel that runs for seconds
SLICE = {"cpu": 20_000, "gpu": 256}  # simulations between chances to interrupt


def new_headers(trees: int, simulations: int, rng: np.random.Generator) -> Array:
    """Give each new tree a random stream and its share of the simulations.

    The result has shape (trees, HEADER_FIELDS). No tree is left without a simulation.
    """
    trees = min(trees, simulations)
    headers = np.zeros((trees, HEADER_FIELDS), np.int32)
    seeds = rng.integers(2**31, size=(trees, 2))
    headers[:, COUNTER], headers[:, STRIDE] = seeds[:, 0], seeds[:, 1] | 1
    headers[:, BUDGET] = simulations // trees + (np.arange(trees) < simulations % trees)
    return headers


def grow_forest(
    problem: Problem,
    headers: Array,
    threads: int = 1,
    device: str = "cpu",
    kernel: str = "aligned",
    nodes: int = NODES,
    seconds: float | None = None,
) -> Array:
    """Grow a tree for each header, until its budget or the `seconds` run out.

    The result has shape (moves, 2): each first move's visits and total payoff.
    """
    trees, moves, most = len(headers), len(problem.actions), int(headers[0, BUDGET])
    nodes = min(nodes, 2 + most * problem.nodes_per_simulation)
    fit = max(1, MEMORY // (NODE_BYTES * nodes + 8 * moves))
    if seconds is not None and trees > fit:
        raise ValueError(
            f"With seconds= all trees grow at once, and only {fit:,} of this size fit "
            f"in {MEMORY >> 30} GB. Lower trees or nodes."
        )
    new_batch: Callable[..., Any]
    if device == "gpu":
        from gamecarlo.search.engine import cuda

        new_batch, threads = partial(cuda.Batch, kernel=kernel), 1
        batch_size, step = fit, min(SLICE["gpu"], LAUNCH // min(trees, fit))
    else:
        from gamecarlo.search.engine import cpu

        new_batch, batch_size = cpu.Batch, math.ceil(trees / threads)
        if seconds is None:
            batch_size = min(batch_size, math.ceil(SLICE["cpu"] / most))
        step = math.ceil(SLICE["cpu"] / batch_size)
    new_batch = partial(new_batch, problem.program, problem.job)
    new_batch(headers[:1], 2, moves).grow(0)  # compile before any clock or thread
    if seconds is not None:
        step = math.ceil(step / 64)  # to look at the clock more often
    deadline = time.monotonic() + (math.inf if seconds is None else seconds)
    cancelled = threading.Event()

    def grow_batch(first: int) -> Array:
        batch = new_batch(headers[first : first + batch_size], nodes, moves)
        for _ in range(0, most, step):
            batch.grow(step)
            if cancelled.is_set() or time.monotonic() >= deadline:
                break
        return batch.counts().sum(axis=0, dtype=np.int64)

    firsts, total = range(0, trees, batch_size), np.zeros((moves, 2), np.int64)
    if threads == 1 or len(firsts) == 1:
        return sum(progress(map(grow_batch, firsts), "Searching", len(firsts)), total)
    pool = ThreadPoolExecutor(threads)
    try:
        counts = pool.map(grow_batch, firsts)
        return sum(progress(counts, "Searching", len(firsts)), total)
    finally:
        cancelled.set()
        pool.shutdown(cancel_futures=True)
