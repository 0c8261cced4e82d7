"""What a search returns."""

from dataclasses import dataclass
from typing import Any


@dataclass(frozen=True, repr=False)
class Search:
    """The chosen `action`, and for each action its `visits` and summed `payoffs`."""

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
    """The most visited move, unless the trees were too small to prefer any."""
    if trees > 1 and sum(visits.values()) < 4 * trees * len(visits):
        tried = [action for action in visits if visits[action]]
        return Search(
            max(tried, key=lambda a: (payoffs[a], visits[a])), visits, payoffs
        )
    return Search(max(visits, key=lambda a: (visits[a], payoffs[a])), visits, payoffs)
