"""Tests for the kinds of game in which learning is known to converge.

Each takes a table of float payoffs for every player. A difference counts as zero if it
is within the rounding error of the very payoffs that it came from.
"""

from collections.abc import Sequence
from itertools import combinations

import numpy as np

from gamecarlo._checks import Array
from gamecarlo.exact import solve_zero_sum
from gamecarlo.games import NormalFormGame
from gamecarlo.learning.beliefs import ROUNDING


def undominated(tables: Array) -> list[list[int]]:
    """The actions left when strictly dominated ones are removed, again and again."""
    left = [list(range(size)) for size in tables[0].shape]
    # Comparing pairs of actions is quick, so try mixtures only when that stalls.
    mixtures = False
    while True:
        before = sum(map(len, left))
        for i, table in enumerate(tables):
            rows = np.moveaxis(table[np.ix_(*left)], i, 0).reshape(len(left[i]), -1)
            beaten = _dominated(rows, mixtures)
            left[i] = [a for k, a in enumerate(left[i]) if k not in beaten]
        stalled = sum(map(len, left)) == before
        if stalled and mixtures:
            return left
        mixtures = stalled


def _dominated(rows: Array, mixtures: bool) -> set[int]:
    """The rows that some other row, or mixture of rows, beats in every column."""
    error = ROUNDING * np.abs(rows)
    never_best = np.flatnonzero((rows + error < rows.max(axis=0)).all(axis=1))
    beaten: set[int] = set()
    for k in never_best.tolist():
        rivals = [r for r in range(len(rows)) if r != k and r not in beaten]
        lead = rows[rivals] - rows[k]
        least_lead = lead - error[rivals] - error[k]
        if mixtures and rivals:
            # The mixture of rivals whose smallest lead over row k is largest is the
            # maximin strategy of a zero-sum game with the leads as payoffs.
            mix = solve_zero_sum(NormalFormGame.zero_sum(lead)).profile[0]
            least_lead = mix[None] @ least_lead
        if (least_lead > 0).all(axis=1).any():
            beaten.add(k)
    return beaten


def potential_weights(tables: Sequence[Array] | Array) -> Array | None:
    """Positive weights w such that the tables[i] / w[i] have an exact potential.

    The result has shape (players,), or is None if there are no such weights. A
    potential exists when, for every two players, their weighted tables have the same
    second differences (see `_interaction`). Each pair of players thus fixes the ratio
    of their weights, and we then check that all those ratios agree.
    """
    ratios, tolerance = {}, 1e-9
    for i, j in combinations(range(len(tables)), 2):
        mine, my_error = _interaction(tables[i], i, j)
        theirs, their_error = _interaction(tables[j], i, j)
        if mine.any() or theirs.any():
            cell = np.abs(theirs).argmax()
            if np.sign(mine[cell]) * np.sign(theirs[cell]) <= 0:
                return None
            ratio = mine[cell] / theirs[cell]
            error = my_error + ratio * their_error
            ratio_error = error[cell] / abs(mine[cell])  # relative to the ratio
            if (abs(mine - ratio * theirs) > error + ratio_error * abs(mine)).any():
                return None
            ratios[i, j], ratios[j, i] = ratio, 1 / ratio
            tolerance += ratio_error

    weights = np.zeros(len(tables))
    while not weights.all():
        links = [(i, j) for i, j in ratios if weights[j] and not weights[i]]
        if links:
            i, j = links[0]
            weights[i] = ratios[i, j] * weights[j]
        else:
            weights[weights.argmin()] = 1  # start a new group of linked players
    found = [weights[i] / weights[j] for i, j in ratios]
    return weights if np.allclose(found, list(ratios.values()), tolerance, 0) else None


def _interaction(table: Array, i: int, j: int) -> tuple[Array, Array]:
    """A table's second differences along axes i and j, and bounds on their rounding.

    A second difference is how much the gain from a change of action by player i alters
    when player j changes action too. Both results are flat arrays.
    """
    table = np.moveaxis(table, (i, j), (0, 1))
    a, b, c, d = table[:-1, :-1], table[1:, :-1], table[:-1, 1:], table[1:, 1:]
    second, error = (d - c) - (b - a), ROUNDING * np.abs([a, b, c, d]).sum(axis=0)
    return np.where(abs(second) > error, second, 0).ravel(), error.ravel()
