"""The integer code restates the rules, so it is held to them move by move."""

from collections import Counter
from itertools import product

import numpy as np
import pytest
from scipy.stats import chisquare
from support import code_states

from gamecarlo import exact
from gamecarlo.da_vinci import growth
from gamecarlo.da_vinci import playout as at
from gamecarlo.da_vinci.encoding import board, encode, move_of, seedlings
from gamecarlo.da_vinci.readable import World, plausible
from gamecarlo.da_vinci.settings import settings
from gamecarlo.games import CHANCE, TERMINAL, DaVinciCode
from gamecarlo.search.readable import dice_for

HOW = settings()


def whole_board(state):
    """The array for a state, with nothing hidden."""
    view = state.view(state.mover)
    g = board(view, HOW).tolist()
    for player, position, _ in view.hidden():
        rank = state.rows[player][position].rank
        g[16 * player + position] |= rank
        g[at.HELD + player] |= 1 << rank
        g[at.POOL] ^= 1 << rank
    g[at.MOVER], g[at.STRIDE] = state.mover, 12_345
    return g


def facts(g):
    """What matters: the wrong guesses at a tile that is shown do not."""
    slots = [x & 31 if g[at.SHOWN] >> (x & 31) & 1 else x for x in g[: at.SIZE]]
    return slots, g[at.SIZE : at.FIRST]


@pytest.mark.parametrize(
    ("players", "jokers", "again", "empty"),
    list(product([2, 3, 4], [True, False], [True, False], ["reveal", "pass"])),
)
def test_every_move_follows_the_rules(players, jokers, again, empty):
    game = DaVinciCode(players, jokers, guess_again=again, empty_pool=empty, numbers=7)
    dice = dice_for(0)
    for state in code_states(game, players + 10 * again):
        view, g = state.view(state.player), whole_board(state)
        (at.list_guesses if at.is_guessing(g) else at.list_others)(g)
        moves = World(state, dice).actions()
        assert g[at.COUNT] == len(moves)
        assert {at.any_option(g) for _ in range(5)} <= {move_of(view, m) for m in moves}
        if at.is_guessing(g):
            assert set(exact.hidden_hands(view).chances) <= set(moves)
            fewest = min(plausible(view), key=len)[0]
            assert g[at.BEST] == move_of(view, fewest) >> 5
        assert all(at.strike(g, move_of(view, move)) for move in moves)

        for action in dice.sample(moves, min(len(moves), 6)):
            g, move, after = (
                whole_board(state),
                move_of(view, action),
                state.child(action),
            )
            at.guess(g, move) if at.is_guessing(g) else at.draw_or_place(g, move & 31)
            if after.player == CHANCE:
                after = after.child(
                    next(t for t in after.pool if 1 << t.rank == g[at.DRAWN])
                )
            if after.phase == "place" and len(after.actions()) == 1:
                after = after.child(after.actions()[0])
            assert facts(g) == facts(whole_board(after))
            assert after.player != TERMINAL or after.payoffs()[g[at.MOVER]] == 1


def test_the_kernel_deals_each_hand_equally_often():
    view = DaVinciCode(3, numbers=4, hand=1).view(
        "B1", "B?-0 W2 W?", "W? B?", drawn="W0"
    )
    hands = exact.hidden_hands(view)
    start, edges, *_ = encode(hands, HOW).arrays
    g, counts = [0] * at.COUNTER + [5, 987_654_321], Counter()
    expected = [whole_board(state)[: at.FIRST] for state in hands]
    for _ in range(4_000):
        g[: at.COUNTER] = start[: at.COUNTER].tolist()
        counts[number := at.deal(g, edges)] += 1
        assert g[: at.FIRST] == expected[number]
    assert len(counts) == hands.count > 10
    assert chisquare(list(counts.values())).pvalue > 1e-4


@pytest.mark.parametrize("stride", [1, 3, 2**30 + 1, 1_234_567])
def test_random_numbers_are_uniform_in_pairs(stride):
    g = {at.COUNTER: 0, at.STRIDE: stride}
    pairs = Counter(
        (at.random_below(g, 7), at.random_below(g, 6)) for _ in range(9_000)
    )
    assert len(pairs) == 42 and chisquare(list(pairs.values())).pvalue > 1e-4


@pytest.mark.parametrize("n", [1, 2, 1023, 1024, 1025, 77_777, 10**9, 2**31 - 1])
def test_the_integer_bonus_is_the_formula(n):
    hands = exact.hidden_hands(DaVinciCode().deal(rng=1).view(0))
    table = encode(hands, HOW).arrays[2]
    found = table[growth.table_row(5_000), 0] * table[growth.table_row(n), 1] / 2**40
    assert found == pytest.approx(0.7 * np.sqrt(np.log(5_000) / n), rel=3e-3)


@pytest.mark.parametrize("merge", [True, False])
def test_the_three_kernels_grow_the_same_tree(merge):
    view = DaVinciCode(numbers=6).view("B1 W4", "B? W? W?", drawn="W0")
    job = encode(exact.hidden_hands(view), settings(merge_samples=merge))
    trees = []
    for kernel in (growth.plain, growth.aligned, growth.refill):
        tree, counts = np.zeros((60, 8), int), np.zeros((len(job.actions), 2), int)
        tree[0] = seedlings(1, np.random.default_rng(0))
        for part in (30, 50):  # it resumes, and goes on when the tree is full
            kernel([0] * at.WIDTH, tree, job.arrays, part, counts)
        trees.append(tree)
        assert counts[:, 0].sum() == 80 and tree[0, growth.USED] == 60
    assert (trees[0] == trees[1]).all() and (trees[0] == trees[2]).all()
