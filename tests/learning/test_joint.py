import tracemalloc
from itertools import product
from unittest.mock import patch

import numpy as np
import pytest

from gamecarlo import games, learning
from gamecarlo.games import CongestionGame, NormalFormGame
from gamecarlo.learning import joint_strategy_play

ROUTES = {"up": ["a", "b"], "down": ["c"], "both": ["a", "c"]}
TIMES = {"a": lambda n: n * n, "b": 2.25, "c": lambda n: 3.1 * n}


@pytest.mark.parametrize("seed", range(12))
def test_two_players_without_inertia_play_fictitious_play(seed):
    rng = np.random.default_rng(seed)
    shape = (2, *rng.integers(2, 6, 2))
    game = NormalFormGame(
        0.1 * rng.integers(0, 4, shape) if seed % 2 else rng.random(shape)
    )
    ours = joint_strategy_play(game, 200, inertia=0, at=range(1, 200))
    theirs = learning.fictitious_play(game, 200, ties="last", at=range(1, 200))
    assert (ours.actions == theirs.actions).all()
    assert ours.payoffs == pytest.approx(theirs.payoffs)


def test_route_times_are_sums_over_roads():
    game, routes = CongestionGame(3, ROUTES, TIMES), list(ROUTES.values())
    table = game.normal_form()
    for cell in product(range(3), repeat=3):
        for player, route in product(range(3), repeat=2):
            changed = (*cell[:player], route, *cell[player + 1 :])
            a, c = (sum(road in routes[r] for r in changed) for road in "ac")
            time = sum({"a": a * a, "b": 2.25, "c": 3.1 * c}[r] for r in routes[route])
            assert game.route_times(cell)[player, route] == pytest.approx(time)
            assert table.payoffs[player, *changed] == pytest.approx(-time)
    assert learning.diagnose(table).weighted_potential


def test_a_congestion_game_plays_as_its_table_does():
    game = CongestionGame(5, ROUTES, TIMES)
    first, second = (
        joint_strategy_play(g, 60, start=[0] * 5, rng=1)
        for g in (game, game.normal_form())
    )
    assert (first.actions == second.actions).all()
    assert first.payoffs == pytest.approx(second.payoffs)
    assert first.round_gains == pytest.approx(second.round_gains)


def test_route_times_are_worked_out_once_a_round():
    town = games.commuters(5)
    with patch.object(town, "route_times", wraps=town.route_times) as route_times:
        joint_strategy_play(town, 20, rng=1)
    assert route_times.call_count == 20


def test_no_commuter_is_ever_indifferent():
    town = games.commuters()
    for north in range(101):
        for south in range(101 - north):
            routes = np.repeat([0, 1, 2], [north, south, 100 - north - south])
            assert np.diff(np.sort(town.route_times(routes))).min() > 0.01


@pytest.mark.parametrize("seed", range(5))
def test_a_hundred_commuters_reach_the_minimum_of_the_potential(seed):
    def potential(north, south):
        bridge, tunnel, link = 100 - south, 100 - north, 100 - north - south
        jams = 0.15 * bridge * (bridge + 1) + 0.2 * tunnel * (tunnel + 1)
        return jams + 30.25 * north + 25.12 * south + 2 * link

    best = min(product(range(51), repeat=2), key=lambda loads: potential(*loads))
    tracemalloc.start()
    run = joint_strategy_play(games.commuters(), 300, inertia=0.7, at=[], rng=seed)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert tuple(np.bincount(run.actions[-1])[:2]) == best
    assert not run.round_gains.any()
    assert peak < 1e6
    assert f"North {best[0]}, South {best[1]}" in repr(run)


def test_closed_roads_do_not_blur_the_open_ones():
    times = {"a": lambda n: n, "b": lambda n: n + 0.5, "c": 1e13, "d": 1e13}
    game = CongestionGame(4, {road: [road] for road in times}, times)
    assert np.bincount(joint_strategy_play(game, 200, rng=1).actions[-1]).tolist() == [
        2,
        2,
    ]


def test_inertia_is_the_chance_of_staying_put():
    game = CongestionGame(4_000, {"slow": ["s"], "fast": ["f"]}, {"s": 2, "f": 1})
    run = joint_strategy_play(game, 2, inertia=0.8, start=[0] * 4_000, rng=1)
    assert run.actions[-1].mean() == pytest.approx(0.2, abs=0.03)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: CongestionGame(0, ROUTES, TIMES), "players must be"),
        (lambda: CongestionGame(2, [["a"]], TIMES), "routes must be a dict"),
        (lambda: CongestionGame(2, {"x": ["z"]}, TIMES), "no entry for the road 'z'"),
        (lambda: CongestionGame(2, {"x": "a"}, TIMES), "must be a list"),
        (lambda: CongestionGame(2, {"x": ["a"]}, {"a": np.nan}), "NaN"),
        (lambda: CongestionGame(2, {"x": ["a"]}, {"a": [1, 2]}), "must be a number"),
        (lambda: games.commuters().normal_form(), "Use fewer players"),
        (lambda: games.commuters(2).route_times([0, 3]), "from 0 to 2"),
        (lambda: joint_strategy_play(games.commuters(), 5, inertia=2), "inertia"),
        (lambda: joint_strategy_play(games.commuters(), 5).gains, "round_gains"),
    ],
)
def test_bad_input(call, message):
    with pytest.raises(ValueError, match=message):
        call()
