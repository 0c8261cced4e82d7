"""The integer code restates the rules, so it is held to them move by move."""

from itertools import product

import pytest
from release.seeded import huge_view
from support import code_states

from gamecarlo import exact
from gamecarlo.da_vinci import integer_rules as rules
from gamecarlo.da_vinci.encoding import move_number, state_array
from gamecarlo.da_vinci.readable import World, plausible_guesses
from gamecarlo.games import CHANCE, TERMINAL, DaVinciCode
from gamecarlo.search.engine.interface import Game
from gamecarlo.search.problem import encode, settings
from gamecarlo.search.readable import random_source


def as_integers(state):
    """The engine's game for a state, with nothing hidden."""
    view = state.view(state.mover)
    array = state_array(view, settings()).tolist()
    for player, position, _ in view.hidden():
        rank = state.rows[player][position].rank
        array[rules.SLOTS + 16 * player + position] |= rank
        array[rules.HELD + player] |= 1 << rank
        array[rules.POOL] ^= 1 << rank
    array[rules.MOVER] = state.mover
    return Game(array, [0] * (rules.GUESSES + 64), [0, 12_345])


def facts(array):
    """What matters: the wrong guesses at a tile that is shown do not."""
    shown = array[rules.SHOWN]
    slots = [x & 31 if shown >> (x & 31) & 1 else x for x in array[rules.SLOTS :]]
    return array[: rules.SLOTS], slots


@pytest.mark.parametrize(
    ("players", "jokers", "again", "empty"),
    list(product([2, 3, 4], [True, False], [True, False], ["reveal", "pass"])),
)
def test_every_move_follows_the_rules(players, jokers, again, empty):
    game = DaVinciCode(players, jokers, guess_again=again, empty_pool=empty, numbers=7)
    rng = random_source(0)
    for state in code_states(game, players + 10 * again):
        view, listed = state.view(state.player), as_integers(state)
        rules.list_moves(listed)
        actions = World(state, rng).actions()
        moves = {move_number(view, action) for action in actions}
        assert rules.count_moves(listed) == len(actions)
        assert {rules.random_move(listed) for _ in range(5)} <= moves
        if not rules.next_is_cheap(listed):
            assert set(exact.hidden_hands(view).chances) <= set(actions)
            rival, position, _ = min(plausible_guesses(view), key=len)[0]
            assert listed.moves[rules.NARROWEST] == 16 * rival + position
        assert all(rules.cross_off(listed, move) for move in moves)

        for action in rng.sample(actions, min(len(actions), 6)):
            played, after = as_integers(state), state.child(action)
            rules.play(played, move_number(view, action))
            if after.player == CHANCE:
                drawn = played.state[rules.DRAWN]
                after = after.child(next(t for t in after.pool if 1 << t.rank == drawn))
            if after.phase == "place" and len(after.actions()) == 1:
                after = after.child(after.actions()[0])
            assert facts(played.state) == facts(as_integers(after).state)
            assert rules.mover(played) == after.player
            if after.player == TERMINAL:
                payoffs = [rules.payoff(played, i) for i in range(players)]
                assert payoffs == list(after.payoffs())


@pytest.mark.parametrize(
    ("view", "numbers"),
    [
        (
            DaVinciCode(3, numbers=4, hand=1).view(
                "B1", "B?-0 W2 W?", "W? B?", drawn="W0"
            ),
            None,
        ),
        (huge_view(), [0, 2**30 - 1, 2**30, 2**32 - 1, 2**32, 6_543_210_987]),
    ],
)
def test_the_rules_number_the_hands_as_the_count_does(view, numbers):
    hands, job = exact.hidden_hands(view), encode(view, settings()).job
    for number in numbers or range(hands.count):
        dealt = Game(job.state.tolist(), [], [])
        rules.determinize(dealt, job.table.astype(int), *divmod(number, 2**30))
        assert dealt.state == as_integers(hands[number]).state
