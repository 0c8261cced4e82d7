"""CFR and its variants over sequences, compiled. Plain CFR equals `recursion.walk`.

A sequence's counterfactual value is what its own leaves pay, plus the values of the
player's information sets that come next. So an update is one pass over the leaves and
one up the player's sets, and visits no other node.
"""

import numpy as np
from numba import njit

from gamecarlo._checks import Array
from gamecarlo._compiled import kernel
from gamecarlo.exact.sweeps import Arrays, fill_reach, fill_values

CFR, PLUS, DISCOUNTED = range(3)


@njit
def discounts(variant: int, t: float) -> tuple[float, float, float]:
    """What is kept of positive and of negative regrets, and iteration t's weight."""
    if variant == PLUS:
        return 1.0, 0.0, t
    if variant == DISCOUNTED:
        return 1 - 1 / (t * np.sqrt(t) + 1), 0.5, t * t
    return 1.0, 1.0, 1.0


@kernel
def full_width(
    form: Arrays,
    regrets: Array,
    totals: Array,
    moves: Array,
    reach: Array,
    variant: int,
    alternate: bool,
    done: int,
    stop: int,
) -> None:
    """Run the iterations after `done`, up to and including `stop`."""
    first, parent, owned, _, _ = form
    players, values = len(owned) - 1, np.zeros(len(regrets))
    for t in range(done + 1, stop + 1):
        keep_gain, keep_loss, weight = discounts(variant, float(t))
        for player in range(players):
            fill_values(form, player, reach, values)
            for at in range(owned[player + 1] - 1, owned[player] - 1, -1):
                low, high = first[at], first[at + 1]
                value = positive = 0.0
                for k in range(low, high):
                    value += moves[k] * values[k]
                values[parent[at]] += value
                for k in range(low, high):
                    totals[k] += weight * reach[k]
                    regret = regrets[k] + (values[k] - value)
                    gain = keep_gain * max(regret, 0.0)
                    regrets[k] = gain + keep_loss * min(regret, 0.0)
                    moves[k] = gain
                    positive += gain
                for k in range(low, high):
                    moves[k] = moves[k] / positive if positive else 1 / (high - low)
            if alternate:
                fill_reach(form, player, moves, reach)
        if not alternate:
            for player in range(players):
                fill_reach(form, player, moves, reach)
