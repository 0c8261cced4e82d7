"""Four simple ways to play Incan Gold, against which better players are measured."""

import json
from functools import partial
from importlib.resources import files
from typing import Any

from gamecarlo._checks import whole
from gamecarlo.incan_gold.exact.policies import Policy
from gamecarlo.incan_gold.rules.state import Position


def at_random(at: Position, setting: float) -> Any:
    return setting


def at_a_haul(at: Position, setting: float) -> Any:
    return at.haul >= setting


def at_hazards(at: Position, setting: float) -> Any:
    return at.hazards >= setting


def one_card_ahead(at: Position, setting: float) -> Any:
    """Leave when the next card's risk outweighs its gain, by `setting` to one."""
    at_stake = at.haul + at.path + at.artifacts
    return at.risk * at_stake > setting * at.gems_left / at.cards_left / (1 + at.rivals)


RULES = {
    "random": at_random,
    "haul": at_a_haul,
    "hazards": at_hazards,
    "one card": one_card_ahead,
}


def baselines(players: int = 2) -> dict[str, Policy]:
    """The four rules, each with the setting that did best at a table of this size.

    >>> baselines(4)["hazards"].keywords
    {'setting': 3}
    """
    path = files("gamecarlo.incan_gold") / "data" / "baselines.json"
    tuned = json.loads(path.read_bytes())["results"][
        str(whole("players", players, 2, 8))
    ]
    return {name: partial(rule, setting=tuned[name]) for name, rule in RULES.items()}
