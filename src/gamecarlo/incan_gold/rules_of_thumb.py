"""Four simple ways to play Incan Gold, against which better players are measured."""

import json
from functools import partial
from importlib.resources import files
from typing import Any

from gamecarlo._checks import whole
from gamecarlo.incan_gold.rules.game import MAX_PLAYERS, Policy
from gamecarlo.incan_gold.rules.state import Position


def at_random(at: Position, setting: float) -> Any:
    """Leave with the chance `setting`, whatever the position."""
    return setting


def at_a_haul(at: Position, setting: float) -> Any:
    """Leave with a haul of `setting` gems or more."""
    return at.haul >= setting


def at_hazards(at: Position, setting: float) -> Any:
    """Leave once `setting` kinds of hazard have shown."""
    return at.hazards >= setting


def one_card_ahead(at: Position, setting: float) -> Any:
    """Leave if the next card's expected loss is over `setting` times its mean gain."""
    at_stake = at.haul + at.path + at.artifacts
    return at.risk * at_stake > setting * at.gems_left / at.cards_left / (1 + at.rivals)


RULES = {
    "random": at_random,
    "haul": at_a_haul,
    "hazards": at_hazards,
    "one card": one_card_ahead,
}


def baselines(players: int = 2) -> dict[str, Policy]:
    """Get four simple policies for Incan Gold, against which to measure your own.

    Each follows a rule of thumb with one setting. That has the value which did best in
    a league of the rules, with this many players and the full deck.

    Parameters
    ----------
    players : int, default 2
        The number of players at the table, from 2 to 8.

    Returns
    -------
    dict of str to callable
        Policies, which are functions from a `Position` to the chance of leaving.

        - "random" leaves with a fixed chance.
        - "haul" leaves once its haul is large enough.
        - "hazards" leaves once enough kinds of hazard have shown.
        - "one card" leaves when the expected loss from the next card is more than some
          multiple of the expected gain.

    Examples
    --------
    At a table of four, the rule "hazards" leaves at the third kind.

    >>> from gamecarlo import games, montecarlo
    >>> policy = montecarlo.baselines(4)["hazards"]
    >>> policy.keywords
    {'setting': 3}
    >>> policy(games.IncanGold(4).position("snake 9 fire rocks"))
    True
    """
    players = whole("players", players, 2, MAX_PLAYERS)
    path = files("gamecarlo.incan_gold") / "data" / "baselines.json"
    tuned = json.loads(path.read_bytes())["results"][str(players)]
    return {name: partial(rule, setting=tuned[name]) for name, rule in RULES.items()}
