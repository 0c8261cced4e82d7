"""Ask a user's policy about very many positions, as quickly as it allows."""

import warnings
from typing import Any

import numpy as np

from gamecarlo._checks import Array, floats
from gamecarlo.incan_gold.rules.game import Policy
from gamecarlo.incan_gold.rules.state import Position

SPOT_CHECKS = 16  # single positions on which an answer for arrays is checked
WARN_ABOVE = 100_000  # positions, if they must be asked about one at a time


def query(policy: Policy, many: Position) -> Array:
    """A policy's probabilities of leaving, at positions whose fields are arrays.

    The result has the shape of a field. It comes from one call on the arrays if the
    policy can take them, and otherwise from a call for each position.
    """
    count = len(many.haul)
    if getattr(policy, "takes_arrays", False):  # one of the package's own
        return _checked(policy(many), count)
    try:
        leave_probs = _checked(policy(many), count)
    except (TypeError, ValueError):  # it was written for one position, with an `if`
        return _query_all_singly(policy, many)
    # Some code runs on arrays and means something else there: `+` on booleans is "or".
    sample = np.linspace(0, count - 1, min(count, SPOT_CHECKS)).astype(int)
    try:
        singly = _query_singly(policy, many, sample)
    except (TypeError, ValueError, AttributeError):  # it takes only arrays
        return leave_probs
    # The tolerance is wide, since a network rounds in float32.
    if np.allclose(singly, leave_probs[sample], rtol=0, atol=1e-4):
        return leave_probs
    return _query_all_singly(policy, many)


def _query_all_singly(policy: Policy, many: Position) -> Array:
    indices = np.arange(len(many.haul))
    _query_singly(policy, many, indices[:1])  # a faulty policy fails before the warning
    if len(indices) > WARN_ABOVE:
        warnings.warn(
            "policy does not work on arrays, so it is asked about each position, which "
            "can take minutes. Use np.where, and brackets as in (a > 1) & (b > 2).",
            stacklevel=1,
        )
    return _query_singly(policy, many, indices)


def _query_singly(policy: Policy, many: Position, indices: Array) -> Array:
    """Call the policy on each of some positions, with Python numbers in its fields."""

    def column(field: Any) -> Any:
        if not isinstance(field, tuple):
            return field[indices].tolist()
        # A tuple of arrays becomes a tuple of numbers for each position.
        table = np.reshape([x[indices] for x in field], (len(field), len(indices)))
        return map(tuple, table.T.tolist())

    rows = zip(*map(column, many), strict=True)
    return _checked([policy(Position(*row)) for row in rows], len(indices))


def _checked(result: Any, count: int) -> Array:
    """A policy's answer as `count` probabilities. One number stands for them all."""
    probs = floats("The result of policy", result)
    if probs.shape not in ((), (count,)) or ((probs < 0) | (probs > 1)).any():
        raise ValueError(
            "policy must return the chance of leaving: True, False or from 0 to 1."
        )
    return np.broadcast_to(probs, count)
