"""Pictures for Incan Gold: the cards of a round, and a card of advice."""

import textwrap
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import FancyBboxPatch

from gamecarlo._checks import is_list
from gamecarlo.games import CHANCE
from gamecarlo.incan_gold.rules.game import IncanGold
from gamecarlo.incan_gold.rules.state import ARTIFACT, Card
from gamecarlo.show.theme import OKABE_ITO, canvas

MAX_CARDS = 8
ROW_NAMES = ("haul, each", "on the path", "leave alone for")


class CardStyle(NamedTuple):
    """How one kind of card looks. Each has a shape as well as a colour of its own."""

    marker: str
    marker_size: int
    background: str
    outline: str


TREASURE_STYLE = CardStyle("D", 24, "#E1F3EC", OKABE_ITO["green"])
HAZARD_STYLE = CardStyle("^", 28, "#FBE5D6", OKABE_ITO["vermillion"])
ARTIFACT_STYLE = CardStyle("*", 34, "#FDF1D8", OKABE_ITO["orange"])


def turned_cards(game: IncanGold, cards: Sequence[Any]) -> Figure:
    """Draw the cards of a first round of Incan Gold, and what each one does.

    Everyone stays throughout. Under each card are the haul of each player, the gems on
    the path, and the points that a player would bank by leaving alone.

    Parameters
    ----------
    game : IncanGold
        The game, which gives the deck and the number of players.
    cards : sequence of int and str
        From 1 to 8 cards in order, such as `[7, "snake", "artifact"]`. Only the last
        may end the round.

    Returns
    -------
    matplotlib.figure.Figure
        The cards in a row, above a small table.

    Examples
    --------
    The second snake ends this round, and the figure says so.

    >>> from gamecarlo import games, show
    >>> figure = show.turned_cards(games.IncanGold(), [7, "snake", 4, "snake"])
    >>> "bust" in [text.get_text() for text in figure.axes[0].texts]
    True
    """
    if (
        not isinstance(game, IncanGold)
        or not is_list(cards)
        or not 0 < len(cards) <= MAX_CARDS
    ):
        raise ValueError(
            f"Give a games.IncanGold, and a list of 1 to {MAX_CARDS} cards."
        )
    columns = _table_columns(game, cards)
    heights = [-0.45 - 0.42 * row for row in range(len(ROW_NAMES))]
    with canvas(height=2.7) as (figure, ax):
        for x, (card, column) in enumerate(zip(cards, columns, strict=True)):
            _draw_card(ax, x, card)
            for y, entry in zip(heights, column, strict=True):
                ax.text(x, y, str(entry), ha="center", size=11)
        for y, name in zip(heights, ROW_NAMES, strict=True):
            ax.text(-0.5, y, name, ha="right", size=10.5)
        ax.set(xlim=(-2.1, len(cards) - 0.5), ylim=(-1.45, 1.8))
        ax.axis("off")
    return figure


def _table_columns(game: IncanGold, cards: Sequence[Card]) -> list[list[Any]]:
    """Play the cards with everyone staying. Give each card's entry in each row."""
    state = game.root()
    columns: list[list[Any]] = []
    for card in cards:
        if state.round > 1:
            raise ValueError(f"cards goes on after the round has ended, at {card!r}.")
        before, state = state, state.child(card)
        if state.round > 1:
            columns.append(["bust" if card in before.shown else "out", "", ""])
            continue
        position = state.position(0)
        at_stake = position.haul + position.path + position.artifacts
        columns.append([position.haul, position.path, at_stake])
        while state.player != CHANCE:
            state = state.child("stay")
    return columns


def _draw_card(ax: Axes, x: float, card: Card) -> None:
    if card == ARTIFACT:
        style, symbol, name = ARTIFACT_STYLE, "", ARTIFACT
    elif isinstance(card, str):
        style, symbol, name = HAZARD_STYLE, "!", card
    else:
        style, symbol, name = TREASURE_STYLE, str(card), "gems"
    box = FancyBboxPatch((x - 0.36, 0.1), 0.72, 1.5, "round,pad=0.07", lw=1.5)
    ax.add_patch(box).set(facecolor=style.background, edgecolor=style.outline)
    ax.plot(
        x, 1.05, style.marker, ms=style.marker_size, mfc="w", mec=style.outline, mew=2
    )
    height = 0.97 if style is HAZARD_STYLE else 1.03  # a triangle is wider lower down
    ax.text(x, height, symbol, ha="center", va="center", weight="bold")
    ax.text(x, 0.3, name, ha="center", size=10)


def strategy_card(
    title: str, columns: Mapping[str, Sequence[Any]], notes: Sequence[str]
) -> Figure:
    """Draw a small table and some notes in a frame, to print and take to a game.

    Parameters
    ----------
    title : str
        The heading at the top of the card.
    columns : dict of str to sequence
        Each column's heading and its entries. All must have the same length.
    notes : sequence of str
        Paragraphs to go under the table. They are wrapped to fit.

    Returns
    -------
    matplotlib.figure.Figure
        The card, which is as tall as its contents need.

    Examples
    --------
    >>> from gamecarlo import show
    >>> columns = {"Hazards": [1, 2, 3], "Leave at": [30, 20, 12]}
    >>> figure = show.strategy_card("When to leave", columns, ["Count your haul."])
    >>> [text.get_text() for text in figure.axes[0].texts][:5]
    ['When to leave', 'Hazards', '1', '2', '3']
    """
    table = [[str(name), *map(str, values)] for name, values in columns.items()]
    if len({len(column) for column in table}) != 1 or not is_list(notes):
        raise ValueError("Give columns of one length, and a list of notes.")
    text = "\n\n".join(textwrap.fill(str(note), 64) for note in notes)
    # Heights are measured down from the top, in rows of the table.
    notes_top = len(table[0]) + 2.6
    bottom = notes_top + 0.72 * (text.count("\n") + 1) + 0.3
    with canvas(height=0.3 * bottom + 0.2) as (figure, ax):
        ax.text(0.5, 0.8, title, ha="center", va="center", size=14, weight="bold")
        for column, (heading, *entries) in enumerate(table):
            x = 0.03 + 0.94 * (column + 0.5) / len(table)
            ax.text(x, 2.2, textwrap.fill(heading, 14), ha="center", va="center")
            for row, entry in enumerate(entries):
                ax.text(x, row + 3.6, entry, ha="center", va="center", weight="bold")
        ax.hlines([3, notes_top - 0.4], 0.03, 0.97, color="0.5", lw=1)
        ax.text(0.04, notes_top, text, va="top", size=11, linespacing=1.25)
        ax.set(xlim=(0, 1), ylim=(bottom, 0), xticks=[], yticks=[])
        ax.spines[:].set(visible=True, color=OKABE_ITO["blue"], linewidth=2)
    return figure
