"""The search on an NVIDIA GPU, through CUDA. Each thread grows one tree."""

import warnings
from collections.abc import Callable
from functools import lru_cache
from typing import Any

import numpy as np
from numba import cuda

from gamecarlo._checks import Array
from gamecarlo.search.engine import integers
from gamecarlo.search.engine.interface import NODE_FIELDS, Game, Job, Tree
from gamecarlo.search.engine.kernels import KERNELS
from gamecarlo.search.engine.linking import Program, link

BLOCK = 64  # threads; small blocks spread a few warps over many multiprocessors
SIMULATED = "simulator" in cuda.jit.__module__


def _count_bits(x: int) -> int:
    return cuda.popc(x)


def _prepare(function: Any) -> Any:
    """A GPU counts bits in one instruction, which the simulator gets wrong."""
    if function.__code__ is integers.count_bits.__code__ and not SIMULATED:
        function = _count_bits
    return cuda.jit(device=True)(function)


def thread_function(
    program: Program, kernel: str, state_size: int, list_size: int, on_chip: bool
) -> Callable[..., None]:
    """What each thread runs, not yet compiled.

    Its game is in local memory, which is part of the GPU's main memory. With `on_chip`
    it is in the block's shared memory instead, beside those of the other threads.
    """
    grow = link(KERNELS[kernel], program, _prepare)
    size = state_size + list_size + 2

    @cuda.jit(device=True)
    def run(
        memory: Any, trees: Any, job: Any, first: int, end: int, limit: int
    ) -> None:
        headers, nodes, counts = trees
        game = Game(
            memory[:state_size], memory[state_size : size - 2], memory[size - 2 :]
        )
        i = first + cuda.grid(1)  # this thread's tree
        if i < end:
            grow(game, Tree(headers[i], nodes[i], counts[i]), Job(*job), limit)

    def local(trees: Any, job: Any, first: int, end: int, limit: int) -> None:
        run(cuda.local.array(size, np.int32), trees, job, first, end, limit)

    def shared(trees: Any, job: Any, first: int, end: int, limit: int) -> None:
        games = cuda.shared.array((size, BLOCK), np.int32)
        run(games[:, cuda.threadIdx.x], trees, job, first, end, limit)

    return shared if on_chip else local


@lru_cache(32)
def compiled(*arguments: Any) -> Any:
    return cuda.jit(thread_function(*arguments))


class Batch:
    """Some trees in the GPU's memory."""

    def __init__(
        self,
        program: Program,
        job: Job,
        headers: Array,
        nodes: int,
        rows: int,
        kernel: str,
        on_chip: bool,
    ) -> None:
        self._kernel = compiled(
            program, kernel, len(job.state), len(job.moves), on_chip
        )
        self._job = tuple(map(cuda.to_device, job))
        self._trees = Tree(
            header=cuda.to_device(headers),
            nodes=cuda.device_array((len(headers), nodes, NODE_FIELDS), np.int32),
            counts=cuda.device_array((len(headers), rows, 2), np.int32),
        )

    def grow(self, first: int, trees: int, limit: int) -> None:
        """Run up to `limit` more simulations in each of so many trees."""
        with warnings.catch_warnings():  # few trees are the caller's choice
            warnings.filterwarnings("ignore", ".*Grid size")
            launch = self._kernel[-(-trees // BLOCK), min(trees, BLOCK)]
            launch(tuple(self._trees), self._job, first, first + trees, limit)
        cuda.synchronize()

    def finish(self) -> Array:
        """Return the counts, of shape (trees, rows, 2)."""
        return self._trees.counts.copy_to_host()
