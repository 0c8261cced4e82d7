"""CFR+ over arrays of positions, against a walk of every history."""

from collections import defaultdict

import numpy as np
import pytest

from gamecarlo import exact, regret
from gamecarlo.games import CHANCE, TERMINAL, IncanGold


def test_merged_cfr_equals_a_tree_walk_whose_histories_share_their_regrets():
    game = IncanGold(2, 1, (3, 8, 13), (3,), (), lead=1)
    alone = exact.solve_incan_gold(game).policy
    regrets, totals = (defaultdict(lambda: np.zeros(2)) for _ in range(2))

    def walk(state, me, reach, t, added):  # the reaches of the players, and of chance
        if (mover := state.player) == TERMINAL:
            return float(state.payoffs()[me])
        if mover == CHANCE:
            moves, mix = zip(*state.chances().items(), strict=True)
        else:
            moves, key = state.actions(), (mover, at := state.position(mover))
            mix = (
                regret.match(regrets[key]) if at.rivals else [1 - alone(at), alone(at)]
            )
        values = np.array(
            [
                walk(
                    state.child(a),
                    me,
                    reach * np.where(np.arange(3) == mover % 3, float(p), 1),
                    t,
                    added,
                )
                for a, p in zip(moves, mix, strict=True)
            ]
        )
        if mover == me and at.rivals:
            added[key] += reach[1 - me] * reach[2] * (values - mix @ values)
            totals[key] += t * reach[me] * reach[2] * mix
        return float(mix @ values)

    for t in range(1, 6):
        for me in (0, 1):
            walk(game.root(), me, np.ones(3), t, added := defaultdict(float))
            for key, more in added.items():
                regrets[key] = np.maximum(regrets[key] + more, 0)
    profile = regret.incan_gold_cfr(game, 5).profile
    assert len(totals) > 20
    for (player, at), total in totals.items():
        assert profile[player](at) == pytest.approx(regret.match(total)[1])
