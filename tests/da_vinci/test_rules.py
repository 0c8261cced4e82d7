from collections import Counter
from dataclasses import replace
from itertools import product

import numpy as np
import pytest

from gamecarlo import exact, games, montecarlo
from gamecarlo.da_vinci.rules.state import in_order
from gamecarlo.da_vinci.rules.tiles import Tile, read_row
from gamecarlo.games import CHANCE, TERMINAL, DaVinciCode, Guess, Place


def table(*rows, drawn=None, pool="", **rules):
    """A whole state, written with every value."""
    rows = tuple(read_row(row, own=True) for row in rows)
    held = drawn and read_row(drawn, own=True)[0]
    left = read_row(pool, own=True) if pool else ()
    root = DaVinciCode(len(rows), **rules).root()
    return replace(root, rows=rows, pool=left, drawn=held, phase="guess")


def text(state):
    return [" ".join(map(str, row)) for row in state.rows]


@pytest.mark.parametrize(
    ("players", "jokers", "again", "empty"),
    list(product([2, 3, 4], [True, False], [True, False], ["reveal", "pass"])),
)
def test_any_play_ends_and_keeps_the_tiles_in_order(players, jokers, again, empty):
    game = DaVinciCode(players, jokers, guess_again=again, empty_pool=empty)
    rng = np.random.default_rng(players)
    state = game.deal(rng=rng)
    assert state.player == 0
    assert {len(row) for row in state.rows} == {3 if players == 4 else 4}
    while state.player != TERMINAL:
        if state.player == CHANCE:
            state = state.child(state.sample_chance(rng))
        else:
            assert not all(tile.shown for tile in state.rows[state.player])
            assert again or "stop" not in state.actions()
            state = state.child(state.actions()[rng.integers(len(state.actions()))])
        tiles = [
            t for row in (*state.rows, state.pool, [state.drawn]) for t in row if t
        ]
        assert sorted(t.rank for t in tiles if t.value is not None) == list(
            range(24 + 2 * jokers)
        )
        assert all(map(in_order, state.rows))
    hiding = [int(not all(t.shown for t in row)) for row in state.rows]
    assert list(state.payoffs()) == hiding and sum(hiding) == 1


def test_a_turn_by_the_rules():
    start = table("B1 W4", "B4 W7 B9", drawn="B5", pool="W0")
    right = start.child(Guess(1, 0, 4))
    assert right.player == 0 and "stop" in right.actions()
    assert "stop" not in start.actions()
    assert text(right.child("stop").child(Place(2))) == ["B1 W4 B5", "B4* W7 B9"]
    wrong = right.child(Guess(1, 1, 8)).child(Place(2))
    assert text(wrong) == ["B1 W4 B5*", "B4* W7-8 B9"]
    assert (wrong.player, wrong.actions()) == (1, ("white",))
    assert right.child((1, 1, 7)).child((1, 2, 9)).payoffs() == (1, 0)


def test_jokers_go_anywhere_and_black_goes_first():
    def spots(row, drawn):
        state = table(row, "B0 W0", drawn=drawn).child(Guess(1, 0, 11))
        return [place.position for place in state.actions()]

    assert spots("B1 W4", "WJ") == [0, 1, 2]
    assert spots("B1 WJ W4", "B3") == [1, 2]
    assert spots("B1 W4", "B4") == [1] and spots("B4 W9", "W4") == [1]


def test_the_empty_pool():
    miss = Guess(1, 0, 3)
    assert text(table("B1* W4 W5", "B4 W7").child(miss))[0] == "B1* W4* W5"
    assert table("B1* W4", "B4 W7").child(miss).payoffs() == (0, 1)
    passed = table("B1 W4", "B4 W7", empty_pool="pass").child(miss)
    assert text(passed)[0] == "B1 W4" and passed.player == 1
    assert miss not in passed.child(Guess(0, 0, 0)).actions()


def test_the_deal_is_fair_and_places_a_joker_anywhere():
    game, rng = DaVinciCode(numbers=2, hand=2), np.random.default_rng(0)
    rows = Counter(text(game.deal(rng=rng))[1] for _ in range(3_000))
    assert len(rows) == 6 + 2 * 9  # pairs of numbers, and both orders with a joker
    for row, count in rows.items():
        share = 1 / 30 if "J" in row else 1 / 15
        assert abs(count - 3_000 * share) < 5 * np.sqrt(3_000 * share)


def test_a_view_hides_the_rivals_tiles_and_the_drawn_one():
    state = table("B1 W4", "B4* W7-2", drawn="B5", pool="W0")
    assert str(state.view(0)).split()[-4:] == ["B4*", "W?-2", "drawn", "B5"]
    assert state.view(1).drawn == Tile("black", None)
    assert state.view(1).actions() == () and state.view(1).pool == (0, 1)


def test_it_is_a_tree_game():
    game = DaVinciCode(3, numbers=3, hand=2)
    uniform = [lambda view, actions: np.ones(len(actions)) / len(actions)] * 3
    assert (montecarlo.sample_payoffs(game, uniform, 5, rng=1).sum(axis=1) == 1).all()


def test_tic_tac_toe_is_a_draw_with_the_known_number_of_positions():
    seen, latest = set(), {games.tic_tac_toe().root()}
    while latest:
        seen |= latest
        latest = {s.child(a) for s in latest for a in s.actions()}
    assert len(seen) == 5_478
    assert set(exact.minimax(games.tic_tac_toe().root()).values()) == {0.5}


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: DaVinciCode(5), "players"),
        (lambda: DaVinciCode(jokers="no"), "True or False"),
        (lambda: DaVinciCode(empty_pool="skip"), "empty_pool"),
        (lambda: DaVinciCode(numbers=2), "too few"),
        (lambda: DaVinciCode().deal(rng=1).child("red"), "not legal"),
        (lambda: DaVinciCode().deal(rng=1).view(2), "player must"),
        (lambda: DaVinciCode().view("B1"), "2 rows"),
        (lambda: DaVinciCode().view("B1 X2", "B?"), "not a tile"),
        (lambda: DaVinciCode().view("B? B2", "B?"), "not a tile"),
        (lambda: DaVinciCode().view("W1 B1", "B?"), "black first"),
        (lambda: DaVinciCode().view("B1", "B1 B?"), "twice"),
        (lambda: DaVinciCode().view("B12", "B?"), "does not have"),
        (lambda: DaVinciCode().view("B1", "B2"), "is over"),
        (lambda: DaVinciCode().view("B1", "B?", again=True), "drawn tile"),
    ],
)
def test_bad_input(call, message):
    with pytest.raises(ValueError, match=message):
        call()
