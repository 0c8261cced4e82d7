from collections import Counter
from fractions import Fraction
from itertools import permutations

import numpy as np
import pytest
from scipy.stats import chisquare
from support import code_states

from gamecarlo import exact, games
from gamecarlo.da_vinci.rules.state import in_order
from gamecarlo.games import DaVinciCode


def enumerated(view):
    """Every way to fill the slots, by trying them all."""
    slots = view.hidden()
    for tiles in permutations(view.unseen(), len(slots)):
        pairs = list(zip(slots, tiles, strict=True))
        if all(
            t.colour == s.colour and t.value not in s.misses for (*_, s), t in pairs
        ):
            rows = [list(row) for row in view.rows]
            for (player, position, slot), tile in pairs:
                rows[player][position] = slot._replace(value=tile.value)
            if all(map(in_order, rows)):
                yield tuple(map(tuple, rows))


@pytest.mark.parametrize("jokers", [True, False])
@pytest.mark.parametrize(("players", "hand"), [(2, 3), (3, 2), (4, 1)])
def test_hands_and_chances_equal_enumeration(players, hand, jokers):
    game = DaVinciCode(players, jokers, numbers=4, hand=hand)
    for state in (s for seed in range(3) for s in code_states(game, seed)):
        view = state.view(state.player)
        hands, listed = exact.hidden_hands(view), list(enumerated(view))
        assert Counter(s.rows for s in hands) == Counter(listed)
        assert state in list(hands) and hands[0].view(view.player) == view
        hits = Counter(
            (player, position, rows[player][position].value)
            for rows in listed
            for player, position, _ in view.hidden()
        )
        assert hands.chances == {k: Fraction(n, len(listed)) for k, n in hits.items()}


def test_samples_are_uniform():
    view = DaVinciCode(numbers=5).view("B1 W4", "B?-0 W2 B? W?-J", drawn="W0")
    hands, rng = exact.hidden_hands(view), np.random.default_rng(0)
    counts = Counter(hands.sample(rng=rng).rows for _ in range(2_000))
    assert set(counts) == set(enumerated(view))
    assert chisquare(list(counts.values())).pvalue > 1e-4


def test_four_tiles_of_one_colour_make_495_hands():
    view = DaVinciCode(jokers=False).view("W1 W2 W3 W4", "B? B? B? B?")
    assert exact.hidden_hands(view).count == 495


def test_minimax_averages_over_chance():
    state = games.kuhn_poker().root().child("K").child("J")
    assert exact.minimax(state) == {"check": 1, "bet": 1}
    lone = games.IncanGold(1, 1, (1, 4, 7), (2, 2), ())
    cards = lone.root().chances().items()
    value = sum(p * max(exact.minimax(lone.root().child(c)).values()) for c, p in cards)
    assert value == Fraction(509, 105)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda g: exact.hidden_hands(g.view("B1 W4", "W? B0")), "No hidden tiles fit"),
        (lambda g: exact.hidden_hands(g.deal(rng=1)), "state.view"),
        (lambda g: exact.hidden_hands(g.deal(rng=1).view(1)).sample(), "to move"),
        (lambda g: exact.minimax(g), "must be a State"),
        (lambda g: exact.minimax(g.root()), "chance moves next"),
    ],
)
def test_bad_input(call, message):
    with pytest.raises(ValueError, match=message):
        call(DaVinciCode(jokers=False))
