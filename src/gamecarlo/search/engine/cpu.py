"""The search on a CPU, where each thread grows a few trees, one after another."""

from functools import lru_cache
from types import FunctionType
from typing import Any

import numpy as np
from numba import njit
from numba.core.errors import NumbaError

from gamecarlo._checks import Array
from gamecarlo._compiled import HELPER, kernel
from gamecarlo._interrupts import interruptible
from gamecarlo.search.engine.interface import NODE_FIELDS, Game, Job, Tree
from gamecarlo.search.engine.kernels import plain
from gamecarlo.search.engine.linking import Program, link


def grow_trees(trees: Tree, job: Job, first: int, end: int, limit: int) -> None:
    """Run up to `limit` simulations in some trees. Axis 0 of `trees` runs over them."""
    game = Game(job.state.copy(), job.moves.copy(), np.zeros(2, np.int32))
    for i in range(first, end):
        plain(game, Tree(trees.header[i], trees.nodes[i], trees.counts[i]), job, limit)


@lru_cache(32)
def compiled(program: Program) -> Any:
    """`grow_trees` for one game."""

    def prepare(function: FunctionType) -> Any:
        if function.__code__ is grow_trees.__code__:
            function.__name__ += "_" + program.name.replace(".", "_")  # for the cache
            return kernel(function, cache=bool(program.name))
        if str(function.__module__).startswith("gamecarlo."):
            return njit(**HELPER)(function)
        # In a user's rules, a wrong index or a division by zero must be an error.
        checks: dict[str, Any] = {"boundscheck": True, "error_model": "python"}
        return njit(**HELPER | checks)(function)

    return link(grow_trees, program, prepare)


class Batch:
    """Some trees in the CPU's memory."""

    def __init__(
        self, program: Program, job: Job, headers: Array, nodes: int, rows: int
    ) -> None:
        self._program, self._job = program, job
        self._trees = Tree(
            header=headers.copy(),
            nodes=np.empty((len(headers), nodes, NODE_FIELDS), np.int32),
            counts=np.empty((len(headers), rows, 2), np.int32),
        )

    def grow(self, first: int, trees: int, limit: int) -> None:
        """Run up to `limit` more simulations in each of so many trees."""
        grow = compiled(self._program)
        arguments = self._trees, self._job, first, first + trees, limit
        if self._program.name:
            return grow(*arguments)
        try:  # a user's rules may hold an endless loop, and Ctrl-C must still work
            interruptible(grow, *arguments)
        except NumbaError as error:
            raise ValueError(
                f"Numba cannot compile the game's rules: {error}"
            ) from None
        except (IndexError, ZeroDivisionError) as error:
            raise ValueError(
                f"The game's rules failed in a simulation: {error}. To see where, play "
                "them in Python, as search.uct does."
            ) from None

    def finish(self) -> Array:
        """Return the counts, of shape (trees, rows, 2)."""
        return self._trees.counts
