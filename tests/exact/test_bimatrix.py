from fractions import Fraction as F
from itertools import combinations

import nashpy
import numpy as np
import pytest

from gamecarlo import exact, games


def rounded(profiles):
    return sorted(tuple(np.hstack(p).astype(float).round(8) + 0) for p in profiles)


def vertices(payoffs):
    """The vertices of {(x, v): x is a strategy, x @ payoffs <= v}, by brute force."""
    m, n = payoffs.shape
    walls = np.block([[-np.eye(m), np.zeros((m, 1))], [payoffs.T, -np.ones((n, 1))]])
    found = {}
    for tight in combinations(walls, m):
        system = np.vstack([*tight, [1] * m + [0]])
        if abs(np.linalg.det(system)) > 1e-9:
            point = np.linalg.solve(system, [0] * m + [1])
            if (walls @ point < 1e-9).all():
                found[tuple(point.round(8))] = point[:m]
    return list(found.values())


@pytest.mark.parametrize("seed", range(60))
def test_degenerate_games_against_brute_force(seed):
    rng = np.random.default_rng(seed)
    a, b = rng.integers(0, 3, (2, *rng.integers(1, 6, 2)))
    rows, columns = vertices(b), vertices(a.T)
    expected = [
        (x, y)
        for x in rows
        for y in columns
        if x @ a @ y > (a @ y).max() - 1e-9 and x @ b @ y > (x @ b).max() - 1e-9
    ]
    assert rounded(exact.equilibria(games.NormalFormGame([a, b]))) == rounded(expected)
    for scale, shift in [(1e-9, 0), (1e9, 0), (0.1, 1e3)]:
        moved = games.NormalFormGame([a * scale + shift, b * scale - shift])
        assert rounded(exact.equilibria(moved)) == rounded(expected)


@pytest.mark.parametrize("seed", range(10))
def test_generic_games_against_nashpy(seed):
    a, b = np.random.default_rng(seed).normal(size=(2, 4, 5))
    peer = nashpy.Game(a, b).vertex_enumeration()
    assert rounded(exact.equilibria(games.NormalFormGame([a, b]))) == rounded(peer)


def test_both_ends_of_a_segment():
    game = games.NormalFormGame([[[-3, 3], [-3, 5]], [[2, 7], [4, 2]]])
    found = [(x[0], y[0]) for x, y in exact.equilibria(game, fractions=True)]
    assert found == [(0, 1), (F(2, 7), 1)]


def test_counts_that_are_known():
    assert len(exact.equilibria(games.NormalFormGame([np.eye(6)] * 2))) == 2**6 - 1
    assert len(exact.equilibria(games.NormalFormGame(np.ones((2, 3, 4))))) == 3 * 4


@pytest.mark.parametrize("shape", [(15, 15), (3, 51), (1, 201), (500, 500)])
def test_large_games_are_refused(shape):
    with pytest.raises(ValueError, match="too large.*limit is 28"):
        exact.equilibria(games.NormalFormGame(np.zeros((2, *shape))))
