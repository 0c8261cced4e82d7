"""A form that gives the exact advice for a game of Incan Gold on a real table."""

from typing import Any

import ipywidgets
from ipywidgets import IntText, Text

from gamecarlo._markup import as_html
from gamecarlo.incan_gold.board.buttons import require_solution
from gamecarlo.incan_gold.exact.solution import IncanGoldSolution


def adviser(solution: IncanGoldSolution) -> ipywidgets.VBox:
    """Make a form that gives the exact advice for any position, in a running notebook.

    Type in the cards on the table, the lead and what earlier rounds did to the deck.
    The form answers with the value of each choice, or says what is wrong with an entry.

    Parameters
    ----------
    solution : IncanGoldSolution
        The solved game, from `exact.solve_incan_gold`.

    Returns
    -------
    ipywidgets.VBox
        A box for each argument of `IncanGold.position`, above the advice.

    Examples
    --------
    In a notebook, make the call the last line of a cell. Here code fills in a box.

    >>> from gamecarlo import exact, games, show
    >>> game = games.IncanGold(1, 1, treasures=(1, 2, 7), hazards=(2,), artifacts=())
    >>> cards, *_, report = show.adviser(exact.solve_incan_gold(game)).children
    >>> cards.value = "7 snake"
    >>> "leave with probability 1.0" in report.value
    True
    """
    require_solution(solution)
    game = solution.game
    boxes = {  # by the argument of `game.position` that each one gives
        "cards": _labelled("Cards so far, in order", Text(str(game.treasures[-1]))),
        "rivals_left_after": _labelled("Rival left after card (0: inside)", IntText(0)),
        "lead": _labelled("Your lead as the round began", IntText(0)),
        "round": _labelled("Round", IntText(1)),
        "removed": _labelled("Hazards that ended earlier rounds", Text("")),
        "artifacts": _labelled(
            "Artifacts in the deck as it began", IntText(min(len(game.artifacts), 1))
        ),
        "claimed": _labelled("Artifacts claimed before it", IntText(0)),
    }
    report = ipywidgets.HTML()

    def update(change: Any = None) -> None:
        given = {name: box.value for name, box in boxes.items()}
        given["rivals_left_after"] = given["rivals_left_after"] or None
        try:
            text = f"Against perfect play, {solution.advice(game.position(**given))}."
        except ValueError as error:
            text = str(error)
        report.value = as_html(text)

    for box in boxes.values():
        box.observe(update, "value")
    update()
    return ipywidgets.VBox([*boxes.values(), report])


def _labelled(label: str, box: Any) -> Any:
    box.description = label
    box.continuous_update = False  # wait for the whole entry
    box.style.description_width = "16em"
    box.layout.width = "min(100%, 36em)"
    return box
