"""What one round of Incan Gold hands on to the next, apart from the scores.

A *pile* is all the cards of one kind of hazard. Only the sizes of the piles matter, and
not which hazard is which, so many different decks make the same *start*.
"""

from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

import numpy as np

from gamecarlo.incan_gold.rules.game import IncanGold
from gamecarlo.incan_gold.rules.state import Position

NO_BUST = 0  # in place of the size of a pile, for a round that no hazard ended
WRONG_GAME = (
    "position must come from the game that was solved, as game.position([7, 'snake']) "
    "does. Many positions at once must all come from one round."
)


class Start(NamedTuple):
    """The deck before a round's first card."""

    round: int
    piles: tuple[int, ...]  # the size of each pile, largest first
    artifacts: int  # how many are in the deck
    claimed: int  # how many the players hold

    def next(self, game: IncanGold, turned: int, claimed: int, bust: int) -> "Start":
        """The start after so many artifacts were turned, and so many of them claimed.

        `bust` is the size of the pile that ended the round, if one did.
        """
        piles = list(self.piles)
        if bust != NO_BUST:
            piles[piles.index(bust)] -= 1
        new_artifact = self.round < len(game.artifacts)
        return Start(
            round=self.round + 1,
            piles=_largest_first(piles),
            artifacts=self.artifacts - turned + new_artifact,
            claimed=self.claimed + claimed,
        )

    def artifact_points(self, game: IncanGold) -> list[int]:
        """Entry n is the total worth of the next n artifacts to be claimed."""
        unclaimed = game.artifacts[self.claimed :]
        return [sum(unclaimed[:n]) for n in range(self.artifacts + 1)]


def first_start(game: IncanGold) -> Start:
    artifacts = min(len(game.artifacts), 1)
    return Start(1, _largest_first(game.hazards), artifacts, claimed=0)


def next_starts(game: IncanGold, start: Start) -> list[Start]:
    """Every start that the next round can have."""
    busts = {NO_BUST, *(size for size in start.piles if size > 1)}
    return [
        start.next(game, turned, claimed, bust)
        for turned in range(start.artifacts + 1)
        for claimed in range(turned + 1)
        for bust in busts
    ]


def all_starts(game: IncanGold) -> Iterator[Start]:
    """Every start of every round, from the first round to the last."""
    starts = [first_start(game)]
    while starts[0].round <= game.rounds:
        yield from starts
        starts = sorted({new for old in starts for new in next_starts(game, old)})


def start_of(game: IncanGold, position: Position) -> Start:
    """A start that leads to this position, or to one with the same future.

    Artifacts that a rival has left with count as claimed before the round.
    """
    if not isinstance(position, Position):
        raise ValueError(WRONG_GAME)
    claimed = _common_value(position.claimed)
    piles = []
    for size, unseen in enumerate(position.unseen, 1):
        piles += [size] * _common_value(unseen + position.shown[size - 1])
    # A position gives the worth of the artifacts on the path, and we need their number.
    points = np.cumsum([0, *game.artifacts[claimed:]])
    on_path = points.searchsorted(position.artifacts)
    start = Start(
        round=_common_value(position.round),
        piles=_largest_first(piles),
        artifacts=_common_value(position.artifacts_left + on_path),
        claimed=claimed,
    )
    if not is_possible(game, start):
        raise ValueError(WRONG_GAME)
    return start


def is_possible(game: IncanGold, start: Start) -> bool:
    """Whether the earlier rounds of this game could have left such a deck."""
    full = _largest_first(game.hazards)
    return (
        1 <= start.round <= game.rounds
        and min(start.artifacts, start.claimed) >= 0
        and start.artifacts + start.claimed <= min(start.round, len(game.artifacts))
        and len(start.piles) == len(full)  # a pile's last card can cause no bust
        and all(size <= most for size, most in zip(start.piles, full, strict=True))
        and sum(full) - sum(start.piles) < start.round  # one bust in each round
    )


def _largest_first(piles: Iterable[int]) -> tuple[int, ...]:
    """The sizes in falling order, without those of empty piles."""
    return tuple(sorted((size for size in piles if size), reverse=True))


def _common_value(values: Any) -> int:
    """A field of one position, or the value that it has in every one of many."""
    if isinstance(values, np.ndarray) and values.ndim:
        if not values.size or np.ptp(values):
            raise ValueError(WRONG_GAME)
        values = values.flat[0]
    return int(values)
