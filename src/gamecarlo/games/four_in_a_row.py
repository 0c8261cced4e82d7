"""Connect Four, which is also the model for writing an `IntegerGame` of your own."""

from typing import Any

from gamecarlo.games.integer_game import IntegerGame
from gamecarlo.games.tree import TERMINAL

COLUMNS, ROWS = 7, 6
DIAGONALS = COLUMNS + ROWS - 1  # in each of the two directions
LINES = ROWS + COLUMNS + 2 * DIAGONALS

# The entries of the state.
TURNS = 0  # how many pieces have been played
WINNER = 1  # 1 + the winning player, or 0 while there is none
HEIGHT = 2  # + column: how many pieces it holds
PIECES = HEIGHT + COLUMNS  # + LINES * player + line: their pieces along it, as bits


def mover(state: Any) -> int:
    if state[WINNER] or state[TURNS] == ROWS * COLUMNS:
        return TERMINAL
    return state[TURNS] & 1


def is_legal(state: Any, column: int) -> bool:
    return state[HEIGHT + column] < ROWS


def add_piece(state: Any, player: int, line: int, place: int) -> None:
    """Put a piece at this place along a line, and see whether it makes four."""
    bits = state[PIECES + LINES * player + line] | 1 << place
    state[PIECES + LINES * player + line] = bits
    if bits & bits >> 1 & bits >> 2 & bits >> 3:
        state[WINNER] = 1 + player


def play(state: Any, column: int) -> None:
    player, row = state[TURNS] & 1, state[HEIGHT + column]
    rising, falling = column - row + ROWS - 1, column + row  # its two diagonals
    add_piece(state, player, row, column)
    add_piece(state, player, ROWS + column, row)
    add_piece(state, player, ROWS + COLUMNS + rising, column)
    add_piece(state, player, ROWS + COLUMNS + DIAGONALS + falling, column)
    state[HEIGHT + column] += 1
    state[TURNS] += 1


def payoff(state: Any, player: int) -> int:
    if not state[WINNER]:
        return 1  # a draw
    return 2 if state[WINNER] == 1 + player else 0


def describe(state: Any) -> str:
    def cell(row: int, column: int) -> str:
        first, second = (state[PIECES + LINES * i + row] >> column & 1 for i in (0, 1))
        return "X" if first else "O" if second else "."

    rows = [[cell(row, column) for column in range(COLUMNS)] for row in range(ROWS)]
    return "\n".join(" ".join(row) for row in reversed(rows))


def connect_four() -> IntegerGame:
    """Make the game of Connect Four, on a board of 7 columns and 6 rows.

    The players drop pieces into columns in turn, and the first to have four in a row,
    a column or a diagonal wins. A win pays 1, and a full board pays each a half.

    Returns
    -------
    IntegerGame
        The game, whose actions are the columns 0 to 6.

    Examples
    --------
    >>> from gamecarlo import games
    >>> print(games.connect_four().root().child(3).child(3).child(4))
    . . . . . . .
    . . . . . . .
    . . . . . . .
    . . . . . . .
    . . . O . . .
    . . . X X . .
    """
    start = [0] * (PIECES + 2 * LINES)
    return IntegerGame(
        start, COLUMNS, mover, is_legal, play, payoff, max_payoff=2, describe=describe
    )
