"""Pictures for Incan Gold: the cards of a round, and a card of advice."""

import textwrap
from collections.abc import Mapping, Sequence
from typing import Any

from matplotlib.figure import Figure
from matplotlib.patches import FancyBboxPatch

from gamecarlo._checks import is_list
from gamecarlo.games import CHANCE
from gamecarlo.incan_gold.rules.game import IncanGold
from gamecarlo.incan_gold.rules.state import ARTIFACT
from gamecarlo.show.theme import OKABE_ITO, canvas

MAX_CARDS = 8
LOOKS = {  # a shape as well as a colour
    "treasure": ("D", "#E1F3EC", OKABE_ITO["green"], 24),
    "hazard": ("^", "#FBE5D6", OKABE_ITO["vermillion"], 28),
    "artifact": ("*", "#FDF1D8", OKABE_ITO["orange"], 34),
}


def turned_cards(game: IncanGold, cards: Sequence[Any]) -> Figure:
    """Up to 8 cards of a first round in which all stay, and what each card does."""
    if (
        not isinstance(game, IncanGold)
        or not is_list(cards)
        or not 0 < len(cards) <= MAX_CARDS
    ):
        raise ValueError(
            f"Give a games.IncanGold, and a list of 1 to {MAX_CARDS} cards."
        )
    state = game.root()
    with canvas(height=2.7) as (figure, ax):
        for x, card in enumerate(cards):
            if state.round > 1:
                raise ValueError(
                    f"cards goes on after the round has ended, at {card!r}."
                )
            before, state = state, state.child(card)
            kind = "hazard" if isinstance(card, str) else "treasure"
            marker, tint, colour, size = LOOKS["artifact" if card == ARTIFACT else kind]
            box = FancyBboxPatch((x - 0.36, 0.1), 0.72, 1.5, "round,pad=0.07", lw=1.5)
            ax.add_patch(box).set(facecolor=tint, edgecolor=colour)
            ax.plot(x, 1.05, marker, ms=size, mfc="white", mec=colour, mew=2)
            sign = {"treasure": card, "hazard": "!" * (card != ARTIFACT)}[kind]
            ax.text(
                x,
                1.03 - 0.06 * (kind == "hazard"),
                str(sign),
                ha="center",
                va="center",
                weight="bold",
            )
            ax.text(
                x, 0.3, "gems" if kind == "treasure" else card, ha="center", size=10
            )
            now = state.position(0)
            facts = [now.haul, now.path, now.haul + now.path + now.artifacts]
            if state.round > 1:
                facts = ["bust" if card in before.shown else "out", "", ""]
            for row, fact in enumerate(facts):
                ax.text(x, -0.45 - 0.42 * row, str(fact), ha="center", size=11)
            while state.round == 1 and state.player != CHANCE:
                state = state.child("stay")
        for row, name in enumerate(["haul, each", "on the path", "leave alone for"]):
            ax.text(-0.5, -0.45 - 0.42 * row, name, ha="right", size=10.5)
        ax.set(xlim=(-2.1, len(cards) - 0.5), ylim=(-1.45, 1.8))
        ax.axis("off")
    return figure


def strategy_card(
    title: str, columns: Mapping[str, Sequence[Any]], notes: Sequence[str]
) -> Figure:
    """A small table and some sentences in a frame, to print and take to a game."""
    cells = [[str(name), *map(str, values)] for name, values in columns.items()]
    if len({len(column) for column in cells}) != 1 or not is_list(notes):
        raise ValueError("Give columns of one length, and a list of notes.")
    text = "\n\n".join(textwrap.fill(str(note), 64) for note in notes)
    below = len(cells[0]) + 2.6
    rows = below + 0.72 * (text.count("\n") + 1) + 0.3
    with canvas(height=0.3 * rows + 0.2) as (figure, ax):
        ax.text(0.5, 0.8, title, ha="center", va="center", size=14, weight="bold")
        for x, (head, *values) in enumerate(cells):
            middle = 0.03 + 0.94 * (x + 0.5) / len(cells)
            ax.text(middle, 2.2, textwrap.fill(head, 14), ha="center", va="center")
            for y, value in enumerate(values):
                ax.text(middle, y + 3.6, value, ha="center", va="center", weight="bold")
        ax.hlines([3, below - 0.4], 0.03, 0.97, color="0.5", lw=1)
        ax.text(0.04, below, text, va="top", size=11, linespacing=1.25)
        ax.set(xlim=(0, 1), ylim=(rows, 0), xticks=[], yticks=[])
        ax.spines[:].set(visible=True, color=OKABE_ITO["blue"], linewidth=2)
    return figure
