"""The kernels on a GPU, where each thread grows a tree of its own."""

import warnings
from collections.abc import Callable
from functools import cache
from typing import Any

import numpy as np
from numba import cuda

from gamecarlo.da_vinci.playout import WIDTH
from gamecarlo.da_vinci.targets import bind

BLOCK = 64  # threads; small blocks spread a few warps over many multiprocessors
SUMS = 1024  # threads that add up the counts


def source(kernel: str) -> Callable[..., None]:
    """What each thread runs, not yet compiled."""
    grow = bind(cuda.jit(device=True))[kernel]

    def grow_one(forest: Any, job: Any, simulations: Any, counts: Any) -> None:
        i = cuda.grid(1)
        g = cuda.local.array(WIDTH, np.int32)  # interleaved, so lanes read it together
        if i < len(forest):
            grow(g, forest[i], job, simulations[i], counts[i])

    return grow_one


@cache
def compiled(kernel: str) -> Any:
    return cuda.jit(source(kernel))


@cuda.jit
def _plant(forest: Any, heads: Any, counts: Any) -> None:
    """Clearing memory on the device is far quicker than copying zeros to it."""
    i = cuda.grid(1)
    if i < len(forest):
        for node in range(forest.shape[1]):
            for field in range(8):
                forest[i, node, field] = heads[i, field] if node == 0 else 0
        for move in range(counts.shape[1]):
            counts[i, move, 0] = counts[i, move, 1] = 0


@cuda.jit
def _gather(counts: Any, sums: Any) -> None:
    """So is adding up there, which leaves little to copy back."""
    i = cuda.grid(1)
    if i < len(sums):
        for tree in range(i, len(counts), len(sums)):
            for move in range(counts.shape[1]):
                sums[i, move, 0] += counts[tree, move, 0]
                sums[i, move, 1] += counts[tree, move, 1]


class Wave:
    """Some trees in the GPU's memory."""

    def __init__(
        self, job: Any, heads: Any, nodes: int, moves: int, kernel: str
    ) -> None:
        self.kernel, self.job = compiled(kernel), tuple(map(cuda.to_device, job))
        self.forest = cuda.device_array((len(heads), nodes, 8), np.int32)
        self.counts = cuda.device_array((len(heads), moves, 2), np.int32)
        self._launch(_plant, self.forest, cuda.to_device(heads), self.counts)

    def grow(self, simulations: Any) -> None:
        budgets = cuda.to_device(simulations)
        self._launch(self.kernel, self.forest, self.job, budgets, self.counts)

    def totals(self) -> Any:
        trees, moves, _ = self.counts.shape
        sums = cuda.to_device(np.zeros((min(trees, SUMS), moves, 2), np.int64))
        self._launch(_gather, self.counts, sums)
        return sums.copy_to_host().sum(axis=0)

    def _launch(self, kernel: Any, *arguments: Any) -> None:
        trees = self.forest.shape[0]
        with warnings.catch_warnings():  # few trees are the caller's choice
            warnings.filterwarnings("ignore", ".*Grid size")
            kernel[-(-trees // BLOCK), min(trees, BLOCK)](*arguments)
        cuda.synchronize()
