"""Play a round of Incan Gold against its solution, and see what each choice costs."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

import ipywidgets
import numpy as np

from gamecarlo._checks import Seed, generator, whole
from gamecarlo._markup import as_html
from gamecarlo.games import CHANCE, TERMINAL
from gamecarlo.incan_gold.exact.solution import IncanGoldSolution
from gamecarlo.incan_gold.rules.state import IncanGoldState
from gamecarlo.show.diagram import number
from gamecarlo.show.widgets import Widget, named_cases

CHOICES = ("stay", "leave")


@dataclass(frozen=True)
class _Table:
    """The reader has the first seat. Cards and the rival move by `rng`."""

    solution: IncanGoldSolution
    rng: np.random.Generator

    def __post_init__(self) -> None:
        if not isinstance(self.solution, IncanGoldSolution):
            raise ValueError("solution must come from exact.solve_incan_gold.")

    def start(self, lead: Any) -> IncanGoldState:
        game = self.solution.game
        return self._run((game if lead is None else replace(game, lead=lead)).root())

    def choose(
        self, state: IncanGoldState, choice: str
    ) -> tuple[IncanGoldState, float, str]:
        """The reader's next turn or the end, the choice's cost, and a remark on it."""
        advice = self.solution.advice(state.position(0))
        cost = float(max(advice.stay, advice.leave) - getattr(advice, choice))
        remark = (
            f"Staying was worth {advice.stay:z.3f} and leaving {advice.leave:z.3f}, "
            f"so your choice cost {cost:.3f}."
        )
        if 0 < advice.chance < 1:
            remark += f" Perfect play leaves {advice.chance:.0%} of the time."
        return self._run(state.child(choice)), cost, remark.replace("-", "−")

    def describe(self, state: IncanGoldState, cost: float) -> str:
        story = []
        for step in state.history:
            if not isinstance(step, tuple):
                story.append(str(step))
            elif step:
                story.append(
                    {(0,): "[you left]", (1,): "[rival left]"}.get(step, "[both left]")
                )
        if state.player == TERMINAL:
            score = " to ".join(map(number, state.scores))
            end = f"You finish {score}. In all, your choices cost {cost:.3f}."
            bust = "" if isinstance(state.history[-1], tuple) else " [bust]"
            return f"Cards: {', '.join(story)}{bust}\n{end}"
        at = state.position(0)
        return (
            f"Cards: {', '.join(story)}\nYour haul is {at.haul}, with "
            f"{at.path + at.artifacts} on the path. Your banked lead is "
            f"{number(at.lead)}. The next card is fatal with chance {at.risk:.0%}."
        )

    def _run(self, state: IncanGoldState) -> IncanGoldState:
        while state.player not in (0, TERMINAL):
            if state.player == CHANCE:
                state = state.child(state.sample_chance(self.rng))
            else:
                leave = self.solution.policy(state.position(1))
                state = state.child(CHOICES[bool(self.rng.random() < leave)])
        return state


def round_explorer(
    cases: Mapping[str, tuple[IncanGoldSolution, int]],
    deals: int = 20,
    *,
    rng: Seed = None,
) -> Widget:
    """Play stored deals with no kernel. Each named case is a solution and a lead."""
    deals, random, listed = whole("deals", deals, 1, 200), generator(rng), []
    for name, (solution, lead) in named_cases(cases):
        table = _Table(solution, random)
        nodes: list[dict[str, Any]] = [
            {"draws": [[1 / deals, i + 1] for i in range(deals)]}
        ]
        waiting = [(table.start(lead), 0.0) for _ in range(deals)]
        for state, cost in waiting:  # it grows as we go
            nodes.append({"text": table.describe(state, cost)})
            if state.player == TERMINAL:
                nodes[-1]["payoff"] = round(cost, 4)
                continue
            nodes[-1]["choices"] = []
            for choice in CHOICES:
                after, extra, remark = table.choose(state, choice)
                waiting.append((after, cost + extra))
                nodes[-1]["choices"].append([choice, len(waiting), remark])
        note = "A perfect player's cost is 0, whatever the cards."
        listed.append(
            {"name": str(name), "nodes": nodes, "score": "cost", "note": note}
        )
    return Widget("play", listed)


def play_round(
    solution: IncanGoldSolution, lead: int | None = None, *, rng: Seed = None
) -> ipywidgets.VBox:
    """The same with fresh deals, in a notebook. The default lead is the game's."""
    table, report = _Table(solution, generator(rng)), ipywidgets.HTML()
    buttons = [ipywidgets.Button(description=name) for name in (*CHOICES, "new round")]
    state, cost = table.start(lead), 0.0

    def display(remark: str = "") -> None:
        text = f"{remark}\n{table.describe(state, cost)}".strip()
        report.value = as_html(text)
        for button in buttons[:2]:
            button.disabled = state.player == TERMINAL

    def press(button: ipywidgets.Button) -> None:
        nonlocal state, cost
        if button.description not in CHOICES:
            state, cost = table.start(lead), 0.0
            display()
        elif state.player != TERMINAL:
            state, extra, remark = table.choose(state, button.description)
            cost += extra
            display(remark)

    for button in buttons:
        button.on_click(press)
    display()
    return ipywidgets.VBox([report, ipywidgets.HBox(buttons)])
