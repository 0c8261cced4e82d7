"""Play a whole game of Da Vinci Code against the search, in a running notebook."""

from typing import Any

import ipywidgets

from gamecarlo._checks import Seed, generator, whole
from gamecarlo._markup import as_html
from gamecarlo.da_vinci.board.tiles import note, rows_of
from gamecarlo.da_vinci.rules.game import DaVinciCode
from gamecarlo.da_vinci.rules.state import Guess, Place
from gamecarlo.da_vinci.rules.tiles import Tile, sign
from gamecarlo.games import CHANCE, TERMINAL
from gamecarlo.search import searcher

RECENT = 8  # moves in the log


class _Game:
    """The reader is player 0. The others, chance and forced placings move at once."""

    def __init__(self, game: DaVinciCode, simulations: int, rng: Seed) -> None:
        self.game, self.rival, self.rng = game, searcher(simulations), generator(rng)
        self.deal()

    def deal(self) -> None:
        self.state, self.log = self.game.deal(rng=self.rng), list[str]()

    def play(self, action: Any) -> None:
        while True:
            before, self.state = self.state, self.state.child(action)
            who = f"Player {before.player}" if before.player else "You"
            if isinstance(action, Guess):
                right = self.state.rows[action.player][action.position].shown
                self.log.append(
                    f"{who}: {_label(action)}? {'Right' if right else 'Wrong'}."
                )
            elif action == "stop":
                self.log.append(f"{who} stopped.")
            state = self.state
            if state.player == CHANCE:
                action = state.sample_chance(self.rng)
            elif state.player == TERMINAL:
                self.log.append(
                    f"Player {state.mover} wins." if state.mover else "You win."
                )
                return
            elif state.player or (state.phase == "place" and len(state.actions()) == 1):
                action = self.rival(state.view(state.player), state.actions(), self.rng)
            else:
                return

    def picture(self) -> str:
        rows = [
            f"<div style='display:flex;flex-wrap:wrap;gap:6px;margin:4px 0'>"
            f"<span style='width:4em'>{name}</span>{''.join(map(_tile, row))}</div>"
            for name, row in rows_of(self.state.view(0))
        ]
        return "".join(rows) + as_html("\n".join(self.log[-RECENT:]))


def _tile(tile: Tile) -> str:
    face, ink = ("#222", "#fff") if tile.colour == "black" else ("#fff", "#000")
    edge = "3px solid #E69F00" if tile.shown else "1px solid #888"
    style = (
        f"display:block;padding:8px 0;border-radius:5px;border:{edge};font-size:18px"
    )
    return (
        "<span style='width:44px;text-align:center;line-height:1.1'>"
        f"<b style='{style};background:{face};color:{ink}'>{sign(tile.value)}</b>"
        f"<small>{note(tile)}</small></span>"
    )


def _label(action: Any) -> str:
    if isinstance(action, Guess):
        whose = f"player {action.player}'s" if action.player else "your"
        return f"{whose} position {action.position} is {action.value}"
    if isinstance(action, Place):
        return f"place it at position {action.position}"
    return action if action == "stop" else f"draw {action}"


def play_code(
    game: DaVinciCode, simulations: int = 20_000, *, rng: Seed = None
) -> ipywidgets.VBox:
    """Play a whole game of Da Vinci Code against the search, in a running notebook.

    Parameters
    ----------
    game : DaVinciCode
        The rules. You are player 0.
    simulations : int, default 20,000
        The budget of `search.mcts` for each move of each rival.
    rng : int or numpy.random.Generator, optional
        A seed or a generator. The same seed gives the same result.

    Returns
    -------
    ipywidgets.VBox
        The tiles, a log of the last moves, and a menu of your legal moves.

    Examples
    --------
    >>> from gamecarlo import games, show
    >>> board = show.play_code(games.DaVinciCode(), simulations=1_000, rng=1)
    """
    if not isinstance(game, DaVinciCode):
        raise ValueError(f"game must be a games.DaVinciCode(), not {game!r}.")
    table = _Game(game, whole("simulations", simulations), rng)
    report, menu = ipywidgets.HTML(), ipywidgets.Dropdown()
    play, again = (ipywidgets.Button(description=name) for name in ("play", "new game"))

    def display() -> None:
        actions = table.state.actions() if table.state.player == 0 else ()
        report.value, menu.options = table.picture(), [(_label(a), a) for a in actions]
        menu.index, play.disabled = 0 if actions else None, not actions

    def press(button: ipywidgets.Button) -> None:
        if button is again:
            table.deal()
        elif menu.value is not None:
            table.play(menu.value)
        display()

    play.on_click(press)
    again.on_click(press)
    display()
    row = ipywidgets.HBox([menu, play, again], layout={"flex_flow": "row wrap"})
    return ipywidgets.VBox([report, row])
