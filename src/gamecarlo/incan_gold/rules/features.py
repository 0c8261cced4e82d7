"""A position of Incan Gold as numbers for a network, the same for 2 to 8 players."""

from typing import Any

import numpy as np

FEATURES = 32
FIELDS = (
    *("players", "rivals", "haul", "path", "artifacts", "hazards", "risk"),
    *("cards_left", "gems_left", "artifacts_left", "claimed"),
    *("lead", "lead_inside", "lead_outside"),
)


def features(rounds_left: Any, facts: tuple[Any, ...]) -> tuple[Any, ...]:
    """Floats of about size 1, from a `Position`'s FIELDS. Arrays and Numba work too."""
    players, rivals, haul, path, artifacts, hazards, risk = facts[:7]
    cards, gems, artifacts_left, claimed, lead, inside, outside = facts[7:]
    pot, last = haul + path + artifacts, 1.0 * (rounds_left == 0)
    gone, scale = 1.0 * (rivals < players - 1), players / 40
    edge = (inside + path + artifacts) * (rivals > 0)  # if I alone left, and they next
    return (
        2 / players,
        1.0 * (players == 2),
        rivals / 4,
        1 / (1 + rivals),
        1.0 * (rivals == 0),
        gone,
        rounds_left / 2,
        last,
        1.0 * (rounds_left == 1),
        haul / 15,
        path / 5,
        artifacts / 8,
        hazards / 3,
        risk * 5,
        risk * pot / 3,
        gems / cards / (1 + rivals) / 2,
        cards / 20,
        artifacts_left / 2,
        1.0 * (claimed >= 3),
        lead * scale,
        1.0 * np.sign(lead),
        inside * scale,
        1.0 * np.sign(inside),
        (lead + pot)
        / (8 + abs(lead + pot)),  # how far ahead leaving alone would put me
        edge / (4 + abs(edge)),
        gone * (outside + pot) * scale,
        gone * np.sign(outside + haul),
        last * np.sign(lead),
        last * np.sign(lead + pot),
        last * gone * np.sign(outside + pot),
        last * np.sign(edge),
        last * lead / (10 + abs(lead)),
    )


def position_features(position: Any, rounds: int) -> Any:
    """The features of one position or of many, along the last axis."""
    facts = tuple(getattr(position, name) for name in FIELDS)
    return np.moveaxis(np.array(features(rounds - position.round, facts), "f4"), 0, -1)
