"""The compiled rules, search and traversal, each against its readable twin."""

import numpy as np
import pytest

from gamecarlo import deep, exact, search
from gamecarlo.deep.networks import Network
from gamecarlo.deep.traversal import Walk, matched
from gamecarlo.games import CHANCE, TERMINAL, IncanGold
from gamecarlo.incan_gold.compiled import engine
from gamecarlo.incan_gold.compiled.encoding import (
    SearchSettings,
    encode_network,
    encode_rules,
    encode_state,
)
from gamecarlo.incan_gold.compiled.policy import INPUT_LAYER, leave_probability, playout
from gamecarlo.incan_gold.compiled.traversal import collect
from gamecarlo.incan_gold.learned import NetworkPolicy

SMALL = IncanGold(2, 1, (1, 4, 7), (2, 2), (), lead=1)


def random_network(rng):
    shapes = (33, 20), (21, 9), (10, 2)  # not multiples of 8
    return Network(tuple(rng.normal(0, 0.3, shape).astype("f4") for shape in shapes))


@pytest.mark.parametrize("players", range(2, 9))
@pytest.mark.parametrize("deck", [(), (6, (3, 8), (2, 1), (4, 9))])
def test_the_engine_follows_the_rules_move_by_move(players, deck):
    game, rng = IncanGold(players, *deck, lead=3), np.random.default_rng(players)
    network, rules = random_network(rng), encode_rules(game)
    policy = NetworkPolicy(network, game.rounds)
    by_softmax = encode_network(network)
    by_regrets = encode_network(network, outputs_regrets=True)
    for _ in range(3):
        state = game.root()
        encoded = encode_state(state)
        while state.player != TERMINAL:
            assert encoded.tolist() == encode_state(state).tolist()
            if state.player == CHANCE:
                card = state.sample_chance(rng)
                engine.turn_card(encoded, rules, list(game.deck).index(card))
                state = state.child(card)
                continue
            assert game.replay(state.view(state.player).history) == state
            for player in state.inside:
                features = state.features(player)
                leave = leave_probability(encoded, rules, by_softmax, player)
                inputs = by_softmax.activations[INPUT_LAYER]
                assert inputs == pytest.approx(features, abs=1e-5)
                assert leave == pytest.approx(policy(state.position(player)), abs=1e-4)
                leave = leave_probability(encoded, rules, by_regrets, player)
                assert leave == pytest.approx(matched(network(features))[1], abs=1e-3)
            leavers = [i for i in state.inside if rng.random() < 0.2]
            engine.apply_choices(encoded, rules, sum(1 << i for i in leavers))
            for player in state.inside:
                state = state.child("leave" if player in leavers else "stay")
        payoffs = [engine.payoff(encoded, i) for i in range(players)]
        assert payoffs == pytest.approx(list(map(float, state.payoffs())))


def test_the_playouts_have_the_exact_mean():
    game = IncanGold(2, 2, (1, 4, 7), (2, 2), (3,), lead=2)
    policy = NetworkPolicy(random_network(np.random.default_rng(1)), game.rounds)
    root, rules = encode_state(game.root()), encode_rules(game)
    network = encode_network(policy.network)
    mean = 0
    for seed in range(20_000):
        playout(state := root.copy(), rules, network, seed, game.rounds)
        mean += engine.payoff(state, 0) / 20_000
    truth = exact.solve_incan_gold(game).payoff(policy, policy)
    assert mean == pytest.approx(truth, abs=0.015)


def test_the_search_agrees_with_its_readable_twin():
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


def test_the_compiled_traversal_has_the_regrets_of_the_readable_one():
    """In one round nothing is cut off, so both estimate the same numbers."""
    game = IncanGold(2, 1, (2, 5), (2,), (3,), lead=1)
    layer = np.zeros((33, 2), "f4")
    layer[0] = 0.7, 0.3
    rows, mixes = collect(
        encode_state(game.root()),
        encode_rules(game),
        encode_network(Network((layer,)), outputs_regrets=True),
        np.arange(40_000, dtype="u8"),
        SearchSettings(simulations=1, exploration=0.2, trust=1.0),
    )
    assert np.allclose(mixes[:, -1], 0.3)
    walk = Walk(
        lambda state: state.features(state.player),
        lambda features, actions: np.array([0.7, 0.3]),
        np.random.default_rng(0),
        [],
        [],
    )
    for me in [0, 1] * 750:
        walk.traverse(game.root(), me)
    slow = np.array([[*features, *regrets] for features, regrets in walk.regrets])
    for column in (0, 4, 9, 12, 20):  # regrets, weighted by some of the features
        a, b = slow[:, column] * slow[:, -1], rows[:, column] * rows[:, -1]
        assert (
            abs(a.sum() / 1_500 - b.sum() / 40_000) < 5 * np.sqrt((a**2).sum()) / 1_500
        )
