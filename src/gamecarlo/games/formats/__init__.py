"""Games in files: payoff tables in CSV, and Gambit's .nfg and .efg."""

import json
import os
from collections.abc import Callable
from functools import partial
from typing import Any

from gamecarlo._checks import option
from gamecarlo._files import as_path, write_text
from gamecarlo.games.formats import efg, nfg, sheet
from gamecarlo.games.normal_form import NormalFormGame
from gamecarlo.games.profiles import require_normal_form

MAX_BYTES = 10_000_000
SHEETS = (".csv", ".tsv")


def read_game(path: str | os.PathLike[str], *, decimal: str | None = None) -> Any:
    """Read a game from a spreadsheet's CSV file, or from one of Gambit's formats.

    The ending of the file's name gives the format:

    - `.csv` or `.tsv` holds a table for two players. The header row names the column
      player's actions, and the first column the row player's. A cell holds a pair such
      as `(3, 2)`, with the row player's payoff first, or in a zero-sum game that payoff
      alone. Commas, semicolons or tabs separate the cells. Titles above the table and
      blank rows are skipped, and a table of bare numbers needs no labels.
    - `.nfg` holds a table for 1 to 20 players.
    - `.efg` holds a tree for 1 to 20 players. An information set is a tuple of its
      name, or is like `("set 3",)` if it has none.

    Numbers are read exactly, so 0.1 becomes the Fraction 1/10.

    Parameters
    ----------
    path : str or path-like
        The file, of up to 10 MB. A table may have 500,000 payoffs. A tree may have
        500,000 nodes, and 10,000 moves in one play.
    decimal : {".", ","}, optional
        The decimal mark of a `.csv` or `.tsv` file. By default it is worked out from
        the cells. Give it if a cell such as `3,2` could be a pair or the number 3.2.

    Returns
    -------
    NormalFormGame or TreeGame
        A tree game for an `.efg` file, and otherwise a normal-form game.

    Raises
    ------
    ValueError
        If the content is faulty or ambiguous. The message gives the line.

    Examples
    --------
    >>> from pathlib import Path
    >>> from gamecarlo import games
    >>> _ = Path("duel.csv").write_text(",left,right\\nleft,0.5,1\\nright,2/3,0")
    >>> game = games.read_game("duel.csv")
    >>> game.action_names[1]
    ('left', 'right')
    >>> game.exact_payoffs[0].tolist()
    [[Fraction(1, 2), 1], [Fraction(2, 3), 0]]
    """
    source = as_path(path)
    if decimal is not None:
        option("decimal", decimal, (".", ","))
    readers: dict[str, Callable[[str], Any]] = {".nfg": nfg.read, ".efg": efg.read}
    readers |= dict.fromkeys(SHEETS, partial(sheet.read, decimal=decimal))
    if source.suffix.lower() not in readers:
        raise ValueError(
            f"{source} must end in .csv, .tsv, .nfg or .efg. In a spreadsheet, choose "
            "Save As, and CSV."
        )
    with source.open("rb") as file:
        content = file.read(MAX_BYTES + 1)
    if len(content) > MAX_BYTES:
        raise ValueError(f"{source} is over the limit of {MAX_BYTES:,} bytes.")
    try:
        return readers[source.suffix.lower()](_decode(content))
    except ValueError as error:
        raise ValueError(f"{source}, {error}") from None


def write_game(game: NormalFormGame, path: str | os.PathLike[str]) -> None:
    """Write a normal-form game to a CSV file, or in Gambit's `.nfg` format.

    `read_game` gives back the same payoffs and labels, except that a CSV file has no
    place for the game's `name`. In a CSV file, a label that a spreadsheet could take
    for a formula is written behind an apostrophe.

    Parameters
    ----------
    game : NormalFormGame
        The game. For a CSV file it must have two players.
    path : str or path-like
        The file, whose name must end in `.csv` or `.nfg`. An existing file is replaced,
        unless the writing fails.

    Examples
    --------
    >>> from gamecarlo import games
    >>> games.write_game(games.stag_hunt(), "hunt.nfg")
    >>> games.read_game("hunt.nfg").exact_payoffs[0].tolist()
    [[4, 0], [3, 3]]
    """
    require_normal_form(game)
    writers = {".csv": sheet.write, ".nfg": nfg.write}
    if (kind := as_path(path).suffix.lower()) not in writers:
        raise ValueError(f"{path} must end in .csv or .nfg.")
    write_text(path, writers[kind](game))


def _decode(content: bytes) -> str:
    """Decode a file as UTF-8, -16 or -32, or failing that as Windows-1252."""
    try:
        text = content.decode(json.detect_encoding(content))
    except UnicodeDecodeError:
        text = content.decode("cp1252", "replace")
    if "\0" in text or text.startswith("PK\3\4"):
        raise ValueError("line 1: this is not text. Save a workbook as CSV first.")
    return text.replace("\r\n", "\n").replace("\r", "\n")
