"""Pivoting on the polytope {z >= 0 : M z <= 1} in whole numbers, with no rounding.

A degenerate game is one with exact ties, and a solver that works in floats cannot tell
a tie from a near miss. Python's unbounded integers can.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import Self

import numpy as np

from gamecarlo._checks import Array
from gamecarlo.exact.responses import rounding_error


def positive_integers(payoffs: Array) -> Array:
    """One player's payoffs, shifted and scaled into positive whole numbers.

    Neither step changes a best response. Floats that are simple fractions of the
    payoffs' range, up to rounding, are read as those fractions: so 0.1 + 0.2 ties
    with 0.3, and a game times 1e-9 becomes the same integers as the game itself.
    """
    exact = [Fraction(x) for x in payoffs.flat]
    low, spread = min(exact), max(exact) - min(exact) or 1
    unit = [(x - low) / spread for x in exact]
    if payoffs.dtype != object:
        slack = min(Fraction(rounding_error(payoffs)) / spread, Fraction(1, 10**6))
        # Fractions with denominators up to d lie at least 1/d^2 apart.
        largest = min(10**6, math.isqrt(int(1 / (4 * slack)))) if slack else 1
        simple = [x.limit_denominator(largest) for x in unit]
        if all(abs(x - y) <= slack for x, y in zip(unit, simple, strict=True)):
            unit = simple
    scale = math.lcm(*(x.denominator for x in unit))
    return np.array([int(x * scale) + 1 for x in unit], object).reshape(payoffs.shape)


@dataclass(frozen=True, eq=False)
class Tableau:
    """A simplex tableau, which stands for one vertex of {z >= 0 : M z <= 1}.

    If M has shape (m, n), the variables are the n entries of z, and then a slack
    variable for each of the m constraints. `rows` has shape (m + 1, n + m + 1): a row
    for each constraint and one for the objective, sum(z), and a column for each
    variable and one for the right-hand side. Every entry is stored multiplied by
    `determinant`, which keeps it a whole number. This is called integer pivoting.
    """

    rows: Array  # at the origin, [M, I, 1] above the objective row [-1, 0, 0]
    basis: tuple[int, ...]  # the variable that each row solves for
    determinant: int

    @classmethod
    def origin(cls, matrix: Array) -> Self:
        """Make the tableau of the vertex z = 0, where the slacks are the basis."""
        m, n = matrix.shape
        rows = np.zeros((m + 1, n + m + 1), dtype=object)
        rows[:m, :n], rows[:m, n:-1] = matrix, np.eye(m, dtype=object)
        rows[:m, -1], rows[m, :n] = 1, -1
        return cls(rows, tuple(range(n, n + m)), 1)

    def values(self) -> list[int]:
        """Every variable at this vertex, times the determinant."""
        values = [0] * (self.rows.shape[1] - 1)
        for row, variable in enumerate(self.basis):
            values[variable] = self.rows[row, -1]
        return values

    def leaving_row(self, entering: int) -> int:
        """The row whose variable first reaches zero as `entering` grows.

        Ties go by the lexicographic rule, which acts like a tiny perturbation of the
        polytope: pivoting never cycles, and can still reach every vertex.
        """
        column = self.rows[:-1, entering].tolist()
        tied = [row for row, entry in enumerate(column) if entry > 0]
        for j in (-1, *range(-1 - len(column), -1)):
            top = self.rows[:, j].tolist()
            best = tied[0]
            for row in tied:
                if top[row] * column[best] < top[best] * column[row]:
                    best = row
            tied = [r for r in tied if top[r] * column[best] == top[best] * column[r]]
            if len(tied) == 1:
                break
        return tied[0]

    def pivot(self, row: int, entering: int) -> "Tableau":
        """Move to the next vertex, where `entering` replaces the variable of `row`.

        The division by the old determinant is always exact.
        """
        pivot = self.rows[row, entering]
        rows = self.rows * pivot - np.outer(self.rows[:, entering], self.rows[row])
        rows //= self.determinant
        rows[row] = self.rows[row]
        basis = (*self.basis[:row], entering, *self.basis[row + 1 :])
        return Tableau(rows, basis, pivot)


def normalised(weights: Sequence[int]) -> tuple[Fraction, ...]:
    """The probability vector that is proportional to `weights`."""
    total = sum(weights)
    return tuple(Fraction(weight, total) for weight in weights)
