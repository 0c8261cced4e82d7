"""The two passes over sequences that the fast tree solvers share, compiled by Numba.

`games.sequences` defines sequences and reaches. The arrays `moves`, `reach` and
`values` all have shape (sequences,).
"""

from typing import NamedTuple

import numpy as np
from numba import njit

from gamecarlo._checks import Array
from gamecarlo.games.sequences import Sequences


class Arrays(NamedTuple):
    """The fields of `Sequences` that the kernels need, in a form that Numba accepts."""

    first: Array  # (sets + 1,) each set's first sequence
    parent: Array  # (sets,) the player's last sequence before the set
    first_set: Array  # (players + 1,) each player's first set
    last: Array  # (players, leaves) each player's last sequence before a leaf
    weighted_payoffs: Array  # (players, leaves) centred, times the reach of chance


def arrays(form: Sequences) -> Arrays:
    """Convert a sequence form for the kernels.

    The indices are made unsigned, so that Numba need not test each for being negative.
    """
    first, parent, last = (
        x.astype(np.uint32) for x in (form.first, form.parent, form.last)
    )
    first_set = form.first_set.astype(np.int64)
    payoffs = np.ascontiguousarray(form.tree.centred_payoffs().T * form.chance)
    return Arrays(first, parent, first_set, last, payoffs)


@njit(error_model="numpy")
def fill_reach(form: Arrays, player: int, moves: Array, reach: Array) -> None:
    """Write the reach of one player's sequences into `reach`, from the root down.

    This is `Sequences.reach` for one player. `moves` is a flattened profile.
    """
    first, parent, first_set, _, _ = form
    for at in range(first_set[player], first_set[player + 1]):
        above = reach[parent[at]]
        for k in range(first[at], first[at + 1]):
            reach[k] = above * moves[k]


@njit(error_model="numpy")
def fill_values(form: Arrays, player: int, reach: Array, values: Array) -> None:
    """Write into `values` what the leaves that follow each sequence pay a player.

    This is the compiled form of `trees.leaf_values`.
    """
    own, payoffs = form.last[player], form.weighted_payoffs[player]
    for k in range(len(values)):
        values[k] = 0.0
    if len(form.last) == 2:  # two players need no inner loop, which is faster
        other = form.last[1 - player]
        for leaf in range(len(own)):
            values[own[leaf]] += payoffs[leaf] * reach[other[leaf]]
        return
    for leaf in range(len(own)):
        payoff = payoffs[leaf]
        for i in range(len(form.last)):
            if i != player:
                payoff *= reach[form.last[i, leaf]]
        values[own[leaf]] += payoff
