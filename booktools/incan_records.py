"""The long experiments on the whole game of Incan Gold, behind chapter 10."""

from functools import partial
from itertools import product
from typing import Any

import numpy as np

from gamecarlo import classroom, exact, games, montecarlo
from gamecarlo._checks import Array
from gamecarlo.games import Position
from gamecarlo.incan_gold.rules_of_thumb import RULES

GAME = games.IncanGold()
CANDIDATES = {
    "random": (0.05, 0.1, 0.15, 0.25),
    "haul": (3, 5, 7, 10, 13, 17, 22),
    "hazards": (2, 3, 4),
    "one card": (0.5, 0.75, 1, 1.5, 2, 3, 4.5),
}


def tuned(players: int, deals: int = 1_200) -> dict[str, float]:
    """Each rule's best setting: all play a league, and each rule's best two another."""
    game, deals = games.IncanGold(players), deals // players
    entries = [(name, x) for name, settings in CANDIDATES.items() for x in settings]
    for keep, size in (2, deals), (1, 2 * deals):
        field: Any = {key: partial(RULES[key[0]], setting=key[1]) for key in entries}
        ranked: Any = montecarlo.tournament(game, field, size, rng=900 + keep).estimates
        by_rule = ([key for key in ranked if key[0] == name] for name in RULES)
        entries = [key for keys in by_rule for key in keys[:keep]]
    return dict(entries)


def baselines() -> dict[str, Any]:
    return {str(players): tuned(players) for players in range(2, 9)}


def priced_choices(deals: int) -> tuple[Position, Array]:
    """A careless player's positions against the exact one, and what leaving gains.

    The slips matter: from level scores, perfect players choose alike to the end.
    """
    solution, seen, gains = exact.solve_incan_gold(GAME), [], []

    def slipping(at: Position) -> float:
        advice = solution.advice(at)
        seen.append(at[:-3])
        gains.append(advice.leave - advice.stay)
        return 0.02 + 0.8 * advice.chance

    montecarlo.against_exact(GAME, {"slipping": slipping}, deals, rng=800)
    return Position._make([*np.transpose(seen), (), (), ()]), np.array(gains)


def counts(at: Position) -> tuple[Any, Any]:
    """What the card says to count, with both inside and alone."""
    lying = at.path + at.artifacts
    return at.haul + 3 * lying, at.haul + lying + at.lead / 4


def fit_card(at: Position, gains: Array) -> dict[str, list[int]]:
    """For each column of the card and number of hazards, the cheapest threshold."""
    early, together, limits = at.round < 5, at.rivals > 0, np.arange(-20, 100)
    inside, alone = counts(at)
    columns = {
        "early": (early & together, inside),
        "alone": (early & ~together, alone),
        "last": (~early & together, inside),
    }
    card: dict[str, list[int]] = {name: [] for name in columns}
    for (name, (these, score)), hazards in product(columns.items(), range(1, 5)):
        row = these & (np.minimum(at.hazards, 4) == hazards)
        gained = [gains[row & (score >= limit)].sum() for limit in limits]
        card[name].append(int(limits[np.argmax(gained)]))
    return card


def card() -> dict[str, Any]:
    return fit_card(*priced_choices(500))


def card_first_deals() -> dict[str, Any]:
    """What the card is fitted to, at each choice of the first two games."""
    at, gains = priced_choices(2)
    inside, alone = counts(at)
    columns = {
        "round": at.round,
        "hazards": at.hazards,
        "count": np.where(at.rivals, inside, alone),
        "gain": gains.round(9),
    }
    return {name: column.tolist() for name, column in columns.items()}


def by_card(at: Position, card: dict[str, list[int]]) -> Any:
    """The card as a policy. A test compares it with the wording in chapter 10."""
    early, alone, last = (
        np.array([999, *card[name]])[np.minimum(at.hazards, 4)]
        for name in ("early", "alone", "last")
    )
    (lure, own), ahead = counts(at), at.haul + at.path + at.artifacts + at.lead > 0
    if_alone = np.where(at.round < 5, own >= alone, ahead)
    return np.where(at.rivals, lure >= np.where(at.round < 5, early, last), if_alone)


def contenders() -> dict[str, Any]:
    stored = classroom.record("incan-card")["results"]
    return {**montecarlo.baselines(), "the card": partial(by_card, card=stored)}


def graded(players: dict[str, Any], deals: int) -> dict[str, list[float]]:
    scores = montecarlo.against_exact(GAME, players, deals, rng=1).payoffs
    return {name: row.round(6).tolist() for name, row in scores.items()}


def grades() -> dict[str, Any]:
    """Each game's score against the exact player."""
    return graded(contenders(), 150)


def last_round(players: dict[str, Any]) -> dict[str, Any]:
    """With the full deck: the payoff from level, and exploitability at two leads."""
    last = exact.solve_incan_gold(GAME).from_round(5)
    return {
        name: {
            "payoff": last.payoff(policy),
            "level": last.exploitability(policy),
            "apart": last.exploitability(policy, lead=5),
        }
        for name, policy in players.items()
    }


def exploitability() -> dict[str, Any]:
    return last_round(contenders())
