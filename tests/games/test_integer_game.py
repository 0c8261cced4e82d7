"""Games written in integers, and Connect Four, against independent answers."""

from dataclasses import replace
from fractions import Fraction

import numpy as np
import pytest
from support import dice_race, nim

from gamecarlo import exact, games, montecarlo, regret

FOUR = games.connect_four()


def has_four(grid):
    """By looking at every window of the board, which shares nothing with the rules."""
    windows = np.lib.stride_tricks.sliding_window_view(np.pad(grid, (0, 3)), (4, 4))
    lines = [windows[..., 0, :], windows[..., 0]]
    lines += [w.diagonal(axis1=2, axis2=3) for w in (windows, windows[..., ::-1])]
    return any(line.all(axis=-1).any() for line in lines)


@pytest.mark.parametrize("seed", range(40))
def test_connect_four_ends_just_when_four_are_in_a_line(seed):
    rng, state, grid = np.random.default_rng(seed), FOUR.root(), np.zeros((6, 7), int)
    while not (winners := [has_four(grid == i) for i in (1, 2)]).count(True):
        assert state.actions() == tuple(np.flatnonzero(grid[-1] == 0))
        column = rng.choice(state.actions())
        grid[np.count_nonzero(grid[:, column]), column] = 1 + state.player
        state = state.child(column)
    assert state.player == games.TERMINAL and list(state.payoffs()) == winners
    assert str(state).split() == [".XO"[x] for x in grid[::-1].flat]


def test_connect_four_has_the_known_numbers_of_positions():
    states, counts = {FOUR.root()}, []
    for _ in range(6):
        states = {state.child(a) for state in states for a in state.actions()}
        counts.append(len(states))
    assert counts == [7, 49, 238, 1_120, 4_263, 16_422]


def test_a_full_board_is_a_draw():
    state = FOUR.root()
    for column in "361313645534311043046626105524515600224220":
        state = state.child(int(column))
    cells = np.reshape(str(state).split(), (6, 7))
    assert not has_four(cells == "X") and not has_four(cells == "O")
    assert state.payoffs() == (Fraction(1, 2),) * 2 and state.player == games.TERMINAL


@pytest.mark.parametrize("matches", range(1, 10))
def test_the_solvers_take_an_integer_game(matches):
    """Whoever faces a multiple of four loses."""
    game, value = nim(matches), int(matches % 4 != 0)
    assert exact.solve_zero_sum(game).value == pytest.approx(value)
    assert max(exact.minimax(game.root()).values()) == value
    assert regret.cfr(game, 200, "cfr+").exploitability[-1] < 0.01


def test_chance_picks_evenly_among_its_legal_moves():
    game = dice_race(goal=4)
    even = exact.uniform_profile(game)
    plays = montecarlo.sample_payoffs(game, even, 20_000, rng=0)[:, 0]
    assert montecarlo.estimate(plays, 0.9999).covers(
        exact.expected_payoffs(game, even)[0]
    )
    assert game.root().child(1).chances() == dict.fromkeys((1, 2, 3), Fraction(1, 3))


def returns_a_copy(state, move):
    return [state[0] - move, 1 - state[1]]


def overflows(state, move):
    state[0] <<= 40


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"start": []}, "start must be a list"),
        ({"start": [1.5, 0]}, "32-bit integers"),
        ({"moves": 0}, "moves"),
        ({"players": 9}, "players"),
        ({"mover": 0}, "mover must be a plain function"),
        ({"play": lambda state: 0}, r"play must be a function of \(state, move\)"),
        ({"mover": lambda state: 2}, "mover returned 2"),
        ({"is_legal": lambda state, move: False}, "No move is legal"),
        ({"play": returns_a_copy}, "in place"),
        ({"play": overflows}, "32-bit integers"),
        ({"play": lambda state, move: None}, "still going"),
        ({"payoff": lambda state, player: -1}, "from 0 to 1"),
    ],
)
def test_faulty_rules_are_named(change, message):
    with pytest.raises(ValueError, match=message):
        game = replace(nim(5), **change)
        montecarlo.sample_payoffs(game, [lambda _, moves: {moves[0]: 1}] * 2, 1)
