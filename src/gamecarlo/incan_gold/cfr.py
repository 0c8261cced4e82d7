"""CFR+ for one round of Incan Gold, over positions in place of histories."""

from collections.abc import Iterator, Sequence
from itertools import count

import numpy as np

from gamecarlo._checks import Array
from gamecarlo.exact.grading import Run, iterations_to_record, timed
from gamecarlo.incan_gold.exact.best_play import TabularPolicy
from gamecarlo.incan_gold.exact.positions import ROOT
from gamecarlo.incan_gold.exact.round import Round
from gamecarlo.incan_gold.exact.solution import solve_incan_gold
from gamecarlo.incan_gold.exact.stage_game import ExitValues
from gamecarlo.incan_gold.exact.starts import first_start
from gamecarlo.incan_gold.rules.game import IncanGold
from gamecarlo.incan_gold.rules.state import ACTIONS, LEAVE, STAY


def merged_cfr_plus(
    round_: Round, exits: list[ExitValues], totals: Array
) -> Iterator[None]:
    """At each step, run one iteration and add its strategies to `totals`.

    `totals` and the regrets have the shape (players, actions, positions). `exits`
    holds each player's values at each position if someone leaves there.
    """
    regrets = np.zeros_like(totals)
    leave_probs = [share_of_leaving(own) for own in regrets]
    reach = [round_.forward(p) for p in leave_probs]  # by the cards and that player
    for t in count(1):
        for me, rival in (0, 1), (1, 0):
            p, q = leave_probs[me], leave_probs[rival]
            both_stay = round_.backward(exits[me], p, q).both_stay
            gain_if_rival_leaves = exits[me].both_leave - exits[me].only_rival_leaves
            gain_if_rival_stays = exits[me].only_i_leave - both_stay
            advantage = q * gain_if_rival_leaves + (1 - q) * gain_if_rival_stays
            regrets[me] += reach[rival] * advantage * [-p, 1 - p]  # stay, leave
            regrets[me] = np.maximum(regrets[me], 0)
            totals[me] += t * reach[me] * [1 - p, p]
            leave_probs[me] = share_of_leaving(regrets[me])
            reach[me] = round_.forward(leave_probs[me])
        yield


def share_of_leaving(weights: Array) -> Array:
    """Leaving's share of weights of shape (actions, positions), or a half if none.

    For regrets this is regret matching, and for totals it is the average strategy.
    """
    total = weights[STAY] + weights[LEAVE]
    halves = np.full(len(total), 0.5)
    return np.divide(weights[LEAVE], total, out=halves, where=total > 0)


def exploitability(round_: Round, exits: list[ExitValues], totals: Array) -> float:
    """What a best response gains against the average strategies, over the two seats."""
    best_values = 0.0
    for me, rival in (0, 1), (1, 0):
        average = share_of_leaving(totals[rival])
        response = round_.backward(exits[me], rival_leave_probs=average)
        best_values += response.both_stay[ROOT]
    return max(best_values - round_.payoff_sum, 0) / 2


def incan_gold_cfr(
    game: IncanGold, iterations: int, *, at: Sequence[int] | None = None
) -> Run:
    """Learn one round of Incan Gold for two players by CFR+, even with the full deck.

    All the histories that lead to one position share their regrets, which makes the
    game small enough to sweep whole. A player who is left alone has no rival to learn
    about, and plays the exact best.

    Parameters
    ----------
    game : IncanGold
        A game with `players=2` and `rounds=1`, whose objective is "win" or "margin". It
        is learned at its own `lead`.
    iterations : int
        How many to run, from 1 to 1,000,000,000. Each updates both players in turn.
    at : sequence of int, optional
        The iterations at which to record the exploitability and the time. The last is
        always recorded. The default is ten in each power of ten.

    Returns
    -------
    Run
        Its `profile` holds each seat's average strategy, as a policy for that lead
        only. Its `exploitability` is exact, and is for the whole round.

    See Also
    --------
    gamecarlo.exact.solve_incan_gold : The exact answer, for any number of rounds.

    Examples
    --------
    The learned policies earn the value of the game, to three places.

    >>> from gamecarlo import exact, games, regret
    >>> game = games.IncanGold(2, 1, (1, 4, 7), (2, 2), lead=1)
    >>> run = regret.incan_gold_cfr(game, 200)
    >>> bool(run.exploitability[-1] < 1e-3)
    True
    >>> solution = exact.solve_incan_gold(game)
    >>> round(solution.payoff(*run.profile), 3), round(solution.value(), 3)
    (0.788, 0.788)
    """
    recorded = iterations_to_record(iterations, at)
    optimal = solve_incan_gold(game).policy
    if (game.players, game.rounds) != (2, 1):
        raise ValueError(
            "game must have players=2 and rounds=1. Or use exact.solve_incan_gold."
        )
    start = first_start(game)
    solver = optimal.solver(start)
    round_ = solver.round
    leads = game.lead, -game.lead
    exits = [solver.solve(lead).exits for lead in leads]
    round_.forward(0)  # compile it before the clock runs

    totals = np.zeros((game.players, len(ACTIONS), round_.positions.size))
    steps = merged_cfr_plus(round_, exits, totals)

    def advance(done: int, stop: int) -> None:
        for _ in range(done, stop):
            next(steps)

    grades, seconds = timed(
        advance, lambda: exploitability(round_, exits, totals), recorded, batch=10
    )
    profile = tuple(
        TabularPolicy(optimal, start, lead, share_of_leaving(own_totals))
        for lead, own_totals in zip(leads, totals, strict=True)
    )
    return Run(profile, recorded, grades, seconds)
