"""Joint strategy fictitious play, which needs no payoff table."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial

import numpy as np
from numpy.random import Generator

from gamecarlo._checks import Array, Seed, between, checkpoints, generator, whole
from gamecarlo.games import CongestionGame, NormalFormGame
from gamecarlo.games.profiles import require_normal_form
from gamecarlo.learning.beliefs import TIE, first_actions, shortfalls
from gamecarlo.learning.fictitious import fictitious_steps
from gamecarlo.learning.history import (
    MAX_SLOW_ROUNDS,
    History,
    deviations,
    record,
    what_if,
)


def joint_rounds(
    what_if: Callable[[Array], Array],
    actions: Array,
    inertia: float,
    rng: Generator,
) -> Iterator[tuple[Array, Array]]:
    """what_if(actions)[i, a] is what player i would have got by choosing a instead."""
    everyone, totals = np.arange(len(actions)), np.zeros(1)
    while True:
        options = what_if(actions)
        yield actions, options
        totals = totals + options
        top = totals.max(axis=1, keepdims=True)
        best = totals >= top - TIE * abs(top)  # tied, but for rounding
        content = best[everyone, actions]
        lazy = rng.random(len(actions)) < inertia
        actions = np.where(content | lazy, actions, best.argmax(axis=1))


def joint_strategy_play(
    game: NormalFormGame | CongestionGame,
    iterations: int,
    *,
    inertia: float = 0.5,
    start: Sequence[int] | None = None,
    at: Sequence[int] | None = None,
    rng: Seed = None,
) -> History:
    """Each player moves to the action that would have earned most over the past.

    One whose last action is not among the best keeps it all the same with probability
    `inertia`. Unless `start` gives the first actions, drivers take the route that is
    fastest when empty, and other players begin as in `fictitious_play`.

    >>> from gamecarlo import games
    >>> run = joint_strategy_play(games.commuters(), 2_000, rng=0)
    >>> float(run.round_gains[-1].max())
    0.0
    """
    iterations = whole("iterations", iterations, 1, MAX_SLOW_ROUNDS)
    inertia, rng = between("inertia", inertia, 0, 1), generator(rng)
    if isinstance(game, CongestionGame):
        opening: Sequence[int] = [int(game.free_times().argmin())] * game.players
        options = partial(what_if, game)
    else:
        require_normal_form(game)
        opening = next(fictitious_steps(game)).actions
        tables = [-shortfalls(game, i) for i in range(game.players)]
        options = partial(deviations, tables)

    actions = np.array(opening if start is None else first_actions(start, game.shape))
    rounds = joint_rounds(options, actions, inertia, rng)
    if isinstance(game, CongestionGame):
        everyone = np.arange(game.players)
        plays = ((row, pays[everyone, row], None) for row, pays in rounds)
    else:  # the rounds hold shortfalls, so read the real payoffs from the table
        plays = ((row, game.payoffs[:, *row], None) for row, _ in rounds)
    return record(game, plays, checkpoints(at, iterations, sum(game.shape)))
