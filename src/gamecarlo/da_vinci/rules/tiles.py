"""The tiles of Da Vinci Code, and how a row of them is written."""

import re
from collections.abc import Sequence
from typing import Any, NamedTuple

COLOURS = ("black", "white")
JOKER = "joker"


class Tile(NamedTuple):
    """One tile of Da Vinci Code, with what the table knows about it.

    Attributes
    ----------
    colour : {"black", "white"}
        Everyone can see it.
    value : int, "joker" or None
        What is written on the tile. In a view, it is None if the player cannot see it.
    shown : bool
        Whether the tile is face up.
    misses : frozenset
        The wrong guesses that have been made at it.

    Examples
    --------
    >>> from gamecarlo import games
    >>> tile = games.DaVinciCode().view("B1 W4", "W?-7-2").rows[1][0]
    >>> tile.colour, tile.value, tile.wrong()
    ('white', None, [2, 7])
    """

    colour: str
    value: Any  # a number, or "joker"
    shown: bool = False
    misses: frozenset[Any] = frozenset()  # the wrong guesses made at it

    @property
    def rank(self) -> int:
        """The tile's place in rising order, from 0 to 25, with the jokers last."""
        if self.value is None:
            raise ValueError(f"{self} is hidden, so its rank is not known.")
        number = 12 if self.value == JOKER else self.value
        return 2 * number + (self.colour == "white")

    def wrong(self) -> list[Any]:
        """List the wrong guesses that have been made at the tile.

        Returns
        -------
        list
            The values, in rising order.
        """
        return sorted(self.misses, key=lambda value: Tile(self.colour, value).rank)

    def __str__(self) -> str:
        misses = "".join(f"-{sign(value)}" for value in self.wrong())
        return f"{self.colour[0].upper()}{sign(self.value)}{'*' * self.shown}{misses}"


def places(row: Sequence[Tile], tile: Tile) -> list[int]:
    """The positions in a row that a tile may take. Only a joker allows several."""
    low, high = 0, len(row)
    if tile.value != JOKER:
        for i, other in enumerate(row):
            if other.value != JOKER and other.rank < tile.rank:
                low = i + 1
            elif other.value != JOKER:
                high = min(high, i)
    return list(range(low, high + 1))


def read_row(text: Any, own: bool) -> tuple[Tile, ...]:
    """Read text such as "B1 W4* B?-7-J". A rival's tile with a value is face up."""
    if not isinstance(text, str) or not 0 < len(text.split()) <= 13:
        raise ValueError(f'A row must be 1 to 13 tiles, as in "B1 W4", not {text!r}.')
    row = []
    for word in text.upper().split():
        found = re.fullmatch(r"([BW])(\d\d?|J|\?)(\*?)((?:-(?:\d\d?|J))*)", word)
        if not found or (found[2] == "?" and (own or found[3])):
            raise ValueError(
                f"{word!r} is not a tile. Write B or W and then its number, J, or "
                "? for a rival's hidden tile. Add * if it is face up, and -3 for each "
                "wrong guess."
            )
        value = None if found[2] == "?" else _value(found[2])
        shown = bool(found[3]) or (value is not None and not own)
        misses = frozenset(map(_value, found[4].split("-")[1:]))
        row.append(Tile(COLOURS[found[1] == "W"], value, shown, misses))
    return tuple(row)


def _value(text: str) -> Any:
    return JOKER if text == "J" else int(text)


def sign(value: Any) -> str:
    """What is written on a tile, or ? if it is hidden."""
    return {None: "?", JOKER: "J"}.get(value, str(value))
