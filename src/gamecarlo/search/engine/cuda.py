"""The search on an NVIDIA GPU, where each thread grows one tree."""

import warnings
from collections.abc import Callable
from functools import cache
from typing import Any

import numpy as np
from numba import cuda

from gamecarlo._checks import Array
from gamecarlo.search.engine.interface import NODE_FIELDS, Game, Job, Tree
from gamecarlo.search.engine.kernels import KERNELS
from gamecarlo.search.engine.linking import Program, link

BLOCK = 64  # threads; small blocks spread a few warps over many multiprocessors


def thread_function(
    program: Program, kernel: str, state_size: int, list_size: int
) -> Callable[..., None]:
    """What each thread runs, not yet compiled."""
    grow = link(KERNELS[kernel], program, cuda.jit(device=True))

    def thread(trees: Any, job: Any, limit: int) -> None:
        headers, nodes, counts = trees
        state = cuda.local.array(state_size, np.int32)  # memory of this thread's own
        moves = cuda.local.array(list_size, np.int32)
        game = Game(state, moves, cuda.local.array(2, np.int32))
        i = cuda.grid(1)  # this thread's number
        if i < len(headers):
            grow(game, Tree(headers[i], nodes[i], counts[i]), Job(*job), limit)

    return thread


@cache
def compiled(program: Program, kernel: str, state_size: int, list_size: int) -> Any:
    return cuda.jit(thread_function(program, kernel, state_size, list_size))


class Batch:
    """Some trees in the GPU's memory."""

    def __init__(
        self,
        program: Program,
        job: Job,
        headers: Array,
        nodes: int,
        moves: int,
        kernel: str,
    ) -> None:
        self._kernel = compiled(program, kernel, len(job.state), len(job.moves))
        self._job = tuple(map(cuda.to_device, job))
        self._trees = Tree(
            header=cuda.to_device(headers),
            nodes=cuda.device_array((len(headers), nodes, NODE_FIELDS), np.int32),
            counts=cuda.device_array((len(headers), moves, 2), np.int32),
        )

    def grow(self, limit: int) -> None:
        """Run up to so many more simulations in each tree."""
        trees = self._trees.header.shape[0]
        launch = -(-trees // BLOCK), min(trees, BLOCK)  # blocks, and threads in each
        with warnings.catch_warnings():  # few trees are the caller's choice
            warnings.filterwarnings("ignore", ".*Grid size")
            self._kernel[launch](tuple(self._trees), self._job, limit)
        cuda.synchronize()

    def counts(self) -> Array:
        """The visits and total payoff of each first move: shape (trees, moves, 2)."""
        return self._trees.counts.copy_to_host()
