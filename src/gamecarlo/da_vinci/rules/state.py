"""A moment in Da Vinci Code, and the rules that lead from one to the next."""

from dataclasses import dataclass, field, replace
from fractions import Fraction
from typing import Any, NamedTuple, TypeAlias

import numpy as np

from gamecarlo.da_vinci.rules.tiles import COLOURS, JOKER, Tile, places
from gamecarlo.games.tree import CHANCE, TERMINAL, State

Rows: TypeAlias = tuple[tuple[Tile, ...], ...]


class Guess(NamedTuple):
    """An action in Da Vinci Code: name the value of a rival's hidden tile.

    Parameters
    ----------
    player : int
        The rival.
    position : int
        The tile's place in their row, counting from 0 on the left.
    value : int or "joker"
        What you say is written on it.

    Examples
    --------
    >>> from gamecarlo import games
    >>> view = games.DaVinciCode().view("B1 W4", "B? W?", drawn="W6")
    >>> games.Guess(player=1, position=0, value=5) in view.actions()
    True
    """

    player: int
    position: int
    value: Any


class Place(NamedTuple):
    """An action in Da Vinci Code: put the drawn tile into your own row.

    There is a choice of places only if the tile is a joker, or belongs next to one.

    Parameters
    ----------
    position : int
        The place that the tile takes, counting from 0 on the left.

    Examples
    --------
    >>> from gamecarlo import exact, games
    >>> view = games.DaVinciCode().view("B1 W4", "B0 W?", drawn="WJ", again=True)
    >>> exact.hidden_hands(view)[0].child("stop").actions()
    (Place(position=0), Place(position=1), Place(position=2))
    """

    position: int


@dataclass(frozen=True)
class DaVinciView:
    """All that one player knows in a game of Da Vinci Code.

    Get one from `state.view(player)`, or from text with `DaVinciCode.view`.

    Attributes
    ----------
    game : DaVinciCode
        The rules.
    player : int
        Whose view this is.
    mover : int
        Who moves next: a player, `CHANCE` or `TERMINAL`.
    phase : str
        While a player moves: "draw", "guess", "again" (guess again or stop) or "place".
    rows : tuple of tuple of Tile
        Each player's row. A tile that this player cannot see has the value None.
    drawn : Tile or None
        The tile that the mover has drawn and not yet placed.
    pool : tuple of int
        How many black tiles, and how many white, are left to draw.
    history : tuple
        All the players' actions so far.

    Examples
    --------
    >>> from gamecarlo import games
    >>> view = games.DaVinciCode().deal(rng=1).view(0)
    >>> view.phase, sum(view.pool), len(view.hidden())
    ('draw', 18, 4)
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
        """List what the player may do.

        A guess is not allowed if everyone knows that it is wrong, because that tile is
        face up, or the same guess has already failed.

        Returns
        -------
        tuple
            Colours to draw, guesses and "stop", or places. It is empty on another's
            move.
        """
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
        """List the tiles in the rivals' rows that the player cannot see.

        Returns
        -------
        list of tuple
            For each: its owner, its position, and the Tile, whose value is None.
        """
        return [
            (player, position, tile)
            for player, row in enumerate(self.rows)
            for position, tile in enumerate(row)
            if tile.value is None
        ]

    def unseen(self) -> list[Tile]:
        """List the tiles that are either in the pool or hidden in a rival's row.

        Returns
        -------
        list of Tile
            In rising order, with the jokers last.
        """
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
    """A moment in a game of Da Vinci Code, with nothing hidden. It is a `State`.

    Attributes
    ----------
    game : DaVinciCode
        The rules.
    rows : tuple of tuple of Tile
        Each player's row, from the left.
    pool : tuple of Tile
        The tiles that are left to draw.
    mover : int
        Whose turn it is. Once the game is over, the winner.
    phase : str
        "deal" or "take" when chance deals the rows or picks the drawn tile; "draw",
        "guess", "again" or "place" when a player moves; and "over" at the end.
    drawn : Tile or None
        The tile that the mover has drawn and not yet placed.
    history : tuple
        All the players' actions so far.

    Examples
    --------
    >>> from gamecarlo import games
    >>> state = games.DaVinciCode().deal(rng=1).child("black")
    >>> state.phase, state.player == games.CHANCE
    ('take', True)
    """

    game: Any = field(repr=False, compare=False)
    rows: Rows = ()
    pool: tuple[Tile, ...] = ()
    mover: int = 0
    phase: str = "deal"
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
        tiles = self._drawable()
        return dict.fromkeys(tiles, Fraction(1, len(tiles)))

    def sample_chance(self, rng: np.random.Generator) -> Any:
        if self.phase == "take":
            tiles = self._drawable()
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
            return replace(self, rows=action, pool=pool)._start_turn(0)
        if self.phase == "take":
            if action not in self._drawable():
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
            placed = now._put(self.mover, action.position, self.drawn, insert=True)
            return placed._start_turn(self.mover + 1)
        return now._end_guessing() if action == "stop" else now._guess(*action)

    def _guess(self, player: int, position: int, value: Any) -> "DaVinciState":
        tile = self.rows[player][position]
        if tile.value == value:
            now = self._show(player, position)
            if len(now._players_in()) == 1:
                return replace(now, phase="over")  # and the mover has won
            return (
                replace(now, phase="again")
                if self.game.guess_again
                else now._end_guessing()
            )
        now = self._put(player, position, tile._replace(misses=tile.misses | {value}))
        if self.drawn:
            return replace(now, drawn=self.drawn._replace(shown=True))._end_guessing()
        if self.game.empty_pool == "reveal":
            own = [tile.shown for tile in self.rows[self.mover]]
            now = now._show(self.mover, own.index(False))
        return now._end_guessing()

    def _end_guessing(self) -> "DaVinciState":
        if self.drawn:
            return replace(self, phase="place")
        return self._start_turn(self.mover + 1)

    def _start_turn(self, player: int) -> "DaVinciState":
        """Start this player's turn, or if they are out, that of the next who is in."""
        players_in = self._players_in()
        phase = "over" if len(players_in) == 1 else "draw" if self.pool else "guess"
        mover = next((i for i in players_in if i >= player), players_in[0])
        return replace(self, mover=mover, phase=phase, drawn=None)

    def _show(self, player: int, position: int) -> "DaVinciState":
        colour, value = self.rows[player][position][:2]
        return self._put(player, position, Tile(colour, value, shown=True))

    def _put(
        self, player: int, position: int, tile: Any, insert: bool = False
    ) -> "DaVinciState":
        rows, row = list(self.rows), self.rows[player]
        rows[player] = (*row[:position], tile, *row[position + (not insert) :])
        return replace(self, rows=tuple(rows))

    def _players_in(self) -> list[int]:
        return [i for i, row in enumerate(self.rows) if not all(t.shown for t in row)]

    def _drawable(self) -> list[Tile]:
        return [t for t in self.pool if self.drawn and t.colour == self.drawn.colour]

    def payoffs(self) -> tuple[int, ...]:
        return tuple(int(self._players_in() == [i]) for i in range(self.game.players))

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
        return DaVinciView(
            game=self.game,
            player=player,
            mover=self.player,
            phase=self.phase,
            rows=rows,
            drawn=self.drawn and seen(self.drawn, self.mover),
            pool=(black, len(self.pool) - black),
            history=self.history,
        )


def in_order(row: tuple[Tile, ...]) -> bool:
    """Whether the numbers that can be read in a row rise from left to right."""
    ranks = [tile.rank for tile in row if tile.value not in (None, JOKER)]
    return ranks == sorted(ranks)
