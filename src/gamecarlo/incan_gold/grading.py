"""Grade players of Incan Gold by what their choices cost against the exact player."""

from collections.abc import Mapping
from concurrent.futures import Executor
from typing import Any

import numpy as np

from gamecarlo._checks import Array, Seed
from gamecarlo._progress import progress
from gamecarlo.incan_gold.exact.solution import IncanGoldSolution, solve_incan_gold
from gamecarlo.incan_gold.exact.starts import start_of
from gamecarlo.incan_gold.rules.game import IncanGold
from gamecarlo.montecarlo.matches import (
    Failure,
    Tournament,
    as_agent,
    as_agents,
    run_deals,
    step,
    streams,
)

CHUNK = 250  # deals in one job; the more, the more of them share a solved round


def play_round(
    solution: IncanGoldSolution, state: Any, agents: Any, stream: Any
) -> tuple[Any, float]:
    """The state after this round, and the sum of what seat 0's choices lost."""
    cost, round_ = 0.0, state.round
    while state.round == round_:
        move = step(state, agents, stream)
        if state.player == 0:
            advice = solution.advice(state.position(0))
            cost += max(advice.stay, advice.leave) - getattr(advice, move)
        state = state.child(move)
    return state, cost


def against_exact(
    game: IncanGold,
    players: Mapping[str, Any],
    deals: int,
    level: float = 0.95,
    *,
    executor: Executor | None = None,
    rng: Seed = None,
) -> Tournament:
    """What each player expects against the exact one, from few games.

    A game scores the value of the game, less the cost of each of the player's choices.
    That has the same mean as its payoff, and far less spread. The players meet the same
    deals. With the full deck, a game takes about a second.

    >>> game = IncanGold(2, 2, (1, 4, 7), (2, 2))
    >>> against_exact(game, {"best": solve_incan_gold(game).policy}, 5).estimates
    {'best': 0.5 (se 0, n = 5), 95% interval 0.5 to 0.5}
    """
    if solve_incan_gold(game).game.players != 2:
        raise ValueError("game must have players=2.")
    agents = as_agents(game, players)
    return run_deals(
        _grade, game, agents, [*agents], deals, CHUNK, level, executor, rng
    )


def _grade(job: Any, deals: range) -> tuple[Array, list[tuple[str, str]]]:
    game, agents, _, entropy = job
    solution, names = solve_incan_gold(game), list(agents)
    rival, failures = as_agent(game, "exact", solution.policy), []
    scores = np.full((len(deals), len(names)), solution.value())
    states = dict.fromkeys(np.ndindex(scores.shape), game.root())

    def round_to_solve(entry: Any) -> Any:
        position = states[entry].position(0)
        return start_of(game, position), abs(position.lead)

    for _ in range(game.rounds):  # games that need the same round go one after another
        for entry in progress(sorted(states, key=round_to_solve), "Grading"):
            name, stream = names[entry[1]], streams(entropy, deals[entry[0]])
            try:
                states[entry], cost = play_round(
                    solution, states[entry], [agents[name], rival], stream
                )
            except Failure as failure:
                failures.append((name, failure.args[1]))
                del states[entry]
                cost = np.nan
            scores[entry] -= cost if not cost < 1e-12 else 0  # that is only rounding
    return scores, failures
