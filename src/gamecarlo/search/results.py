"""What a search returns."""

from dataclasses import dataclass
from typing import Any


@dataclass(frozen=True, repr=False)
class Search:
    """The result of a tree search: the action to take, and the evidence for it.

    Attributes
    ----------
    action : object
        The most visited action. Trees with fewer than four simulations for each action
        visit them at random, so if there were several such trees, it is the action
        with the highest total payoff. Unlike the highest mean, that cannot go to an
        action that was tried once and happened to win.
    visits : dict
        For each action, how many simulations began with it.
    payoffs : dict
        For each action, the sum of those simulations' payoffs to the searching player.

    Examples
    --------
    >>> from gamecarlo import games, search
    >>> found = search.uct(games.tic_tac_toe().root(), 1_000, rng=1)
    >>> found.action, sum(found.visits.values())
    (4, 1000)
    """

    action: Any
    visits: dict[Any, int]
    payoffs: dict[Any, float]

    @property
    def values(self) -> dict[Any, float]:
        """The mean payoff of each action that was tried."""
        return {a: self.payoffs[a] / n for a, n in self.visits.items() if n}

    def __repr__(self) -> str:
        return (
            f"{self.action}: {self.visits[self.action]:,} of "
            f"{sum(self.visits.values()):,} visits, "
            f"value {self.values[self.action]:.3f}"
        )


def decide(visits: dict[Any, int], payoffs: dict[Any, float], trees: int) -> Search:
    """Choose the action from counts that were summed over so many trees."""
    if trees > 1 and sum(visits.values()) < 4 * trees * len(visits):
        tried = [action for action in visits if visits[action]]
        best = max(tried, key=lambda action: (payoffs[action], visits[action]))
    else:
        best = max(visits, key=lambda action: (visits[action], payoffs[action]))
    return Search(best, visits, payoffs)
