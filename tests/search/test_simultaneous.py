"""Search with regret matching, and the compiled Incan Gold under it."""

import numpy as np
import pytest

from gamecarlo import deep, exact, games, search
from gamecarlo.deep.networks import Network
from gamecarlo.deep.traversal import matched
from gamecarlo.games import CHANCE, TERMINAL, IncanGold
from gamecarlo.incan_gold.compiled import rules as engine
from gamecarlo.incan_gold.learned import NetworkPolicy, packed

SMALL = IncanGold(2, 1, (1, 4, 7), (2, 2), (), lead=1)


def random_network(rng):
    shapes = (33, 20), (21, 9), (10, 2)  # not multiples of 8
    return Network(tuple(rng.normal(0, 0.3, shape).astype("f4") for shape in shapes))


@pytest.mark.parametrize("players", range(2, 9))
@pytest.mark.parametrize("deck", [(), (6, (3, 8), (2, 1), (4, 9))])
def test_the_engine_follows_the_rules_move_by_move(players, deck):
    game, rng = IncanGold(players, *deck, lead=3), np.random.default_rng(players)
    network, rules = random_network(rng), engine.rules_of(game)
    policy = NetworkPolicy(network, game.rounds)
    for _ in range(3):
        state = game.root()
        s = engine.encode(state)
        while state.player != TERMINAL:
            assert s.tolist() == engine.encode(state).tolist()
            if state.player == CHANCE:
                card = state.sample_chance(rng)
                engine.turn(s, rules, list(game.deck).index(card))
                state = state.child(card)
                continue
            assert game.replay(state.view(state.player).history) == state
            for player in state.inside:
                net, x = packed(network), state.features(player)
                leave = engine.chance_of_leaving(s, rules, player, net)
                assert net[2][0, :32] == pytest.approx(x, abs=1e-5)
                assert leave == pytest.approx(policy(state.position(player)), abs=1e-4)
                leave = engine.chance_of_leaving(
                    s, rules, player, packed(network, True)
                )
                assert leave == pytest.approx(matched(network(x))[1], abs=1e-3)
            leavers = [i for i in state.inside if rng.random() < 0.2]
            engine.leave(s, rules, sum(1 << i for i in leavers))
            for player in state.inside:
                state = state.child("leave" if player in leavers else "stay")
        shares = [engine.share(s, i) for i in range(players)]
        assert shares == pytest.approx(list(map(float, state.payoffs())))


def test_the_engines_playouts_have_the_exact_mean():
    game, rng = IncanGold(2, 2, (1, 4, 7), (2, 2), (3,)), np.random.default_rng(1)
    network = random_network(rng)
    policy, game = (
        NetworkPolicy(network, 2),
        games.IncanGold(2, 2, (1, 4, 7), (2, 2), (3,), lead=2),
    )
    root, rules, net = (
        engine.encode(game.root()),
        engine.rules_of(game),
        packed(network),
    )
    total = 0
    for seed in range(20_000):
        engine.play_until(s := root.copy(), rules, net, seed, 2)
        total += engine.share(s, 0) / 20_000
    assert total == pytest.approx(
        exact.solve_incan_gold(game).payoff(policy, policy), abs=0.015
    )


def test_the_search_mixes_where_it_must():
    matrix = games.NormalFormGame.zero_sum([[0.8, 0.1], [0.2, 0.4]])
    mixes = search.regret_search(
        games.as_tree(matrix).root(), 8_000, exploration=0.1, rng=0
    )
    assert (
        exact.exploitability(matrix, [list(m.values()) for m in mixes.values()]) < 0.03
    )


def test_the_kernel_agrees_with_its_readable_twin():
    state, runs, budget = SMALL.root().child(4), 60, 60
    prior = SMALL.strategy(lambda at: 0.3)
    slow = [search.regret_search(state, budget, prior, rng=i) for i in range(runs)]
    player, rng = (
        deep.searching_player(budget, 0.3, game=SMALL),
        np.random.default_rng(0),
    )
    for seat in (0, 1):
        each = np.array([mixes[seat]["leave"] for mixes in slow])
        fast = np.mean([player.chance(state.view(seat), rng) for _ in range(1_000)])
        assert abs(each.mean() - fast) < 4 * each.std() / np.sqrt(runs)


@pytest.mark.parametrize("cards", [[1], [4], [7, "snake"], [7, 4, "snake", "spider"]])
def test_a_long_search_nearly_solves_the_position(cards):
    state = SMALL.replay([step for card in cards for step in ((), card)][1:])
    matrix = exact.solve_incan_gold(SMALL).matrix(state.position(0))
    player, rng = (
        deep.searching_player(200_000, 0.5, game=SMALL),
        np.random.default_rng(0),
    )
    leave = [player.chance(state.view(seat), rng) for seat in (0, 1)]
    assert exact.exploitability(matrix, [[1 - p, p] for p in leave]) < 0.04


def test_a_rivals_hidden_choice_cannot_change_the_search():
    state, player = IncanGold().root().child(7), deep.searching_player(50, 0.2)
    views = [state.child(choice).view(1) for choice in ("stay", "leave")]
    assert len({player.chance(view, np.random.default_rng(0)) for view in views}) == 1
