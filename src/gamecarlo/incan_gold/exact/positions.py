"""The positions of one round of Incan Gold, numbered, with everyone still inside.

A position is which treasures have been turned, how many artifacts have, and how many
kinds of hazard of each pile size have shown. Its number has those counts as digits, so
a card always leads to a higher number. The positions that share their treasures form a
*block*, and those of a block that share their artifacts a *layer*.
"""

import math
from collections import Counter
from functools import cache, cached_property
from typing import Any, NamedTuple

import numpy as np

from gamecarlo._checks import Array
from gamecarlo.incan_gold.exact.starts import FOREIGN, Start
from gamecarlo.incan_gold.rules.game import IncanGold
from gamecarlo.incan_gold.rules.state import Position

CLOSE = 1e-13  # values that differ by less are tied
MAX_POSITIONS = 2_000_000
MAX_ENTRIES = 250_000_000  # positions, times the scores that a lone player may chase


class Moves(NamedTuple):
    """Where the next card leads, for the kernels."""

    treasures: Array  # (blocks, values) how many of each are left
    strides: Array  # (values,) what turning one adds to the position's number
    others: Array  # (block size, kinds) how many harmless other cards are left
    steps: Array  # (kinds,) what turning one of those adds
    cards: Array  # (positions,) how many cards are left in all


def digits(game: IncanGold, start: Start) -> list[int]:
    """How many values each digit of a position's number takes."""
    tops = [*Counter(game.treasures).values(), start.artifacts]
    return [top + 1 for top in (*tops, *Counter(start.piles).values())]


class Positions:
    """Every position of one round. Arrays run over blocks, or over places in one."""

    def __init__(self, game: IncanGold, start: Start) -> None:
        self.game, self.start, self.shape = game, start, digits(game, start)
        self.prizes = np.array(start.prizes(game))
        self.size, most = math.prod(self.shape), sum(game.treasures)
        if self.size > MAX_POSITIONS or self.size * most > MAX_ENTRIES:
            raise ValueError(
                f"game has {self.size:,} positions and {most:,} gems. The limit is "
                f"{MAX_POSITIONS:,} positions, and {MAX_ENTRIES:,} for the product. "
                "Use fewer or smaller treasures."
            )
        values, piles = Counter(game.treasures), Counter(start.piles)
        n, gems = len(values), np.array(list(values))
        self.block = math.prod(self.shape[n:])
        self.layer = self.block // (start.artifacts + 1)

        turned, self._left, treasures = _counts(tuple(self.shape[:n]))
        self.gems = gems @ turned  # on the treasures that have been turned
        self._haul = gems // game.players @ turned
        self.takings = self._haul + gems % game.players @ turned  # a lone leaver's

        shown, unseen, _ = _counts(tuple(self.shape[n:]))
        self.artifacts, self.piles = shown[0], list(piles)  # how many were turned
        self._shown, self._unseen = shown[1:], unseen[1:]
        self.fatal = self._shown.T * (np.array(self.piles, int) - 1)  # by pile size
        others = unseen.T * [1, *piles]
        cards = treasures.sum(axis=1)[:, None] + others.sum(1) + self.fatal.sum(1)
        strides = self.size // np.cumprod(self.shape, dtype=np.int64)
        others = np.ascontiguousarray(others, float)
        self.moves = Moves(treasures, strides[:n], others, strides[n:], cards.ravel())

    @cached_property
    def choice(self) -> Array:
        """Whether there is a choice to make at each position."""
        return (self.moves.cards > 0) & (np.arange(self.size) > 0)

    @cached_property
    def chart_cells(self) -> Array:
        """Each position's place in a table by kinds of hazard shown, and then haul."""
        return self._haul[:, None] + (self._haul[-1] + 1) * self._shown.sum(axis=0)

    def select(self, where: Array, lead: Any = 0, **changes: Any) -> Position:
        """The positions with these numbers. `changes` replaces some of the fields."""
        subset, place = np.divmod(where, self.block)
        cards, turned = self.moves.cards[where].astype(int), self.artifacts[place]
        rivals = changes.get("rivals", self.game.players - 1)
        zero = np.broadcast_to(0, np.shape(where))

        def by_size(counts: Array) -> tuple[Array, ...]:
            rows = dict(zip(self.piles, counts.astype(np.int16), strict=True))
            sizes = range(1, max(self.game.hazards, default=0) + 1)
            return tuple(rows[k][place] if k in rows else zero for k in sizes)

        fields = {
            "haul": self._haul[subset],
            "path": (self.takings - self._haul)[subset],
            "artifacts": self.prizes[turned],
            "hazards": self._shown.sum(axis=0)[place],
            "risk": self.fatal.sum(axis=1)[place] / np.maximum(cards, 1),
            "rivals": rivals,
            "lead": lead,
            "lead_inside": lead * (rivals > 0),
            "lead_outside": lead * (rivals < self.game.players - 1),
            "players": self.game.players,
            "round": self.start.round,
            "cards_left": cards,
            "gems_left": self.gems[-1] - self.gems[subset],
            "artifacts_left": self.start.artifacts - turned,
            "claimed": self.start.claimed,
            **changes,
        }
        return Position(
            **{k: np.broadcast_to(v, np.shape(where)) for k, v in fields.items()},
            treasures_left=tuple(row.astype(np.int16)[subset] for row in self._left),
            shown=by_size(self._shown),
            unseen=by_size(self._unseen),
        )

    def number(self, position: Position) -> Array:
        """The reverse of `select`, for one position or many."""
        try:
            left = [*position.treasures_left, position.artifacts_left]
            turned = [top - 1 - n for top, n in zip(self.shape, left, strict=False)]
            turned += [position.shown[pile - 1] for pile in self.piles]
            found = np.asarray(np.ravel_multi_index(turned, self.shape))
        except (AttributeError, IndexError, TypeError, ValueError):
            raise ValueError(FOREIGN) from None
        subset, place = np.divmod(found, self.block)
        held, gems = position.haul + position.path, self.gems[subset]
        together = position.rivals == self.game.players - 1
        alone = (position.rivals == 0) & (held >= 0) & (gems - held >= 0)
        alone &= gems - held <= self.takings[subset]
        if not np.all(
            np.where(together, held == self.takings[subset], alone)
            & (self.gems[-1] - gems == position.gems_left)
            & (self.moves.cards[found] == position.cards_left)
            & (self.prizes[self.artifacts[place]] == position.artifacts)
        ):
            raise ValueError(FOREIGN)
        return found


@cache
def _counts(shape: tuple[int, ...]) -> tuple[Array, Array, Array]:
    """For each number, its digits and what they lack of their tops; that transposed."""
    turned = np.indices(shape).reshape(len(shape), -1)
    left = np.array(shape)[:, None] - 1 - turned
    return turned, left, np.ascontiguousarray(left.T, float)
