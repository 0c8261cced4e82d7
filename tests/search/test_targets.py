"""One source, any rules: Numba, WGSL and JavaScript give the same counts."""

import random
from dataclasses import replace

import numpy as np
import pytest
from release.seeded import huge_view, later_view
from support import dice_race, nim

from gamecarlo import exact, games, montecarlo, search
from gamecarlo.search import devices
from gamecarlo.search.engine.forest import grow_forest, new_headers
from gamecarlo.search.engine.translation import programs
from gamecarlo.search.problem import encode, settings

LINES = (
    (0, 1, 2),
    (3, 4, 5),
    (6, 7, 8),
    (0, 3, 6),
    (1, 4, 7),
    (2, 5, 8),
    (0, 4, 8),
    (2, 4, 6),
)


def noughts():
    """Tic-tac-toe as a student might write it. The last entry counts the moves."""

    def winner(state):
        for a, b, c in LINES:
            if state[a] != 0 and state[a] == state[b] == state[c]:
                return state[a]
        return 0

    def mover(state):
        return (
            games.TERMINAL
            if winner(state) in (1, -1) or state[-1] == 9
            else state[-1] % 2
        )

    def is_legal(state, move):
        return not state[move]

    def play(state, move):
        state[move] = 1 - 2 * (state[-1] % 2)
        state[-1] += 1

    def payoff(state, player):
        mine = winner(state) * (1 - 2 * player)
        return (mine > 0) + (mine >= 0)

    return games.IntegerGame([0] * 10, 9, mover, is_legal, play, payoff, max_payoff=2)


FOUR = games.connect_four()
RACE = dice_race(goal=6, players=3)
# One move wins at once, so a single tree counts over 65,535 wins.
WON = games.DaVinciCode(jokers=False).view("B5 W9", "B3 W? B4", drawn="B0")
SEARCHES = {
    "Connect Four": (FOUR.root().child(3), 3_001, 45, {}),
    "a user's game, with chance": (RACE.root(), 2_000, 7, {"depth": 5}),
    "a user's game, with tables": (noughts().root().child(0), 2_000, 5, {}),
    "Da Vinci Code": (later_view(2, 12), 2_000, 33, {}),
    "past 2**32 hands": (
        huge_view(),
        400,
        3,
        {"merge_samples": False, "playout": "random"},
    ),
    "past 65,535 wins": (WON, 70_000, 1, {"must_stop": True, "depth": 2}),
}


@pytest.mark.parametrize(
    ("name", "kernel"),
    [(name, "aligned") for name in SEARCHES]
    + [
        (name, k)
        for name in ("a user's game, with chance", "Da Vinci Code")
        for k in ("plain", "refill")
    ],
)
def test_webgpu_gives_the_cpus_counts(name, kernel, webgpu):
    view, simulations, trees, switches = SEARCHES[name]
    options = {"trees": trees, "kernel": kernel, "rng": 1, **switches}
    found = search.mcts(view, simulations, device="webgpu", **options)
    assert found == search.mcts(view, simulations, **options)
    assert name != "past 65,535 wins" or found.payoffs[found.action] > 65_535


@pytest.mark.parametrize("name", SEARCHES)
def test_javascript_gives_the_cpus_counts(name, blank_page):
    view, simulations, trees, switches = SEARCHES[name]
    problem = encode(view, settings(**switches))
    headers = new_headers(trees, simulations, np.random.default_rng(1))
    found = blank_page.evaluate(
        """([code, job, headers, rows]) => headers.map((header) => {
            const counts = new Int32Array(2 * rows), nodes = new Int32Array(8 * 9000);
            const [jobs, headers] = [job, header].map((x) => Int32Array.from(x));
            new Function(code)()({job: jobs, headers, nodes, counts});
            return [...counts];
        })""",
        [
            programs.javascript(problem.program, programs.shapes_of(problem.job)),
            programs.packed(problem.job).tolist(),
            headers.tolist(),
            len(problem.actions) + 1,
        ],
    )
    expected = grow_forest(problem, headers).ravel().tolist()
    assert np.sum(found, axis=0).tolist() == [*expected, 0, 0]


def test_the_search_finds_the_exact_values_of_a_game_with_chance():
    state = dice_race(goal=6).root().child(0)
    truth, found = exact.minimax(state), search.mcts(state, 300_000, trees=1, rng=0)
    assert found.action == max(truth, key=truth.get)
    assert found.values[found.action] == pytest.approx(truth[found.action], abs=0.01)


def test_a_users_tic_tac_toe_is_the_packages():
    found = search.mcts(noughts().root().child(0), 20_000, trees=1, rng=0)
    truth = exact.minimax(games.tic_tac_toe().root().child(0))
    assert exact.minimax(noughts().root().child(0)) == truth and found.action == 4


