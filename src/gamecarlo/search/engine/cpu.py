"""The search on a CPU, where each thread grows a few trees, one after another."""

from functools import lru_cache
from types import FunctionType
from typing import Any

import numpy as np
from numba import njit
from numba.core.errors import NumbaError

from gamecarlo._checks import Array
from gamecarlo._compiled import HELPER, kernel
from gamecarlo.search.engine.interface import NODE_FIELDS, Game, Job, Tree
from gamecarlo.search.engine.kernels import plain
from gamecarlo.search.engine.linking import Program, link
from gamecarlo.search.engine.translation import programs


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
        # A wrong index in a user's rules must be an error, and not spoil other memory.
        is_users = not str(function.__module__).startswith("gamecarlo.")
        return njit(**HELPER, boundscheck=is_users)(function)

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
        try:
            compiled(self._program)(self._trees, self._job, first, first + trees, limit)
        except NumbaError as error:
            # The translator can usually name the line, and in fewer words.
            programs.javascript(self._program, programs.shapes_of(self._job))
            raise ValueError(
                f"Numba cannot compile the game's rules: {error}"
            ) from None
        except IndexError:
            raise ValueError(
                "The game's rules used an index that is out of range."
            ) from None

    def finish(self) -> Array:
        """Return the counts, of shape (trees, rows, 2)."""
        return self._trees.counts
