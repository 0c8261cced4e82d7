"""Expected payoffs of actions in a normal-form game, for one profile or many at once.

A *mix* is a mixed strategy. These functions are used in inner loops, so they do not
check their input.
"""

from collections.abc import Sequence

import numpy as np

from gamecarlo._checks import Array

BLOCK = 2**22  # the most numbers to hold at once, roughly, when there are many profiles


def values_of(table: Array, mixes: Sequence[Array], player: int) -> Array:
    """The expected payoff of each of a player's actions, against the others' mixes.

    `table` is that player's payoffs, with an axis for each player. For one profile,
    each mix has shape (actions,), and so has the result. For many profiles at once,
    each has shape (profiles, actions).
    """
    others = [i for i in range(len(mixes)) if i != player]
    profiles = mixes[0].shape[:-1]
    # The probability of each combination of the others' actions.
    joint = mixes[others[0]] if others else np.ones((*profiles, 1), table.dtype)
    for i in others[1:]:
        joint = (joint[..., :, None] * mixes[i][..., None, :]).reshape(*profiles, -1)
    return joint @ table.transpose(*others, player).reshape(joint.shape[-1], -1)


def gains_by_row(payoffs: Array, mixes: Sequence[Array]) -> Array:
    """Find what each player would gain by a best response, in each of many profiles.

    `payoffs` has shape (players, *actions), and each player's mix has shape
    (profiles, actions). The result has shape (profiles, players).
    """
    gains = np.empty((len(mixes[0]), len(payoffs)))
    for i, table in enumerate(payoffs):
        centred = table - np.median(table)
        step = 1 + BLOCK * table.shape[i] // table.size
        for start in range(0, len(gains), step):
            some = [mix[start : start + step] for mix in mixes]
            values = values_of(centred, some, i)
            shortfall = values.max(axis=1, keepdims=True) - values
            gains[start : start + step, i] = (some[i] * shortfall).sum(axis=1)
    return gains
