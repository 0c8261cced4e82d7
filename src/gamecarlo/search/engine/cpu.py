"""The search on a CPU, where each thread grows a few trees, one after another."""

from functools import cache
from types import FunctionType
from typing import Any

import numpy as np
from numba import njit

from gamecarlo._checks import Array
from gamecarlo._compiled import HELPER, kernel
from gamecarlo.search.engine.interface import NODE_FIELDS, Game, Job, Tree
from gamecarlo.search.engine.kernels import plain
from gamecarlo.search.engine.linking import Program, link


def grow_trees(trees: Tree, job: Job, limit: int) -> None:
    """Run up to `limit` simulations in each tree. Axis 0 of `trees` runs over them."""
    game = Game(job.state.copy(), job.moves.copy(), np.zeros(2, np.int32))
    for i in range(len(trees.header)):
        plain(game, Tree(trees.header[i], trees.nodes[i], trees.counts[i]), job, limit)


@cache
def compiled(program: Program) -> Any:
    """`grow_trees` for one game."""

    def prepare(function: FunctionType) -> Any:
        if function.__code__ is not grow_trees.__code__:
            return njit(**HELPER)(function)
        # Each game's code is kept on disk under a name of its own.
        function.__name__ += "_" + program.rules.__name__.replace(".", "_")
        return kernel(function)

    return link(grow_trees, program, prepare)


class Batch:
    """Some trees in the CPU's memory."""

    def __init__(
        self, program: Program, job: Job, headers: Array, nodes: int, moves: int
    ) -> None:
        self._grow, self._job = compiled(program), job
        self._trees = Tree(
            header=headers.copy(),
            nodes=np.empty((len(headers), nodes, NODE_FIELDS), np.int32),
            counts=np.empty((len(headers), moves, 2), np.int32),
        )

    def grow(self, limit: int) -> None:
        """Run up to so many more simulations in each tree."""
        self._grow(self._trees, self._job, limit)

    def counts(self) -> Array:
        """The visits and total payoff of each first move: shape (trees, moves, 2)."""
        return self._trees.counts
