"""The table of every chapter's self-checks, and the function that runs one."""

from gamecarlo.classroom import (
    counterfactual_regret,
    deep_cfr,
    fictitious_play,
    incan_gold,
    many_cores,
    monte_carlo,
    other_learners,
    regret_matching,
    tree_search,
    variance_reduction,
    whole_game,
)
from gamecarlo.classroom.feedback import Feedback, run_check

_CHAPTERS = [
    monte_carlo,
    variance_reduction,
    fictitious_play,
    other_learners,
    regret_matching,
    counterfactual_regret,
    incan_gold,
    tree_search,
    many_cores,
    whole_game,
    deep_cfr,
]
# Each exercise's name, with the function that checks its answers.
CHECKS = {name: f for chapter in _CHAPTERS for name, f in chapter.CHECKS.items()}


def check(exercise: str, *answers: object) -> Feedback:
    """Check the answers to an exercise, in the order that its notebook cell gives them.

    A wrong or unfinished answer gets a hint, never an exception.

    >>> check("pennies-variance", ..., ...).passed
    False
    """
    if exercise not in CHECKS:
        raise ValueError(
            f"exercise must be one of {', '.join(CHECKS)}, not {exercise!r}."
        )
    return run_check(CHECKS[exercise], answers)
