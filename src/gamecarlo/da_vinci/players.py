"""Players of Da Vinci Code. Each is a function of (view, actions, rng)."""

from functools import partial
from inspect import signature
from typing import Any

import numpy as np

from gamecarlo._checks import between, option
from gamecarlo.da_vinci.forest import mcts
from gamecarlo.da_vinci.hands import hidden_hands
from gamecarlo.da_vinci.rules.state import DaVinciView
from gamecarlo.montecarlo.matches import Agent


def random_guesser() -> Agent:
    """Guesses at random among the possible values, and guesses again half the time."""
    return _at_random


def likeliest_guesser(threshold: float = 0.5) -> Agent:
    """Makes the likeliest guess, and again while its chance is above the threshold."""
    return partial(_likeliest, between("threshold", threshold, 0, 1))


def searcher(simulations: int | None = None, **options: Any) -> Agent:
    """Plays the move that `mcts` chooses with this budget and these options.

    >>> from gamecarlo import games
    >>> view = games.DaVinciCode().deal(rng=1).view(0)
    >>> searcher(50)(view, view.actions(), 1) in view.actions()
    True
    """
    known = set(signature(mcts).parameters) - {"view", "simulations", "rng"}
    for name in options:
        option("An option of mcts", name, sorted(known))
    return partial(_searching, simulations, options)


def _at_random(view: DaVinciView, actions: Any, rng: np.random.Generator) -> Any:
    if view.phase == "again" and rng.random() < 0.5:
        return "stop"
    if view.phase in ("guess", "again"):
        actions = list(hidden_hands(view).chances)
    return actions[rng.integers(len(actions))]


def _likeliest(
    threshold: float, view: DaVinciView, actions: Any, rng: np.random.Generator
) -> Any:
    if view.phase in ("guess", "again"):
        chances = hidden_hands(view).chances
        top = max(chances.values())
        if view.phase == "again" and top <= threshold:
            return "stop"
        actions = [guess for guess, chance in chances.items() if chance == top]
    return actions[rng.integers(len(actions))]


def _searching(
    simulations: Any,
    options: Any,
    view: DaVinciView,
    actions: Any,
    rng: np.random.Generator,
) -> Any:
    if len(actions) == 1:
        return actions[0]
    return mcts(view, simulations, rng=rng, **options).action
