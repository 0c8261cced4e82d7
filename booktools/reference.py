"""The reference pages: a Sphinx extension that fills them from the docstrings."""

import pkgutil
from typing import Any

import gamecarlo

# Users get these from calls and never import them, so no `__all__` lists them.
RETURNED = [
    "gamecarlo.games.noughts.Board",
    "gamecarlo.learning.fictitious.Round",
    "gamecarlo.regret.recursion.Step",
    "gamecarlo.show.widgets.Widget",
    "gamecarlo.incan_gold.rules.state.IncanGoldState",
    "gamecarlo.incan_gold.rules.state.IncanGoldView",
    "gamecarlo.incan_gold.exact.planner.Advice",
    "gamecarlo.incan_gold.exact.solution.Grade",
    "gamecarlo.incan_gold.learned.NetworkPolicy",
    "gamecarlo.incan_gold.learned.Searcher",
    "gamecarlo.da_vinci.rules.state.DaVinciState",
    "gamecarlo.da_vinci.rules.state.DaVinciView",
    "gamecarlo.da_vinci.rules.tiles.Tile",
    "gamecarlo.da_vinci.timing.records.Timing",
    "gamecarlo.da_vinci.timing.records.Curve",
]


def public() -> dict[str, Any]:
    """Every public function and class, by its full name in its own subpackage."""
    found = {name: pkgutil.resolve_name(name) for name in RETURNED}
    for package in gamecarlo.__all__:
        module = getattr(gamecarlo, package)
        for name in module.__all__:
            thing = getattr(module, name)
            if callable(thing) and thing.__module__.split(".")[1] == package:
                found[f"gamecarlo.{package}.{name}"] = thing
    return found
