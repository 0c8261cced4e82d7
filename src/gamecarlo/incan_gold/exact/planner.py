"""The best choice at any position, found by solving its round when it is first met."""

from dataclasses import dataclass
from functools import lru_cache, partial
from typing import Any, NamedTuple

import numpy as np

from gamecarlo._checks import Array
from gamecarlo.incan_gold.exact.between import Between
from gamecarlo.incan_gold.exact.positions import CLOSE
from gamecarlo.incan_gold.exact.round import Cells, Round
from gamecarlo.incan_gold.exact.starts import Start, start_of
from gamecarlo.incan_gold.rules.state import Position

KEPT = 3_000_000  # positions, over all the leads of a round that are kept solved


@dataclass(frozen=True, repr=False)
class Advice:
    """The chance of leaving, and each choice's value against a perfect opponent."""

    chance: Any
    stay: Any
    leave: Any

    def __repr__(self) -> str:
        numbers = (np.round(x, 4) for x in (self.stay, self.leave, self.chance))
        return "staying is worth {}, and leaving {}: leave with probability {}".format(
            *numbers
        )


class Solved(NamedTuple):
    """A round at one lead, with both inside. Each array runs over the positions."""

    mine: Array  # the chances of leaving
    theirs: Array
    both_stay: Array
    cells: Cells


def _solve(between: Between, round_: Round, lead: int) -> list[Solved]:
    """This lead and, between perfect players, the opposite one."""
    [mine], [theirs] = between.stranded(round_, [lead])
    cells = round_.cells(lead, mine, theirs)
    if not between.perfect:
        q = round_.together(between.theirs, -lead)
        both_stay, p = round_.backward(cells, theirs=q)
        return [Solved(p, q, both_stay, cells)]
    others = round_.cells(-lead, theirs, mine)
    (stay, p), (other_stay, q) = round_.backward(cells), round_.backward(others)
    return [Solved(p, q, stay, cells), Solved(q, p, other_stay, others)]


class Plan:
    """One round, with the leads that were solved most lately."""

    def __init__(self, between: Between, start: Start) -> None:
        self.between, self.round = between, between.round(start)
        kept = max(1, min(256, KEPT // self.round.positions.size))
        # Caching a method of this plan would make a cycle, and keep its arrays alive.
        self._pair = lru_cache(kept)(partial(_solve, between, self.round))
        self.alone = lru_cache(kept)(self.round.alone)

    def solved(self, lead: int) -> Solved:
        if self.between.perfect:
            return self._pair(abs(lead))[lead < 0]
        return self._pair(lead)[0]

    def advice(self, position: Position) -> Advice:
        at = self.round.positions
        found = at.number(position)
        gone = at.gems[found // at.block] - position.haul - position.path
        gone = np.where(position.rivals, -1, gone)
        numbers, gone, leads = map(np.ravel, (found, gone, position.lead))
        chance, stay, leave = np.zeros((3, len(numbers)))
        for lead, gems in set(zip(leads.tolist(), gone.tolist(), strict=True)):
            these = (leads == lead) & (gone == gems)
            where = numbers[these]
            if gems >= 0:  # nobody else is inside
                stay[these], leave[these] = (x[where] for x in self.alone(lead, gems))
                chance[these] = leave[these] >= stay[these] - CLOSE
                continue
            solved = self.solved(lead)
            both_leave, i_leave, they_leave = (x[where] for x in solved.cells[:3])
            chance[these], q = solved.mine[where], solved.theirs[where]
            stay[these] = q * they_leave + (1 - q) * solved.both_stay[where]
            leave[these] = q * both_leave + (1 - q) * i_leave
        return Advice(*(x.reshape(found.shape)[()] for x in (chance, stay, leave)))


class Planner:
    """A policy: the best play, for any round and lead, against `between.theirs`."""

    takes_arrays = True

    def __init__(self, between: Between) -> None:
        self.between = between
        self.plan = lru_cache(4)(lambda start: Plan(between, start))

    def advice(self, position: Position) -> Advice:
        return self.plan(start_of(self.between.game, position)).advice(position)

    def __call__(self, position: Position) -> Any:
        return self.advice(position).chance

    def __reduce__(self) -> Any:
        return Planner, (self.between,)  # another process solves its own rounds

    def __repr__(self) -> str:
        return f"<{'perfect' if self.between.perfect else 'best-response'} policy>"
