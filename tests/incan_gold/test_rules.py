from fractions import Fraction
from random import Random

import pytest

from gamecarlo import exact, games
from gamecarlo.games import CHANCE, TERMINAL, IncanGold


def play(game, *steps):
    """A step is a card, or a list with each remaining player's choice: 1 to leave."""
    state = game.root()
    for step in steps:
        for move in (
            [("stay", "leave")[x] for x in step] if type(step) is list else [step]
        ):
            state = state.child(move)
    return state


def test_treasures_and_the_path_are_split_with_remainders():
    state = play(IncanGold(4), 11, [0, 0, 0, 0], 14, [1, 1, 0, 0])
    assert (state.scores, state.path, state.haul) == ((7, 7, 0, 0), 1, 5)
    state = play(IncanGold(4), 11, [0, 0, 0, 0], 14, [1, 1, 0, 0], 5, [0, 1])
    assert (state.scores, state.path, state.inside) == ((7, 7, 0, 9), 0, (2,))


def test_a_second_hazard_ends_the_round_and_leaves_the_game():
    state = play(IncanGold(), 9, [0, 0], "fire", [1, 0], "snake", [0], "fire")
    assert (state.round, state.scores, state.inside) == (2, (5, 0), (0, 1))
    chances = state.chances()
    assert (chances["fire"], chances["snake"]) == (Fraction(2, 31), Fraction(3, 31))
    assert chances["artifact"] == Fraction(2, 31)  # the first was never turned


def test_artifacts_go_to_lone_leavers_by_order_of_claim():
    shared, taken = ["artifact", [1, 1]], ["artifact", [1, 0], 1, [1]]
    state = play(IncanGold(), *shared, *taken, *taken, *taken, *taken)
    assert (state.player, state.scores, state.claimed) == (TERMINAL, (25, 4), (4, 0))
    waiting = play(IncanGold(), 2, [1, 1], "artifact", [0, 0], "artifact")
    assert waiting.position(0).artifacts == 10


def test_equal_points_share_the_win_unless_artifacts_break_the_tie():
    steps = "artifact", [1, 0], 5, [1]
    assert play(IncanGold(2, 1), *steps).payoffs() == (0.5, 0.5)
    assert play(IncanGold(2, 1, tiebreak=True), *steps).payoffs() == (1, 0)
    assert play(IncanGold(2, 1, objective="margin", lead=2), *steps).payoffs() == (
        2,
        -2,
    )


def test_when_the_deck_runs_out_all_leave_together():
    game = IncanGold(2, 1, (3,), (), (5,), objective="gems")
    assert play(game, "artifact", [0, 0], 3).payoffs() == (1, 1)
    assert play(game, 3, [1, 0], "artifact").payoffs() == (2, 6)


def test_a_choice_stays_hidden_until_all_are_in():
    stayed, left = (play(IncanGold(3), 7, [x]) for x in (0, 1))
    assert stayed.information_set() == left.information_set()
    assert stayed.view(0) != left.view(0)
    assert play(IncanGold(3), 7, [0, 0, 0], 5).view(2) != play(
        IncanGold(3), 5, [0, 0, 0], 7
    ).view(2)


@pytest.mark.parametrize("players", range(1, 9))
def test_gems_are_conserved(players):
    rng, game = Random(players), IncanGold(players)
    for _ in range(12):
        state, turned, abandoned = game.root(), 0, 0
        while state.player != TERMINAL:
            before = state
            if state.player == CHANCE:
                move = rng.choices(list(state.chances()), state.chances().values())[0]
                turned += move if isinstance(move, int) else 0
            else:
                move = "leave" if rng.random() < 0.2 else "stay"
            state = state.child(move)
            if (
                state.round > before.round
            ):  # a bust loses all; leavers leave a remainder
                busted = before.player == CHANCE
                everything = before.path + before.haul * len(before.inside)
                abandoned += everything if busted else before.path % len(before.inside)
            banked = sum(state.scores) - sum(game.artifacts[: sum(state.claimed)])
            assert turned == banked + abandoned + state.path + state.haul * len(
                state.inside
            )
        assert state.round == 6
        assert players == 1 or sum(state.payoffs()) == 1


def test_two_rounds_of_a_small_deck_have_the_known_value():
    game = IncanGold(1, 2, (2, 3, 5, 5), (3, 2), (5, 10))
    assert exact.incan_gold_value(game) == pytest.approx(13.835312721890, abs=1e-11)


def test_a_position_after_the_rival_has_left():
    at = IncanGold().position([7, "artifact", "snake", 4], lead=3, rivals_left_after=1)
    assert (*at[:7], at.round) == (7, 0, 5, 1, 2 / 27, 0, -1, 1)
    assert (at.gems_left, at.artifacts_left, at.shown) == (113, 0, (0, 0, 1))


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: IncanGold(9), "players must be a whole number from 1 to 8"),
        (lambda: IncanGold(rounds=0), "rounds must be"),
        (lambda: IncanGold(treasures=()), "at least one treasure"),
        (lambda: IncanGold(treasures=(1, -2)), "each of treasures"),
        (lambda: IncanGold(treasures=(1.5,)), "each of treasures"),
        (lambda: IncanGold(hazards=3), "hazards must list"),
        (lambda: IncanGold(1, objective="win"), '"gems" for one player'),
        (lambda: IncanGold().position([17, 17]), "17 in place 2"),
        (lambda: IncanGold().position(["wolf"]), "'snake'"),
        (lambda: IncanGold().position(["fire", 3, "fire"]), "ends the round"),
        (lambda: IncanGold().position([]), "one or more cards"),
        (lambda: IncanGold().position([3, 4], rivals_left_after=2), "from 1 to 1"),
        (lambda: IncanGold().root().child(6), "not in the deck"),
        (lambda: exact.expected_payoffs(IncanGold(), [lambda *_: [1, 0]] * 2), "nodes"),
        (lambda: games.IncanGold().strategy(0.5), "policy must be a function"),
    ],
)
def test_bad_input(call, message):
    with pytest.raises(ValueError, match=message):
        call()
