"""Ask a reader's policy about very many positions."""

import warnings
from collections.abc import Callable
from typing import Any, TypeAlias

import numpy as np

from gamecarlo._checks import Array, floats
from gamecarlo.incan_gold.rules.state import Position

Policy: TypeAlias = Callable[[Position], Any]
SPOT_CHECKS = 16
SLOW = 100_000  # positions


def ask(policy: Policy, many: Position) -> Array:
    """The chances of leaving: from one call on arrays if possible, else one by one."""
    count = len(many.haul)
    if getattr(policy, "takes_arrays", False):  # one of the package's own
        return _chances(policy(many), count)
    try:
        leave = _chances(policy(many), count)
    except (TypeError, ValueError):  # it was written for one position, with an `if`
        return _slowly(policy, many)
    # Some code runs on arrays and means something else there: `+` on booleans is "or".
    spread = np.linspace(0, count - 1, min(count, SPOT_CHECKS)).astype(int)
    try:
        singly = _one_by_one(policy, many, spread)
    except (TypeError, ValueError, AttributeError):  # it takes only arrays
        return leave
    if np.allclose(singly, leave[spread], 0, 1e-4):  # a network rounds in float32
        return leave
    return _slowly(policy, many)


def _slowly(policy: Policy, many: Position) -> Array:
    _one_by_one(policy, many, np.arange(min(len(many.haul), 1)))  # an error comes first
    if len(many.haul) > SLOW:
        warnings.warn(
            "policy does not work on arrays, so it is asked about each position, which "
            "can take minutes. Use np.where, and brackets as in (a > 1) & (b > 2).",
            stacklevel=1,
        )
    return _one_by_one(policy, many, np.arange(len(many.haul)))


def _one_by_one(policy: Policy, many: Position, which: Array) -> Array:
    columns = [
        map(
            tuple,
            np.reshape([x[which] for x in field], (len(field), len(which))).T.tolist(),
        )
        if isinstance(field, tuple)
        else field[which].tolist()
        for field in many
    ]
    rows = zip(*columns, strict=True)
    return _chances([policy(Position(*row)) for row in rows], len(which))


def _chances(result: Any, count: int) -> Array:
    leave = floats("The result of policy", result)
    if leave.shape not in ((), (count,)) or ((leave < 0) | (leave > 1)).any():
        raise ValueError(
            "policy must return the chance of leaving: True, False or from 0 to 1."
        )
    return np.broadcast_to(leave, count)
