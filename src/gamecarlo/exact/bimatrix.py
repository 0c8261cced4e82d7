"""Every extreme equilibrium of a two-player game, by vertex enumeration.

Let A and B be the two payoff matrices, made positive. Up to scale, the row player's
strategies are the points of the polytope {x >= 0 : B'x <= 1}, and the column player's
are those of {y >= 0 : A y <= 1}. These are the best-response polytopes.

Label a strategy with its owner's unused actions, and with the opponent's best responses
to it. Two strategies form an equilibrium when their labels together cover every action
of both players, because each action is then either unused or a best response. The
extreme equilibria are the pairs of vertices that do so, scaled to sum to one.
"""

from collections.abc import Iterator
from math import comb, gcd

import numpy as np

from gamecarlo._checks import Array, flag
from gamecarlo._progress import progress
from gamecarlo.exact.tableau import Tableau, normalised, positive_integers
from gamecarlo.games import NormalFormGame
from gamecarlo.games.profiles import require_two_players


def equilibria(
    game: NormalFormGame, *, fractions: bool = False
) -> list[tuple[Array, Array]]:
    """Find all the extreme Nash equilibria of a two-player game.

    Most games have finitely many equilibria, and the list then holds them all. A
    degenerate game, in which some mix of k actions has more than k best responses, can
    have whole segments or faces of equilibria. The list then holds their corners, which
    are called the extreme equilibria.

    Parameters
    ----------
    game : NormalFormGame
        A game for two players, with at most 28 actions in all, or else no larger than
        1 x 200, 2 x 200 or 3 x 50 either way round. The time grows exponentially with
        the size, and 14 x 14 can take a minute.
    fractions : bool, default False
        Whether to give the probabilities as exact Fractions instead of floats.

    Returns
    -------
    list of tuples of two ndarrays
        Each equilibrium as a profile: the row player's probabilities, and the column
        player's. Those that use the fewest actions come first, so pure ones lead.

    See Also
    --------
    solve_zero_sum : One equilibrium of a zero-sum game, which may be far larger.

    Notes
    -----
    The method lists the vertices of the players' best-response polytopes. It works in
    integers with no rounding, so it is reliable on degenerate games. Float payoffs that
    differ only by rounding from simple fractions of their range are read as those
    fractions, so that rescaling a game keeps its ties.

    Examples
    --------
    >>> from gamecarlo import exact, games
    >>> for row, column in exact.equilibria(games.battle_of_the_sexes()):
    ...     print(row.tolist(), column.tolist())
    [1.0, 0.0] [1.0, 0.0]
    [0.0, 1.0] [0.0, 1.0]
    [0.6, 0.4] [0.4, 0.6]
    """
    _require_small_bimatrix(game)
    a, b = map(positive_integers, game.exact_payoffs)
    candidates = list(_vertices(a).items())
    # For each label, the set of the column player's vertices that carry it.
    carry: list[set[int]] = [set() for _ in range(sum(game.shape))]
    for index, (_, labels) in enumerate(candidates):
        for label in labels:
            carry[label].add(index)

    m, n = game.shape
    found = []
    for x, labels in _vertices(b.T).items():
        # A partner must carry every label that x lacks. The labels of x number the rows
        # and then the columns, and those of y the reverse, hence the shift by n.
        needed = [carry[(i + n) % (m + n)] for i in range(m + n) if i not in labels]
        partners = set.intersection(*sorted(needed, key=len))
        found += [(normalised(x), normalised(candidates[i][0])) for i in partners]

    found.sort(key=lambda e: ((e[0] + e[1]).count(0), e), reverse=True)
    kind = object if flag("fractions", fractions) else float
    return [(np.array(x, kind), np.array(y, kind)) for x, y in found]


def is_degenerate(game: NormalFormGame) -> bool:
    """Whether some mix of k actions has more than k best responses."""
    _require_small_bimatrix(game)
    a, b = map(positive_integers, game.exact_payoffs)
    return any(map(_has_degenerate_vertex, (a, b.T)))


def _has_degenerate_vertex(matrix: Array) -> bool:
    """Whether more constraints meet at some vertex than there are dimensions."""
    if len(matrix) == 2:  # only a single column can have too many best rows
        return bool((matrix[0] == matrix[1]).any())
    vertices = _all_tableaux(Tableau.origin(matrix))
    return any(vertex.values().count(0) > matrix.shape[1] for vertex in vertices)


def _vertices(matrix: Array) -> dict[tuple[int, ...], list[int]]:
    """List the vertices of {z >= 0 : matrix @ z <= 1}, apart from the origin.

    Each key is a vertex, scaled to whole numbers with no common factor. Its value is
    its labels: the numbers of the tableau's variables that are 0 there.
    """
    n = matrix.shape[1]
    vertices = {}
    for tableau in progress(_all_tableaux(Tableau.origin(matrix)), "Listing vertices"):
        values = tableau.values()
        if factor := gcd(*values[:n]):
            zeros = [i for i, value in enumerate(values) if value == 0]
            vertices[tuple(value // factor for value in values[:n])] = zeros
    return vertices


def _all_tableaux(start: Tableau) -> Iterator[Tableau]:
    """Yield every tableau that pivoting can reach, by a depth-first search."""
    variables = set(range(len(start.values())))
    stack, seen = [start], {frozenset(start.basis)}
    while stack:
        tableau = stack.pop()
        yield tableau
        basis = frozenset(tableau.basis)
        for entering in variables - basis:
            row = tableau.leaving_row(entering)
            neighbour = basis - {tableau.basis[row]} | {entering}
            if neighbour not in seen:
                seen.add(neighbour)
                stack.append(tableau.pivot(row, entering))


def _require_small_bimatrix(game: NormalFormGame) -> None:
    require_two_players(game)
    m, n = game.shape
    thin = max(m, n) <= 200 and comb(m + n, m) <= comb(3 + 50, 3)
    if m + n > 28 and not thin:
        raise ValueError(
            f"game is {m} x {n}, too large to list every equilibrium: the limit is 28 "
            "actions in all, or 1 x 200, 2 x 200 or 3 x 50. Remove actions, or use "
            "exact.solve_zero_sum if the game is zero-sum."
        )
