"""CFR, CFR+ and discounted CFR on the sequence form, compiled by Numba.

Plain CFR here gives the same strategies as `recursion.walk`, but much faster.
`games.sequences` defines sequences and reaches.

A sequence's counterfactual value is what the leaves that directly follow it pay, plus
the values of the player's information sets that come next. So updating a player takes
one pass over the leaves and one up that player's sets, and visits no other node.
"""

import numpy as np
from numba import njit

from gamecarlo._checks import Array
from gamecarlo._compiled import kernel
from gamecarlo.exact.sweeps import Arrays, fill_reach, fill_values

CFR, PLUS, DISCOUNTED = range(3)


@njit
def discounts(variant: int, t: float) -> tuple[float, float, float]:
    """Return a variant's three factors for iteration t.

    The first multiplies the positive regrets, and the second the negative ones. The
    third is the iteration's weight in the average strategy.
    """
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
    """Run the iterations from `done + 1` to `stop`, each over the whole tree.

    The four arrays have shape (sequences,), and are updated in place. `regrets` holds
    the cumulative regrets. `totals` holds the weighted sum of past reaches, from which
    the average strategy comes. `moves` is the current flattened profile, and `reach`
    holds its reaches.
    """
    first, parent, first_set, _, _ = form
    players, values = len(first_set) - 1, np.zeros(len(regrets))
    for t in range(done + 1, stop + 1):
        keep_positive, keep_negative, weight = discounts(variant, float(t))
        for player in range(players):
            fill_values(form, player, reach, values)
            # Deepest sets first, so that a set's value is added to its parent in time.
            for at in range(first_set[player + 1] - 1, first_set[player] - 1, -1):
                low, high = first[at], first[at + 1]
                value = positive = 0.0
                for k in range(low, high):
                    value += moves[k] * values[k]
                values[parent[at]] += value
                for k in range(low, high):
                    totals[k] += weight * reach[k]
                    regret = regrets[k] + (values[k] - value)
                    gain = keep_positive * max(regret, 0.0)
                    regrets[k] = gain + keep_negative * min(regret, 0.0)
                    moves[k] = gain
                    positive += gain
                for k in range(low, high):
                    moves[k] = moves[k] / positive if positive else 1 / (high - low)
            if alternate:
                fill_reach(form, player, moves, reach)
        if not alternate:
            for player in range(players):
                fill_reach(form, player, moves, reach)
