"""Count the hands that fit a view of Da Vinci Code, without listing them."""

from collections import Counter
from dataclasses import replace
from fractions import Fraction
from functools import cached_property
from typing import Any

from gamecarlo._checks import Seed, generator, whole
from gamecarlo.da_vinci.rules.state import DaVinciState, DaVinciView, Guess
from gamecarlo.da_vinci.rules.tiles import JOKER, Tile

POOL = -1


class HiddenHands:
    """All the ways to fill the rivals' hidden slots that fit everything seen.

    They are numbered, so `hands[i]` is a whole state and `hands.sample()` a uniform
    draw. Why a rival made a guess is no evidence here.
    """

    def __init__(self, view: DaVinciView) -> None:
        self.view, self.slots = view, view.hidden()
        # Jokers first, so that the other tiles can fill each row from the left.
        self.tiles = sorted(view.unseen(), key=lambda tile: tile.value != JOKER)
        fits = [self._fitting(*slot) for slot in self.slots]
        self._fits = [[s for s, fit in enumerate(fits) if t in fit] for t in self.tiles]
        owners = [slot[0] for slot in self.slots]
        self._left = [(1 << s) - (1 << owners.index(p)) for s, p in enumerate(owners)]
        self.ways: dict[tuple[int, int], list[tuple[int, int, int]]] = {}
        self.count = self.completions(0, 0)
        if not self.count:
            raise ValueError(
                f"No hidden tiles fit this view. Check its order and its wrong "
                f"guesses.\n{view}"
            )

    def completions(self, next_tile: int, filled: int) -> int:
        """In how many ways the remaining tiles can fill the slots that are empty."""
        if filled == (1 << len(self.slots)) - 1:
            return 1
        if next_tile == len(self.tiles):
            return 0
        if (next_tile, filled) not in self.ways:
            self.ways[next_tile, filled] = [
                (ways, slot, after)
                for slot, after in self._homes(next_tile, filled)
                if (ways := self.completions(next_tile + 1, after))
            ]
        return sum(way[0] for way in self.ways[next_tile, filled])

    def _homes(self, tile: int, filled: int) -> list[tuple[int, int]]:
        """The pool, and each slot that a tile can take, with what is then filled."""
        homes, anywhere = [(POOL, filled)], self.tiles[tile].value == JOKER
        for slot in self._fits[tile]:
            if not filled >> slot & 1 and (anywhere or not self._left[slot] & ~filled):
                homes.append((slot, filled | 1 << slot))
        return homes

    def _fitting(self, player: int, position: int, slot: Tile) -> set[Tile]:
        row = enumerate(self.view.rows[player])
        known = [(i, tile.rank) for i, tile in row if tile.value not in (None, JOKER)]
        low = max((rank for i, rank in known if i < position), default=-1)
        high = min((rank for i, rank in known if i > position), default=99)
        return {
            tile
            for tile in self.tiles
            if tile.colour == slot.colour and tile.value not in slot.misses
            if tile.value == JOKER or low < tile.rank < high
        }

    @cached_property
    def chances(self) -> dict[Guess, Fraction]:
        """For each guess that could be right, the share of the hands in which it is."""
        paths, hits = Counter({0: 1}), Counter[tuple[int, int]]()
        for index, tile in enumerate(self.tiles):
            onward = Counter[int]()
            for filled, arriving in paths.items():
                for ways, slot, after in self.ways.get((index, filled), ()):
                    onward[after] += arriving
                    hits[slot, tile.rank] += arriving * ways
            paths = onward
        values = {tile.rank: tile.value for tile in self.tiles}
        return {
            Guess(*self.slots[slot][:2], values[rank]): Fraction(n, self.count)
            for (slot, rank), n in sorted(hits.items())
            if slot != POOL
        }

    def __len__(self) -> int:
        return self.count

    def __getitem__(self, number: int) -> DaVinciState:
        if number == self.count:
            raise IndexError(number)
        number = whole("The number of a hand", number, 0, self.count - 1)
        view, filled, pool = self.view, 0, []
        if view.mover != view.player:
            raise ValueError("A whole state needs the view of the player to move.")
        rows = [list(row) for row in view.rows]
        for index, tile in enumerate(self.tiles):
            for way in self.ways.get((index, filled), [(1, POOL, filled)]):
                if number < way[0]:
                    break
                number -= way[0]
            _, slot, filled = way
            if slot == POOL:
                pool.append(tile)
            else:
                player, position, outside = self.slots[slot]
                rows[player][position] = outside._replace(value=tile.value)
        pool.sort(key=lambda tile: tile.rank)
        facts: Any = tuple(map(tuple, rows)), tuple(pool), view.mover, view.phase
        return replace(
            DaVinciState(view.game, *facts), drawn=view.drawn, history=view.history
        )

    def sample(self, *, rng: Seed = None) -> DaVinciState:
        """One of the states that fit, each as likely as any other."""
        return self[int(generator(rng).integers(self.count))]

    def __repr__(self) -> str:
        return f"<{self.count:,} hands fit>"


def hidden_hands(view: DaVinciView) -> HiddenHands:
    """The hands that fit a view of Da Vinci Code: `.count`, `.chances`, `.sample()`.

    >>> from gamecarlo.games import DaVinciCode
    >>> hidden_hands(DaVinciCode(jokers=False).view("B1 W4", "B? B3 W?")).count
    16
    """
    if not isinstance(view, DaVinciView) or not view.rows:
        raise ValueError(
            "view must be a player's view of a dealt game of Da Vinci Code, such as "
            f"state.view(0), not a {type(view).__name__}."
        )
    return HiddenHands(view)
