"""The 2 x 2 zero-sum game that two players face when both are inside.

The functions here are plain arithmetic, so that the kernels can compile them too.
"""

from typing import Any, NamedTuple

from gamecarlo._checks import Array

TOLERANCE = 1e-13  # values that differ by less than this are tied


class StageGame(NamedTuple):
    """My value after each pair of choices: a float, or an array over some positions."""

    both_stay: Any
    only_rival_leaves: Any
    only_i_leave: Any
    both_leave: Any


class ExitValues(NamedTuple):
    """My values for each way in which the two players can stop being inside together.

    These are the inputs to backward induction, which finds the values of both staying.
    """

    only_rival_leaves: Array  # (positions,)
    only_i_leave: Array  # (positions,)
    both_leave: Array  # (positions,)
    bust: Array  # (block_size,) my value after each fatal card, summed over those cards


class ActionValues(NamedTuple):
    """What each of my choices is worth: a float, or an array over some positions."""

    stay: Any
    leave: Any


def action_values(game: StageGame, rival_leave_prob: Any) -> ActionValues:
    """The values of staying and of leaving, against a rival who mixes."""
    q = rival_leave_prob
    return ActionValues(
        stay=q * game.only_rival_leaves + (1 - q) * game.both_stay,
        leave=q * game.both_leave + (1 - q) * game.only_i_leave,
    )


def guaranteed_value(game: StageGame, leave_prob: float) -> float:
    """My value if I leave with this probability, and the rival makes the best reply."""
    p = leave_prob
    if_rival_leaves = p * game.both_leave + (1 - p) * game.only_rival_leaves
    if_rival_stays = p * game.only_i_leave + (1 - p) * game.both_stay
    return min(if_rival_leaves, if_rival_stays)


def maximin_leave_prob(game: StageGame) -> float:
    """The probability of leaving whose guaranteed value is highest."""
    # The matrix is [[a, b], [c, d]]. The first row and the first column are to leave.
    a, b = game.both_leave, game.only_i_leave
    c, d = game.only_rival_leaves, game.both_stay
    worst_if_i_leave = min(a, b)
    worst_if_i_stay = min(c, d)
    maximin = max(worst_if_i_leave, worst_if_i_stay)
    minimax = min(max(a, c), max(b, d))
    if maximin < minimax - TOLERANCE:  # no saddle point, so make the rival indifferent
        return (d - c) / (a - b - c + d)
    if abs(worst_if_i_leave - worst_if_i_stay) <= TOLERANCE:
        # Both are equally safe. Take the one that gains more if the rival errs.
        return 1.0 if max(a, b) >= max(c, d) - TOLERANCE else 0.0
    return 1.0 if worst_if_i_leave >= worst_if_i_stay - TOLERANCE else 0.0


def should_leave(values: ActionValues) -> Any:
    """Whether leaving is a best response. A tie goes to leaving."""
    return values.leave >= values.stay - TOLERANCE
