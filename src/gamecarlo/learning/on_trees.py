"""Fictitious play on a tree, compiled.

A strategy's reaches are linear in a mixture of strategies. So the average of a player's
past best responses is the sum of their reaches, and needs no list of pure strategies.
"""

import numpy as np

from gamecarlo._checks import Array
from gamecarlo._compiled import kernel
from gamecarlo.exact.sweeps import Arrays, fill_reach, fill_values
from gamecarlo.learning.beliefs import TIE


@kernel
def play(
    form: Arrays, totals: Array, beliefs: Array, alternate: bool, done: int, stop: int
) -> None:
    """Run the rounds after `done`. `beliefs` holds the average reaches so far."""
    first, parent, owned, _, _ = form
    size, players = len(totals), len(owned) - 1
    values, moves, reach = np.zeros(size), np.zeros(size), np.ones(size)
    for t in range(done + 1, stop + 1):
        for player in range(players):
            fill_values(form, player, beliefs, values)
            for at in range(owned[player + 1] - 1, owned[player] - 1, -1):
                best = first[at]
                for k in range(first[at], first[at + 1]):
                    moves[k] = 0.0
                    if values[k] > values[best] + TIE * abs(values[best]):
                        best = k
                moves[best] = 1.0
                values[parent[at]] += values[best]
            fill_reach(form, player, moves, reach)
            for k in range(first[owned[player]], first[owned[player + 1]]):
                totals[k] += reach[k]
                if alternate:
                    beliefs[k] = totals[k] / t
        for k in range(players, size):
            beliefs[k] = totals[k] / t
