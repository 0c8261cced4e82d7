"""What one round of Incan Gold hands on to the next, apart from the scores."""

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np

from gamecarlo.incan_gold.rules.game import IncanGold
from gamecarlo.incan_gold.rules.state import Position

FOREIGN = (
    "position must come from the game that was solved, as game.position([7, 'snake']) "
    "does. Many positions at once must all come from one round."
)


class Start(NamedTuple):
    """The deck before a round's first card. Which hazard is which does not matter."""

    round: int
    piles: tuple[int, ...]  # the cards of each kind of hazard, largest first
    artifacts: int  # how many are in the deck
    claimed: int  # how many the players hold

    def next(self, game: IncanGold, turned: int, claimed: int, bust: int) -> "Start":
        """The start after so many artifacts were turned, and so many of them claimed.

        `bust` is the size of the pile that ended the round, or 0 if none did.
        """
        piles = list(self.piles)
        if bust:
            piles[piles.index(bust)] -= 1
        artifacts = self.artifacts - turned + (self.round < len(game.artifacts))
        return Start(self.round + 1, _sorted(piles), artifacts, self.claimed + claimed)

    def prizes(self, game: IncanGold) -> list[int]:
        """At [n], what the next n artifacts to be claimed are worth."""
        worth = game.artifacts[self.claimed :]
        return [sum(worth[:n]) for n in range(self.artifacts + 1)]


def first_start(game: IncanGold) -> Start:
    return Start(1, _sorted(game.hazards), min(len(game.artifacts), 1), 0)


def later_starts(game: IncanGold, start: Start) -> list[Start]:
    """Every start that can follow this one at once."""
    busts = {0, *(pile for pile in start.piles if pile > 1)}
    return [
        start.next(game, turned, claimed, bust)
        for turned in range(start.artifacts + 1)
        for claimed in range(turned + 1)
        for bust in busts
    ]


def all_starts(game: IncanGold) -> Iterator[Start]:
    """Every start of every round, in order."""
    latest = [first_start(game)]
    while latest[0].round <= game.rounds:
        yield from latest
        latest = sorted({s for start in latest for s in later_starts(game, start)})


def start_of(game: IncanGold, position: Position) -> Start:
    """A start that leads to this position, or to one with the same future.

    Artifacts that a leaver has taken count as claimed before the round.
    """
    if not isinstance(position, Position):
        raise ValueError(FOREIGN)
    claimed, piles = _shared(position.claimed), []
    for size, unseen in enumerate(position.unseen, 1):
        piles += [size] * _shared(unseen + position.shown[size - 1])
    on_path = np.cumsum([0, *game.artifacts[claimed:]]).searchsorted(position.artifacts)
    artifacts = _shared(position.artifacts_left + on_path)
    start = Start(_shared(position.round), _sorted(piles), artifacts, claimed)
    if not is_possible(game, start):
        raise ValueError(FOREIGN)
    return start


def is_possible(game: IncanGold, start: Start) -> bool:
    """Whether the earlier rounds could have left no more cards than these."""
    full = _sorted(game.hazards)
    return (
        1 <= start.round <= game.rounds
        and min(start.artifacts, start.claimed) >= 0
        and start.artifacts + start.claimed <= min(start.round, len(game.artifacts))
        and len(start.piles) == len(full)  # a last card can end no round
        and all(now <= once for now, once in zip(start.piles, full, strict=True))
        and sum(full) - sum(start.piles) < start.round
    )


def _sorted(piles: Any) -> tuple[int, ...]:
    return tuple(sorted(filter(None, piles), reverse=True))


def _shared(values: Any) -> int:
    if isinstance(values, np.ndarray) and values.ndim:
        if not values.size or np.ptp(values):
            raise ValueError(FOREIGN)
        values = values.flat[0]
    return int(values)
