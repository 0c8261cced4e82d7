"""CFR for one round of Incan Gold, over positions in place of histories."""

from collections import deque
from collections.abc import Iterator, Sequence
from itertools import count, islice

import numpy as np

from gamecarlo._checks import Array
from gamecarlo.exact.grading import Run, iterations_to_record, timed
from gamecarlo.incan_gold.exact.round import Cells, Round
from gamecarlo.incan_gold.exact.solution import TablePolicy, solve_incan_gold
from gamecarlo.incan_gold.rules.game import IncanGold


def merged_cfr_plus(round_: Round, cells: list[Cells]) -> Iterator[Array]:
    """Yields totals[player], with rows for staying and for leaving at each position."""
    regrets, totals = np.zeros((2, 2, 2, round_.positions.size))
    leave = [share_of_leaving(r) for r in regrets]
    reach = [round_.forward(p) for p in leave]  # by the cards and that player alone
    for t in count(1):
        for me, you in (0, 1), (1, 0):
            p, q = leave[me], leave[you]
            both_leave, i_leave, you_leave, _ = cells[me]
            both_stay = round_.backward(cells[me], p, q)[0]
            edge = q * (both_leave - you_leave) + (1 - q) * (i_leave - both_stay)
            regrets[me] += reach[you] * edge * [-p, 1 - p]
            regrets[me] = np.maximum(regrets[me], 0)
            totals[me] += t * reach[me] * [1 - p, p]
            leave[me] = share_of_leaving(regrets[me])
            reach[me] = round_.forward(leave[me])
        yield totals


def share_of_leaving(weights: Array) -> Array:
    """Regret matching at every position at once."""
    total = weights[0] + weights[1]
    return np.divide(weights[1], total, out=np.full(len(total), 0.5), where=total > 0)


def incan_gold_cfr(
    game: IncanGold, iterations: int, *, at: Sequence[int] | None = None
) -> Run:
    """CFR+ on one round for two players, at the game's own objective and lead.

    Histories that lead to one position share their regrets. A player who is left alone
    has no opponent to learn about, and plays the exact best. The `.profile` holds a
    policy for each seat, and the exploitability is that in the whole round.

    >>> game = IncanGold(2, 1, (1, 4, 7), (2, 2), lead=1)
    >>> bool(incan_gold_cfr(game, 200).exploitability[-1] < 1e-3)
    True
    """
    recorded, solution = iterations_to_record(iterations, at), solve_incan_gold(game)
    if (game.players, game.rounds) != (2, 1):
        raise ValueError(
            "game must have players=2 and rounds=1. Or use exact.solve_incan_gold."
        )
    round_, leads = solution._round, (game.lead, -game.lead)
    cells = [solution._plan.solved(lead).cells for lead in leads]
    round_.forward(0)  # compile it before the clock runs
    steps, average = merged_cfr_plus(round_, cells), list[Array]()
    latest = deque[Array](maxlen=1)

    def advance(done: int, stop: int) -> None:
        latest.extend(islice(steps, stop - done))

    def grade() -> float:
        average[:] = map(share_of_leaving, latest[0])
        best = [round_.backward(cells[i], theirs=average[1 - i])[0][0] for i in (0, 1)]
        return max(sum(best) - round_.total, 0) / 2

    grades, seconds = timed(advance, grade, recorded, batch=10)
    profile = tuple(map(TablePolicy, [solution] * 2, leads, average))
    return Run(profile, recorded, grades, seconds)
