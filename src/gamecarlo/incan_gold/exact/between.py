"""What each lead is worth between rounds, found from the last round back."""

import math
from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from gamecarlo._checks import Array
from gamecarlo._progress import progress
from gamecarlo.incan_gold.exact.policies import Policy
from gamecarlo.incan_gold.exact.positions import Positions, digits
from gamecarlo.incan_gold.exact.round import Round
from gamecarlo.incan_gold.exact.starts import Start, all_starts
from gamecarlo.incan_gold.rules.game import IncanGold

LARGEST_LEAD = 95  # with the full treasures, a larger lead counts as this
MAX_WORK = 5_000_000_000  # positions, times the sweeps over each
ROOM = 60_000_000  # numbers that one batch of leads may hold


class Between:
    """The first player's values at the start of a round, each found when first needed.

    A player with no policy plays best, against the other's policy if there is one.
    The policies in `sure` are known to play best when left alone in the last round.
    """

    def __init__(
        self,
        game: IncanGold,
        objective: str,
        mine: Policy | None = None,
        theirs: Policy | None = None,
        sure: Sequence[Policy | None] = (),
    ) -> None:
        self.game, self.objective = game, objective
        self.mine, self.theirs, self.sure = mine, theirs, sure
        self.perfect = mine is None and theirs is None
        self.total = float(objective == "win")
        self.known: dict[Start, dict[int, float]] = defaultdict(dict)

    def __call__(self, start: Start, leads: Array) -> Array:
        if start.round > self.game.rounds:
            return (np.sign(leads) + 1) / 2 if self.objective == "win" else 1.0 * leads
        if self.objective != "win" and self.perfect:  # a lead changes no choice
            return leads + (self._each(start, [0]) if self.objective == "gems" else 0.0)
        if self.objective == "win":
            leads = np.clip(leads, -self.cap(start), self.cap(start))
        low = int(leads.min())
        return self._each(start, range(low, leads.max() + 1))[leads - low]

    def cap(self, start: Start) -> int:
        """The lead beyond which more points are not counted."""
        if self.game.treasures == IncanGold().treasures:
            return LARGEST_LEAD
        gems = (self.game.rounds + 1 - start.round) * sum(self.game.treasures)
        return gems + sum(self.game.artifacts[start.claimed :]) + 1  # it is decisive

    def round(self, start: Start) -> Round:
        return Round(Positions(self.game, start), self, self.total)

    def solve(self, start: Start, leads: Sequence[int]) -> list[float]:
        """The values of some leads, by playing the round back from its ends."""
        round_ = self.round(start)
        if self.objective == "gems":
            pairs = ((lead, round_.together(self.mine, lead)) for lead in leads)
            return [float(round_.alone(x, leave=p)[0][0]) for x, p in pairs]
        values = []
        for lead, mine, theirs in zip(
            leads, *self.stranded(round_, leads), strict=True
        ):
            p, q = round_.together(self.mine, lead), round_.together(self.theirs, -lead)
            cells = round_.cells(lead, mine, theirs)
            values.append(float(round_.backward(cells, p, q)[0][0]))
        return values

    def stranded(self, round_: Round, leads: Sequence[int]) -> Sequence[Array]:
        """Each player's values if the other leaves first, for the first one's leads."""
        opposite = [-lead for lead in leads]
        if self.perfect:  # the seats are alike, so one sweep serves both
            return np.split(round_.stranded([*leads, *opposite]), 2)
        last = round_.positions.start.round == self.game.rounds
        mine, theirs = (
            None if last and any(policy is x for x in self.sure) else policy
            for policy in (self.mine, self.theirs)
        )
        return round_.stranded(leads, mine), round_.rival().stranded(opposite, theirs)

    def require_small(self) -> None:
        """Refuse a game whose later rounds would take over a few minutes."""
        work, takings = 0, sum(self.game.treasures) // 2 + 1
        for start in all_starts(self.game) if self.objective != "margin" else ():
            each = max(math.prod(digits(self.game, start)), 2_000) * (start.round > 1)
            if self.objective == "win":  # a last round's chases are mostly alike
                chases = 10 if start.round == self.game.rounds else takings
                each *= self.cap(start) * chases * (start.artifacts + 2) // 16
            if (work := work + each) > MAX_WORK:
                raise ValueError(
                    "game would take over the limit of a few minutes to solve. Use "
                    "fewer rounds or cards. The whole game ships solved, with and "
                    "without artifacts."
                )

    def _each(self, start: Start, leads: Sequence[int]) -> Array:
        known = self.known[start]
        symmetric = self.perfect and self.objective == "win"
        missing = {abs(x) if symmetric else x for x in leads if x not in known}
        if missing:
            size = math.prod(digits(self.game, start))
            count = math.ceil(2 * size * len(missing) / ROOM)
            batches = np.array_split(sorted(missing), min(count, len(missing)))
            for batch in progress([b.tolist() for b in batches], "Solving a round"):
                for lead, value in zip(batch, self.solve(start, batch), strict=True):
                    known[lead] = value
                    if symmetric:
                        known[-lead] = 1 - value if lead else 0.5
        return np.array([known[lead] for lead in leads])
