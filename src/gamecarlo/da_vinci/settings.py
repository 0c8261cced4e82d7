"""The switches of the search for Da Vinci Code, and what it returns."""

from dataclasses import dataclass
from typing import Any

from gamecarlo._checks import between, flag, option, whole
from gamecarlo.da_vinci.hands import HiddenHands, hidden_hands
from gamecarlo.da_vinci.rules.state import DaVinciView

NO_LIMIT = 10_000
SWITCHES = ("merge_samples", "must_stop", "depth", "playout", "exploration")


@dataclass(frozen=True)
class Settings:
    merge_samples: bool
    must_stop: bool
    depth: int
    careful: bool
    exploration: float

    def first_moves(self, hands: HiddenHands) -> list[Any]:
        """The legal moves, less the guesses that are certain to be wrong."""
        if hands.view.phase == "again":
            return ["stop"] if self.must_stop else [*hands.chances, "stop"]
        return list(
            hands.chances if hands.view.phase == "guess" else hands.view.actions()
        )


def settings(
    merge_samples: Any = True,
    must_stop: Any = False,
    depth: Any = None,
    playout: Any = "careful",
    exploration: Any = 0.7,
    **unknown: Any,
) -> Settings:
    for name in unknown:
        option("A switch", name, SWITCHES)
    return Settings(
        flag("merge_samples", merge_samples),
        flag("must_stop", must_stop),
        NO_LIMIT if depth is None else whole("depth", depth, 1, NO_LIMIT),
        option("playout", playout, ("careful", "random")) == "careful",
        between("exploration", exploration, 0, 100),
    )


def hands_of(view: DaVinciView) -> HiddenHands:
    """The hands that fit a view, which must be that of the player to move."""
    hands = hidden_hands(view)
    if view.mover != view.player:
        reason = "The game is over" if view.phase == "over" else "It is not their move"
        raise ValueError(f"view is player {view.player}'s. {reason}.")
    return hands
