"""The search in plain Python, with nothing compiled: slow, but open to inspection."""

from collections.abc import Callable
from typing import Any

import numpy as np

from gamecarlo._checks import Array
from gamecarlo.search.engine.interface import BUDGET, NODE_FIELDS, Game, Job, Tree
from gamecarlo.search.engine.kernels import KERNELS
from gamecarlo.search.engine.linking import link
from gamecarlo.search.problem import Problem


def run_kernel(
    problem: Problem,
    header: Array,
    kernel: str = "plain",
    watch: Callable[[Any], Any] = lambda arrays: arrays,
) -> Tree:
    """Grow one tree from its header, to the end of its budget.

    `watch` may wrap the arrays of the Game, the Tree and the Job, to see their use.
    """
    # Python's own integers: NumPy's would make True + True come out as True.
    job = Job._make(array.astype(object) for array in problem.job)
    simulations = int(header[BUDGET])
    nodes = 2 + simulations * problem.nodes_per_simulation
    tree = Tree(
        header=header.tolist(),
        nodes=np.zeros((nodes, NODE_FIELDS), object),
        counts=np.zeros((len(problem.actions) + 1, 2), object),
    )
    game = Game(list(job.state), list(job.moves), [0, 0])
    link(KERNELS[kernel], problem.program)(*map(watch, (game, tree, job)), simulations)
    return tree
