"""A moment in Da Vinci Code, and the rules that lead from one to the next."""

from dataclasses import dataclass, field, replace
from fractions import Fraction
from typing import Any, NamedTuple, TypeAlias

import numpy as np

from gamecarlo.da_vinci.rules.tiles import COLOURS, JOKER, Tile, places
from gamecarlo.games.tree import CHANCE, TERMINAL, State

Rows: TypeAlias = tuple[tuple[Tile, ...], ...]


class Guess(NamedTuple):
    """Name the value of a rival's hidden tile. Positions count from 0, on the left."""

    player: int
    position: int
    value: Any


class Place(NamedTuple):
    """Put the drawn tile at this position of your row."""

    position: int


@dataclass(frozen=True)
class DaVinciView:
    """All that `player` knows. A tile that they cannot see has the value None.

    `phase` is "draw", "guess", "again" (guess or stop) or "place" while someone moves.
    `pool` counts the black and the white tiles in it. `history` lists all actions.
    """

    game: Any = field(repr=False)
    player: int
    mover: int
    phase: str
    rows: Rows
    drawn: Tile | None
    pool: tuple[int, ...]
    history: tuple[Any, ...] = field(default=(), repr=False)

    def actions(self) -> tuple[Any, ...]:
        """What the player may do. A value that everyone knows is wrong is barred."""
        if self.mover != self.player:
            return ()
        if self.phase == "draw":
            return tuple(c for c, n in zip(COLOURS, self.pool, strict=True) if n)
        if self.phase == "place" and self.drawn:
            return tuple(map(Place, places(self.rows[self.player], self.drawn)))
        shown = {tile[:2] for row in self.rows for tile in row if tile.shown}
        guesses = [
            Guess(player, position, value)
            for player, position, tile in self.hidden()
            for value in self.game.values
            if value not in tile.misses and (tile.colour, value) not in shown
        ]
        return (*guesses, "stop") if self.phase == "again" else tuple(guesses)

    def hidden(self) -> list[tuple[int, int, Tile]]:
        """The owner, position and outside of each tile that the player cannot see."""
        return [
            (player, position, tile)
            for player, row in enumerate(self.rows)
            for position, tile in enumerate(row)
            if tile.value is None
        ]

    def unseen(self) -> list[Tile]:
        """The tiles that are in the pool or hidden in a rival's row, in order."""
        seen = {tile[:2] for row in (*self.rows, [self.drawn]) for tile in row if tile}
        return [tile for tile in self.game.tiles if tile[:2] not in seen]

    def __str__(self) -> str:
        lines = [
            f"{'you' if i == self.player else f'player {i}':>8}  "
            + " ".join(map(str, row))
            for i, row in enumerate(self.rows)
        ]
        return "\n".join(lines + [f"   drawn  {self.drawn}"] * bool(self.drawn))


