"""Two-player zero-sum trees, solved by the sequence-form linear program.

`games.sequences` defines sequences and their reaches. If x and y hold the reaches of
the two players' sequences, the first player's expected payoff is x'A y for a sparse
matrix A. They are valid reaches if they are not negative, E x = (1, 0, ..., 0), and
F y = (1, 0, ..., 0).

Against a fixed x, the second player's best response is a linear program. Its dual has a
variable v[0] for the whole game, and one more for each of the second player's
information sets. Letting x vary too gives a single program: maximise v[0] subject to
F'v <= A'x and the constraints on x. Its own dual solution is y.
"""

from dataclasses import replace
from fractions import Fraction

import numpy as np

from gamecarlo._checks import Array
from gamecarlo._interrupts import interruptible
from gamecarlo.exact.responses import typical_size
from gamecarlo.exact.trees import flat_exploitability
from gamecarlo.games.sequences import Sequences

MAX_SEQUENCES = 20_000


def solve_sequence_form(form: Sequences) -> Array:
    """Find an equilibrium as a flattened profile, to 1e-6 of a typical payoff."""
    from scipy.optimize import linprog  # slow to import
    from scipy.sparse import coo_array, hstack

    if form.first[-1] > MAX_SEQUENCES:
        raise ValueError(
            f"game has {form.first[-1]:,} sequences, and the limit for the linear "
            f"program is {MAX_SEQUENCES:,}. Use regret.cfr."
        )
    tree, size, sets = form.tree, form.first[-1], len(form.sets)
    centred = tree.centred_payoffs()[:, 0]
    payoffs = form.chance * centred / typical_size(centred)
    matrix = coo_array((payoffs, tuple(form.last)), (size, size)).tocsr()

    # The constraints E and F, in one matrix of shape (2 + sets, sequences). Rows 0 and
    # 1 say that each empty sequence has reach 1. Each later row says that the reaches
    # of one set's sequences add up to the reach of its parent sequence.
    row_of = np.append([0, 1], 2 + form.repeat(np.arange(sets), slice(0, sets)))
    flow = coo_array(
        (
            np.append(np.ones(size), -np.ones(sets)),
            (
                np.append(row_of, 2 + np.arange(sets)),
                np.append(range(size), form.parent),
            ),
        )
    ).tocsr()
    rows = [np.append(i, np.arange(*form.first_set[i : i + 2] + 2)) for i in range(2)]
    xs, ys = (
        np.append(i, np.arange(*form.first[form.first_set[i : i + 2]])) for i in (0, 1)
    )
    e, f = flow[rows[0]][:, xs], flow[rows[1]][:, ys]
    result = interruptible(
        linprog,
        -np.eye(1, len(xs) + len(rows[1]), len(xs))[0],
        A_ub=hstack([-matrix[xs][:, ys].T, f.T]),
        b_ub=np.zeros(len(ys)),
        A_eq=hstack([e, coo_array((len(rows[0]), len(rows[1])))]),
        b_eq=np.eye(1, len(rows[0]))[0],
        bounds=[(0, None)] * len(xs) + [(None, None)] * len(rows[1]),
        options=dict.fromkeys(
            ["primal_feasibility_tolerance", "dual_feasibility_tolerance"], 1e-9
        ),
    )
    reach = np.zeros(size)
    if result.success:
        reach[xs], reach[ys] = result.x[: len(xs)], -result.ineqlin.marginals
    moves = form.normalised(np.where(reach > 1e-13, reach, 0))
    scaled = replace(form, weighted_payoffs=np.array([payoffs, -payoffs]))
    if flat_exploitability(scaled, moves) > 1e-6:
        raise ValueError(
            "game has payoffs or chances of too many different sizes to solve in "
            "floats. Make the extreme ones milder, or use regret.cfr."
        )
    return moves


def as_fractions(form: Sequences, moves: Array) -> Array:
    """Round a flattened profile to simple fractions, which must be an equilibrium."""
    simple = np.array([Fraction(p).limit_denominator(10**5) for p in moves])
    sums = np.add.reduceat(simple, form.first[:-1]) if form.sets else np.ones(1)
    rational = form.weighted_payoffs.dtype == object
    if not rational or (sums != 1).any() or flat_exploitability(form, simple):
        raise ValueError(
            "fractions=True needs a tree with rational payoffs and chances, and an "
            "equilibrium with denominators up to 100,000. Leave it out for floats."
        )
    return simple