def copies(state, move):
    before = state[:]
    state[0] = before[0] - move


def rolls(state, move):
    state[0] -= random.randint(1, 2)


def meddles(state, move):
    if state[0] > 99:
        state[0] = 0
    return 1 <= move <= state[0]


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"play": copies}, r"copies, line \d+: cannot translate `:`"),
        ({"play": rolls}, "rolls reads random.randint"),
        ({"is_legal": meddles}, "only `play` may change the state"),
    ],
)
def test_what_would_differ_between_devices_is_refused_on_the_cpu_too(change, message):
    with pytest.raises(ValueError, match=message):
        search.mcts(replace(nim(6), **change).root(), 9)


def test_a_forked_process_is_refused_and_does_not_hang(webgpu, monkeypatch):
    monkeypatch.setattr("gamecarlo.search.engine.webgpu.PROCESS", -1)
    with pytest.raises(ValueError, match="forked"):
        search.mcts(FOUR.root(), 9, device="webgpu")


def test_the_search_opens_connect_four_in_the_middle_and_beats_chance():
    assert search.mcts(FOUR.root(), 100_000, rng=0).action == 3
    players = {
        "search": search.searcher(300),
        "random": lambda _, a, rng: rng.choice(a),
    }
    assert (
        montecarlo.tournament(FOUR, players, 10, rng=0).estimates["search"].mean > 0.9
    )


def test_rules_that_are_defined_again_are_compiled_again():
    names = {"TERMINAL": games.TERMINAL}
    exec("def mover(state): return state[1] if state[0] > FLOOR else TERMINAL", names)
    game = replace(nim(6), mover=names["mover"])
    for names["FLOOR"], best in (0, 2), (1, 1):
        assert search.mcts(game.root(), 3_000, rng=0).action == best
    names["FLOOR"] = 0.5
    with pytest.raises(ValueError, match="mover reads FLOOR, which is 0.5"):
        search.mcts(game.root(), 5)


def rarely(fault):
    """A game of twelve coin tosses, whose rules go wrong only after twelve heads."""

    def mover(state):
        return 0 if state[0] < 12 or state[1] == 12 else games.TERMINAL

    def is_legal(state, move):
        if state[1] == 12 and fault == 1:
            return state[2] > 0
        return state[1] < 12

    def play(state, move):
        state[0] += 1
        state[1] += move

    def payoff(state, player):
        return 1

    return games.IntegerGame([0, 0], 2, mover, is_legal, play, payoff, players=1).root()


def test_a_rare_fault_in_the_rules_is_reported_and_hangs_nothing(webgpu):
    for device in ("cpu", "webgpu"):
        with pytest.raises(
            ValueError, match=r"went wrong in \d+ of 30,000 simulations"
        ):
            search.mcts(rarely(0), 30_000, device=device, trees=3_000, rng=0)
    with pytest.raises(ValueError, match="index is out of"):
        search.mcts(rarely(1), 30_000, rng=0)


def test_rules_that_pass_32_bits_are_refused_on_webgpu(webgpu):
    def payoff(state, player):
        return player / 1 != state[1]

    def shifted(state, player):
        return ((player ^ state[1]) << 20) * 65536 > 0

    with pytest.raises(
        ValueError, match=r"payoff, line \d+: cannot translate `player / 1`"
    ):
        search.mcts(replace(nim(6), payoff=payoff).root(), 9, device="webgpu")
    with pytest.raises(ValueError, match="different counts.*32 bits"):
        search.mcts(replace(nim(6), payoff=shifted).root(), 9, device="webgpu")


def test_trees_are_grown_in_batches_that_fit_the_device(webgpu, monkeypatch):
    small = webgpu._replace(memory=100_000)
    monkeypatch.setattr(devices, "_webgpu", lambda _: small)
    options = {"trees": 300, "rng": 1}
    found = search.mcts(FOUR.root(), 9_000, device="webgpu", **options)
    assert found == search.mcts(FOUR.root(), 9_000, **options)
    assert sum(search.mcts(FOUR.root(), seconds=0.1, device="webgpu").visits.values())
    with pytest.raises(ValueError, match="Lower trees or nodes"):
        search.mcts(FOUR.root(), 9_000, device="webgpu")


def test_an_imitation_runs_only_when_asked_for(webgpu, monkeypatch):
    if not webgpu.imitation:
        pytest.skip("this computer has a real GPU")
    with pytest.raises(ValueError, match="imitates a GPU"):
        search.mcts(FOUR.root(), 9, device="gpu")
    monkeypatch.delenv("GAMECARLO_SOFTWARE_GPU")
    with pytest.raises(ValueError, match="set GAMECARLO_SOFTWARE_GPU=1"):
        search.mcts(FOUR.root(), 9, device="webgpu")