@dataclass(frozen=True)
class DaVinciState(State):
    game: Any = field(repr=False, compare=False)
    rows: Rows = ()
    pool: tuple[Tile, ...] = ()
    mover: int = 0
    phase: str = "deal"  # or "draw", "take", "guess", "again", "place", "over"
    drawn: Tile | None = None
    history: tuple[Any, ...] = field(default=(), compare=False, repr=False)

    @property
    def player(self) -> int:
        if self.phase in ("deal", "take"):
            return CHANCE
        return TERMINAL if self.phase == "over" else self.mover

    def chances(self) -> dict[Tile, Fraction] | None:
        if self.phase == "deal":
            return None  # there are too many
        tiles = self._on_offer()
        return dict.fromkeys(tiles, Fraction(1, len(tiles)))

    def sample_chance(self, rng: np.random.Generator) -> Any:
        if self.phase == "take":
            tiles = self._on_offer()
            return tiles[int(rng.random() * len(tiles))]
        rows: list[list[Tile]] = [[] for _ in range(self.game.players)]
        order = rng.permutation(len(self.pool))[: len(rows) * self.game.hand]
        dealt = [(i % len(rows), self.pool[k]) for i, k in enumerate(order)]
        for player, tile in sorted(dealt, key=lambda pair: pair[1].rank):
            spots = places(rows[player], tile)
            rows[player].insert(spots[rng.integers(len(spots))], tile)
        return tuple(map(tuple, rows))

    def actions(self) -> tuple[Any, ...]:
        return self.view(self.mover).actions()

    def child(self, action: Any) -> "DaVinciState":
        if self.phase == "deal":
            dealt = {tile for row in action for tile in row}
            pool = tuple(tile for tile in self.pool if tile not in dealt)
            return replace(self, rows=action, pool=pool)._turn_of(0)
        if self.phase == "take":
            if action not in self._on_offer():
                raise ValueError(f"The pool does not offer {action!r}.")
            pool = tuple(tile for tile in self.pool if tile != action)
            return replace(self, pool=pool, drawn=action, phase="guess")
        legal = self.actions()
        if not isinstance(action, str | tuple) or action not in legal:
            raise ValueError(
                f"{action!r} is not legal in the phase {self.phase!r}. "
                "Choose from state.actions()."
            )
        action = legal[legal.index(action)]  # a plain tuple becomes a Guess or a Place
        now = replace(self, history=(*self.history, action))
        if self.phase == "draw":
            return replace(now, drawn=Tile(action, None), phase="take")
        if self.phase == "place":
            placed = now._with(self.mover, action.position, self.drawn, insert=True)
            return placed._turn_of(self.mover + 1)
        return now._finish() if action == "stop" else now._guess(*action)

    def _guess(self, player: int, position: int, value: Any) -> "DaVinciState":
        tile = self.rows[player][position]
        if tile.value == value:
            now = self._show(player, position)
            if len(now._alive()) == 1:
                return replace(now, phase="over")  # and the mover has won
            return (
                replace(now, phase="again") if self.game.guess_again else now._finish()
            )
        now = self._with(player, position, tile._replace(misses=tile.misses | {value}))
        if self.drawn:
            return replace(now, drawn=self.drawn._replace(shown=True))._finish()
        if self.game.empty_pool == "reveal":
            own = [tile.shown for tile in self.rows[self.mover]]
            now = now._show(self.mover, own.index(False))
        return now._finish()

    def _finish(self) -> "DaVinciState":
        if self.drawn:
            return replace(self, phase="place")
        return self._turn_of(self.mover + 1)

    def _turn_of(self, player: int) -> "DaVinciState":
        """The start of this player's turn, or the next one's who is still in."""
        alive = self._alive()
        phase = "over" if len(alive) == 1 else "draw" if self.pool else "guess"
        mover = next((i for i in alive if i >= player), alive[0])
        return replace(self, mover=mover, phase=phase, drawn=None)

    def _show(self, player: int, position: int) -> "DaVinciState":
        colour, value = self.rows[player][position][:2]
        return self._with(player, position, Tile(colour, value, shown=True))

    def _with(
        self, player: int, position: int, tile: Any, insert: bool = False
    ) -> "DaVinciState":
        rows, row = list(self.rows), self.rows[player]
        rows[player] = (*row[:position], tile, *row[position + (not insert) :])
        return replace(self, rows=tuple(rows))

    def _alive(self) -> list[int]:
        return [i for i, row in enumerate(self.rows) if not all(t.shown for t in row)]

    def _on_offer(self) -> list[Tile]:
        return [t for t in self.pool if self.drawn and t.colour == self.drawn.colour]

    def payoffs(self) -> tuple[int, ...]:
        return tuple(int(self._alive() == [i]) for i in range(self.game.players))

    def view(self, player: int) -> DaVinciView:
        if player not in range(self.game.players):
            raise ValueError(
                f"player must be from 0 to {self.game.players - 1}, not {player!r}."
            )

        def seen(tile: Tile, owner: int) -> Tile:
            if tile.shown or owner == player:
                return tile
            return Tile(tile.colour, None, False, tile.misses)

        rows = tuple(tuple(seen(t, i) for t in row) for i, row in enumerate(self.rows))
        black = sum(tile.colour == "black" for tile in self.pool)
        drawn, pool = self.drawn and seen(self.drawn, self.mover), len(self.pool)
        facts = self.player, self.phase, rows, drawn, (black, pool - black)
        return DaVinciView(self.game, player, *facts, self.history)


def in_order(row: tuple[Tile, ...]) -> bool:
    """Whether the numbers that can be read in a row rise from left to right."""
    ranks = [tile.rank for tile in row if tile.value not in (None, JOKER)]
    return ranks == sorted(ranks)
