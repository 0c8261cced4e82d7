"""Whole games of Incan Gold in a running notebook: play one, or get advice on one."""

from collections.abc import Sequence
from typing import Any

import ipywidgets

from gamecarlo._checks import Seed, generator, is_list
from gamecarlo._markup import as_html
from gamecarlo.games import TERMINAL
from gamecarlo.incan_gold.exact.solution import IncanGoldSolution
from gamecarlo.incan_gold.rules.game import IncanGold
from gamecarlo.incan_gold.rules.state import IncanGoldState
from gamecarlo.montecarlo.grid import entropy_from
from gamecarlo.montecarlo.matches import Failure, as_agent, step, streams

CHOICES = ("stay", "leave")


class _Match:
    """The reader has the first seat. The cards and the others move at once."""

    def __init__(self, game: IncanGold, rivals: Sequence[Any], rng: Seed) -> None:
        self.game, self.rng = game, generator(rng)
        self.agents: Any = [None, *(as_agent(game, "rival", x) for x in rivals)]
        self.deal()

    def deal(self) -> None:
        self.state, self.stream = self.game.root(), streams(entropy_from(self.rng), 0)
        self.rounds: list[list[str]] = [[]]
        self.play(step(self.state, self.agents, self.stream))

    def play(self, move: Any) -> None:
        while True:
            self._note(self.state, after := self.state.child(move))
            self.state = after
            if after.player in (0, TERMINAL):
                return
            move = step(after, self.agents, self.stream)

    def _note(self, before: IncanGoldState, after: IncanGoldState) -> None:
        for event in after.history[len(before.history) :]:
            if not isinstance(event, tuple):
                self.rounds[-1].append(f"{event}{' [bust]' * (event in before.shown)}")
            elif event:
                self.rounds[-1].append(f"[{', '.join(map(_name, event))} left]")
        if before.round < after.round <= self.game.rounds:
            self.rounds.append([])

    def story(self) -> list[str]:
        lines = [f"Round {i}: {', '.join(x)}" for i, x in enumerate(self.rounds, 1)]
        scores = (f"{_name(i)} {n}" for i, n in enumerate(self.state.scores))
        lines.append(f"Banked: {', '.join(scores)}.")
        if self.state.player == TERMINAL:
            best = max(self.state.scores)
            top = [_name(i) for i, n in enumerate(self.state.scores) if n == best]
            return [*lines, f"Most points: {' and '.join(top)}."]
        at = self.state.position(0)
        return [
            *lines,
            f"Your haul is {at.haul}, with {at.path} gems and {at.artifacts} in "
            f"artifacts on the path. The next card is fatal with chance {at.risk:.0%}.",
        ]


def _name(player: int) -> str:
    return f"rival {player}" if player else "you"


def play_match(
    rivals: Sequence[Any], game: IncanGold | None = None, *, rng: Seed = None
) -> ipywidgets.VBox:
    """Play against 1 to 7 players, of any kind that `montecarlo.tournament` takes."""
    if not is_list(rivals) or not 1 <= len(rivals) <= 7:
        raise ValueError("rivals must be a list of 1 to 7 players, such as [policy].")
    game = IncanGold(1 + len(rivals)) if game is None else game
    if not isinstance(game, IncanGold) or game.players != 1 + len(rivals):
        raise ValueError(f"game must be a games.IncanGold(players={1 + len(rivals)}).")
    match, report = _Match(game, rivals, rng), ipywidgets.HTML()
    buttons = [ipywidgets.Button(description=name) for name in (*CHOICES, "new game")]

    def press(button: ipywidgets.Button | None) -> None:
        try:
            if button is buttons[-1]:
                match.deal()
            elif button and match.state.player == 0:
                match.play(button.description)
            lines = match.story()
        except Failure as failure:  # or it would vanish into JupyterLab's log
            lines = [f"{_name(failure.args[0])} failed with {failure.args[1]}"]
        report.value = as_html("\n".join(lines))
        buttons[0].disabled = buttons[1].disabled = match.state.player != 0

    for button in buttons:
        button.on_click(press)
    press(None)
    return ipywidgets.VBox([report, ipywidgets.HBox(buttons)])


def adviser(solution: IncanGoldSolution) -> ipywidgets.VBox:
    """A form for the cards on the table, which answers with the exact advice."""
    if not isinstance(solution, IncanGoldSolution):
        raise ValueError("solution must come from exact.solve_incan_gold.")
    game, number, text = solution.game, ipywidgets.IntText, ipywidgets.Text
    fields = {
        "cards": ("Cards so far, in order", text(str(game.treasures[-1]))),
        "rivals_left_after": ("Rival left after card (0: inside)", number(0)),
        "lead": ("Your lead as the round began", number(0)),
        "round": ("Round", number(1)),
        "removed": ("Hazards that ended earlier rounds", text("")),
        "artifacts": (
            "Artifacts in the deck as it began",
            number(len(game.artifacts[:1])),
        ),
        "claimed": ("Artifacts claimed before it", number(0)),
    }
    report = ipywidgets.HTML()

    def update(change: Any = None) -> None:
        given = {name: box.value for name, (_, box) in fields.items()}
        given["rivals_left_after"] = given["rivals_left_after"] or None
        try:
            words = f"Against perfect play, {solution.advice(game.position(**given))}."
        except ValueError as error:
            words = str(error)
        report.value = as_html(words)

    for label, box in fields.values():
        box.description, box.continuous_update = label, False
        box.style.description_width, box.layout.width = "16em", "min(100%, 36em)"
        box.observe(update, "value")
    update()
    return ipywidgets.VBox([*(box for _, box in fields.values()), report])
