"""Fictitious play on a tree, compiled.

A *sequence* is an information set with one of its actions, and its *reach* is the
probability that its player makes all the moves up to it (see `games.sequences`). The
reaches of a mixture of strategies are the same mixture of their reaches. So to average
a player's past best responses we add up their reaches, and keep no list of them.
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
    """Play rounds done + 1 to `stop`, and update `totals` and `beliefs` in place.

    Both have shape (sequences,). `totals` is the sum of the reaches of all past best
    responses, and `beliefs` is their average.
    """
    first, parent, first_set, _, _ = form
    size, players = len(totals), len(first_set) - 1
    values, moves, reach = np.zeros(size), np.zeros(size), np.ones(size)
    for t in range(done + 1, stop + 1):
        for player in range(players):
            fill_values(form, player, beliefs, values)
            # Find a best response, from the player's last information sets upward.
            for at in range(first_set[player + 1] - 1, first_set[player] - 1, -1):
                best = first[at]
                for k in range(first[at], first[at + 1]):
                    moves[k] = 0.0
                    if values[k] > values[best] + TIE * abs(values[best]):
                        best = k
                moves[best] = 1.0
                values[parent[at]] += values[best]
            fill_reach(form, player, moves, reach)
            for k in range(first[first_set[player]], first[first_set[player + 1]]):
                totals[k] += reach[k]
                if alternate:
                    beliefs[k] = totals[k] / t
        for k in range(players, size):
            beliefs[k] = totals[k] / t
