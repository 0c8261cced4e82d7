"""Continuation values: what each lead is worth at the start of each round.

The values at one start come from solving its round, which needs the values at the
starts that can follow. So this is backward induction again, a round at a time.
"""

import math
from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from gamecarlo._checks import Array
from gamecarlo._progress import progress
from gamecarlo.incan_gold.exact.alone import values_alone
from gamecarlo.incan_gold.exact.positions import ROOT, Positions, count_positions
from gamecarlo.incan_gold.exact.round import Round
from gamecarlo.incan_gold.exact.starts import Start, all_starts
from gamecarlo.incan_gold.exact.tables import ValueTable
from gamecarlo.incan_gold.rules.game import IncanGold, Policy

LARGEST_LEAD = 95  # with the full set of treasures, a larger lead counts as this
MAX_WORK = 5_000_000_000  # positions, times the passes over each
BATCH = 60_000_000  # the numbers held in memory for one batch of leads


class ContinuationValues:
    """My value at the start of a round, for each lead. Each is found when first needed.

    I follow `policy`, and the rival follows `rival_policy`. A player with no policy
    plays best, against the other's policy if there is one. `best_when_alone` lists any
    policies that are known to play best once they are alone in the last round. There
    they need not be asked, which saves time.
    """

    def __init__(
        self,
        game: IncanGold,
        objective: str,
        policy: Policy | None = None,
        rival_policy: Policy | None = None,
        best_when_alone: Sequence[Policy | None] = (),
    ) -> None:
        self.game = game
        self.objective = objective
        self.policy = policy
        self.rival_policy = rival_policy
        self.best_when_alone = best_when_alone
        self.both_optimal = policy is None and rival_policy is None
        self.payoff_sum = 1.0 if objective == "win" else 0.0
        self.table: ValueTable = defaultdict(dict)  # the values found so far

    def __call__(self, start: Start, leads: Array) -> Array:
        """The value of each lead, in an array of the same shape."""
        if start.round > self.game.rounds:
            return (np.sign(leads) + 1) / 2 if self.objective == "win" else 1.0 * leads
        if self.objective != "win" and self.both_optimal:
            # A lead changes no choice, and so just adds to the value at level scores.
            # For the margin that value is 0, by symmetry.
            level = self._look_up(start, [0]) if self.objective == "gems" else 0.0
            return leads + level
        if self.objective == "win":
            leads = np.clip(leads, -self.lead_cap(start), self.lead_cap(start))
        lowest = int(leads.min())
        return self._look_up(start, range(lowest, leads.max() + 1))[leads - lowest]

    def lead_cap(self, start: Start) -> int:
        """The lead beyond which more points are not counted."""
        if self.game.treasures == IncanGold().treasures:
            return LARGEST_LEAD
        # Otherwise it is one more than all the points to come, and cannot be caught.
        gems = (self.game.rounds + 1 - start.round) * sum(self.game.treasures)
        return gems + sum(self.game.artifacts[start.claimed :]) + 1

    def round(self, start: Start) -> Round:
        return Round(Positions(self.game, start), self, self.payoff_sum)

    def solve(self, start: Start, leads: Sequence[int]) -> list[float]:
        """Find the values of some leads, by backward induction over the round."""
        round_ = self.round(start)
        values = []
        if self.objective == "gems":
            for lead in leads:
                leave_probs = round_.leave_probs(self.policy, lead)
                stay = round_.solve_alone(lead, leave_probs=leave_probs).stay
                values.append(float(stay[ROOT]))
            return values
        me_alone, rival_alone = self.values_alone(round_, leads)
        for row, lead in enumerate(leads):
            leave_probs = round_.leave_probs(self.policy, lead)
            rival_leave_probs = round_.leave_probs(self.rival_policy, -lead)
            exits = round_.exit_values(lead, me_alone[row], rival_alone[row])
            found = round_.backward(exits, leave_probs, rival_leave_probs)
            values.append(float(found.both_stay[ROOT]))
        return values

    def values_alone(self, round_: Round, leads: Sequence[int]) -> tuple[Array, Array]:
        """My values if the rival leaves first, and the rival's values if I do.

        Both have the shape (leads, positions). The leads are mine.
        """
        rival_leads = [-lead for lead in leads]
        if self.both_optimal:  # the two seats are alike, so one pass serves both
            both = values_alone(round_, [*leads, *rival_leads])
            return both[: len(leads)], both[len(leads) :]
        last_round = round_.positions.start.round == self.game.rounds

        def once_alone(policy: Policy | None) -> Policy | None:
            plays_best = any(policy is known for known in self.best_when_alone)
            return None if last_round and plays_best else policy

        rivals_round = round_.from_rivals_side()
        return (
            values_alone(round_, leads, once_alone(self.policy)),
            values_alone(rivals_round, rival_leads, once_alone(self.rival_policy)),
        )

    def require_small(self) -> None:
        """Refuse a game whose later rounds would take over a few minutes to solve."""
        if self.objective == "margin":
            return  # its later rounds need no solving
        work = 0
        for start in all_starts(self.game):
            work += self._estimate_work(start) if start.round > 1 else 0
            if work > MAX_WORK:
                raise ValueError(
                    "game would take over the limit of a few minutes to solve. Use "
                    "fewer rounds or cards. The whole game ships solved, with and "
                    "without artifacts."
                )

    def _estimate_work(self, start: Start) -> int:
        """Roughly, a round's positions times the passes that every lead would take."""
        positions = max(count_positions(self.game, start), 2_000)  # for the overheads
        if self.objective == "gems":
            return positions
        # Each lead has a problem in `alone` for each number of gems that a rival can
        # take. In the last round, only a few of those differ.
        last_round = start.round == self.game.rounds
        problems = 10 if last_round else sum(self.game.treasures) // 2 + 1
        problems *= self.lead_cap(start) * (start.artifacts + 2)
        return positions * (problems // 16)  # one pass solves so many side by side

    def _look_up(self, start: Start, leads: Sequence[int]) -> Array:
        """Read the values from the table, solving for any that it lacks."""
        known = self.table[start]
        # If both play best, my chance of winning from behind is the rival's from ahead.
        symmetric = self.both_optimal and self.objective == "win"
        missing = {abs(x) if symmetric else x for x in leads if x not in known}
        if missing:
            numbers = 2 * count_positions(self.game, start) * len(missing)
            count = min(math.ceil(numbers / BATCH), len(missing))
            batches = [x.tolist() for x in np.array_split(sorted(missing), count)]
            for batch in progress(batches, "Solving a round"):
                for lead, value in zip(batch, self.solve(start, batch), strict=True):
                    if symmetric:
                        value = value if lead else 0.5  # exactly, with no rounding
                        known[-lead] = 1 - value
                    known[lead] = value
        return np.array([known[lead] for lead in leads])
