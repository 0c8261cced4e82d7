"""Incan Gold, solved, and any policy graded against the solution."""

import copy
import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from gamecarlo._checks import Array, option, require_arguments, whole
from gamecarlo.games import NormalFormGame
from gamecarlo.incan_gold.exact import tables
from gamecarlo.incan_gold.exact.between import Between
from gamecarlo.incan_gold.exact.plain import require_solvable
from gamecarlo.incan_gold.exact.planner import Advice, Plan, Planner
from gamecarlo.incan_gold.exact.policies import Policy
from gamecarlo.incan_gold.exact.positions import digits
from gamecarlo.incan_gold.exact.round import Round
from gamecarlo.incan_gold.exact.starts import first_start, start_of
from gamecarlo.incan_gold.rules.game import MAX_POINTS, OBJECTIVES, IncanGold
from gamecarlo.incan_gold.rules.state import Position

MAX_GRADED = 2_000  # positions of a round, to grade a policy over more than one


class Grade(NamedTuple):
    """What a policy expects against two opponents."""

    against_optimal: float
    against_best_response: float


@dataclass(frozen=True, eq=False, repr=False)
class TablePolicy:
    """Given chances of leaving while both are inside, and the best play alone."""

    solution: "IncanGoldSolution"
    lead: int
    leave: Array

    def __call__(self, position: Position) -> Any:
        if isinstance(position, Position) and np.all(position.rivals == 0):
            return self.solution.policy(position)
        numbers = self.solution._round.positions.number(position)
        if np.any(position.lead != self.lead):
            raise ValueError(
                f"This policy was made for lead={self.lead} only. Pass that lead."
            )
        return self.leave[numbers][()]

    def __repr__(self) -> str:
        return f"<Incan Gold policy for a lead of {self.lead}>"


class IncanGoldSolution:
    """The values and the best play. A round is solved at a lead when first needed.

    A *policy* is a function from a `games.Position` to the chance of leaving. It is
    tried on arrays of positions, as `lambda at: at.haul >= 10` allows. If it cannot
    take them it is called on each, which for the full deck takes minutes.

    `.policy` is the optimal one, for either seat and any round and lead.
    """

    def __init__(self, game: IncanGold, objective: str) -> None:
        self.game, self.objective, self._start = game, objective, first_start(game)
        self._between = Between(game, objective)
        self.policy = Planner(self._between)
        self.policy.plan(self._start)  # refuses a round that is too large
        if known := objective == "win" and tables.shipped(game):
            self._between.known.update(known)
        else:
            self._between.require_small()

    def from_round(
        self,
        round: int,
        *,
        removed: Sequence[str] = (),
        artifacts: int | None = None,
        claimed: int = 0,
    ) -> "IncanGoldSolution":
        """The rest of the game from a later round. See `IncanGold.resume`."""
        deck: Any = {"removed": removed, "artifacts": artifacts, "claimed": claimed}
        rest = copy.copy(self)
        rest._start = start_of(self.game, self.game.resume(round, **deck).position(0))
        return rest

    def value(self, lead: int | None = None) -> float:
        """The first player's value before any card. The default lead is the game's."""
        lead = self._lead(lead)
        if self.objective == "gems":
            return float(self._between(self._start, np.array([lead]))[0])
        known = self._between.known[self._start]
        return (
            known[lead]
            if lead in known
            else float(self._plan.solved(lead).both_stay[0])
        )

    def advice(self, position: Position) -> Advice:
        """What to do at a position of any round, and what each choice is worth."""
        return self.policy.advice(position)

    def matrix(self, position: Position) -> NormalFormGame:
        """The 2 x 2 game at one position, if both play best after it."""
        plan = self.policy.plan(start_of(self.game, position))
        at = plan.round.positions.number(position)
        if at.ndim or not position.rivals:
            raise ValueError("position must be one position, with both players inside.")
        solved = plan.solved(position.lead)
        both_leave, i_leave, they_leave = (x[at] for x in solved.cells[:3])
        mine = np.array([[solved.both_stay[at], they_leave], [i_leave, both_leave]])
        return NormalFormGame(
            [mine, self._between.total - mine],
            player_names=["You", "Rival"],
            action_names=[["stay", "leave"]] * 2,
        )

    def payoff(
        self, policy: Policy, opponent: Policy | None = None, lead: int | None = None
    ) -> float:
        """What `policy` expects against `opponent`, by default the optimal one."""
        if self.objective != "gems" and opponent is None:
            opponent = self.policy
        self._require_policies(policy, *[opponent] * (self.objective != "gems"))
        return self._against(policy, opponent).solve(self._start, [self._lead(lead)])[0]

    def grade(self, policy: Policy, lead: int | None = None) -> Grade:
        """A policy's payoff against the optimal player, and one who knows it."""
        lead = self._lead(lead)
        between = self._facing(policy)
        worst = Plan(between, self._start).solved(-lead)
        if self._start.round < self.game.rounds:
            usual = self.payoff(policy, lead=lead)
        else:  # alone, a best response plays just as the optimal player does
            optimal = self._plan.solved(-lead).mine
            values = self._round.backward(worst.cells, optimal, worst.theirs)[0]
            usual = between.total - float(values[0])
        return Grade(usual, between.total - float(worst.both_stay[0]))

    def best_response(self, opponent: Policy) -> Policy:
        """The policy that does best against `opponent`, from any lead."""
        return Planner(self._facing(opponent))

    def exploitability(
        self, policy: Policy, opponent: Policy | None = None, lead: int | None = None
    ) -> float:
        """What a best response gains, on average over the two seats.

        `policy` has the first seat, and the second too unless `opponent` is given. With
        one player, it is what the policy loses against the best.
        """
        lead = self._lead(lead)
        if self.objective == "gems":
            return max(self.value(lead) - self.payoff(policy, lead=lead), 0.0)
        facing = self._facing(policy)
        [first] = [second] = facing.solve(self._start, [-lead])
        if lead or opponent is not None:
            facing = facing if opponent is None else self._facing(opponent)
            [second] = facing.solve(self._start, [lead])
        return max((first + second - facing.total) / 2, 0.0)

    def chart(self, policy: Policy | None = None, lead: int | None = None) -> Array:
        """The chance of leaving with everyone inside, as an array [hazards, haul].

        A cell averages its positions in the first round that is left, by how likely the
        cards are to bring each. It is NaN if there is none.
        """
        policy, lead = self.policy if policy is None else policy, self._lead(lead)
        _require_policy(policy)
        if policy is self.policy and self.objective != "gems":
            leave = self._plan.solved(lead).mine
        else:
            leave = self._round.together(policy, lead)
        at = self._round.positions
        weights, cell = self._round.forward(0) * at.choice, at.chart_cells
        sums = [np.bincount(cell.ravel(), x) for x in (weights * leave, weights)]
        return (sums[0] / np.where(sums[1] > 0, sums[1], np.nan)).reshape(
            len(at.start.piles) + 1, -1
        )

    def mixing(self, lead: int | None = None) -> float:
        """The share of the first player's choices that are mixed, with both inside.

        Each position of the round counts as often as it arises in optimal play.
        """
        lead = self._lead(lead)
        if self.objective == "gems":
            return 0.0
        p, q = self._plan.solved(lead)[:2]
        reach = self._round.forward(p + q - p * q) * self._round.positions.choice
        return float(reach[(p > 0) & (p < 1)].sum() / (reach.sum() or 1))

    @property
    def _plan(self) -> Plan:
        return self.policy.plan(self._start)

    @property
    def _round(self) -> Round:
        return self._plan.round

    def _facing(self, opponent: Policy) -> Between:
        if self.objective == "gems":
            raise ValueError(
                "With one player there is no opponent. Use .exploitability(policy)."
            )
        self._require_policies(opponent)
        return self._against(None, opponent)

    def _against(self, mine: Policy | None, theirs: Policy | None) -> Between:
        def best_alone(policy: Any) -> bool:
            if isinstance(policy, TablePolicy):
                return policy.solution is self
            return policy is self.policy

        sure = [policy for policy in (mine, theirs) if best_alone(policy)]
        return Between(self.game, self.objective, mine, theirs, sure)

    def _require_policies(self, *policies: Any) -> None:
        for policy in policies:
            _require_policy(policy)
        size = math.prod(digits(self.game, self._start))
        if self._start.round < self.game.rounds and size > MAX_GRADED:
            raise ValueError(
                f"A round has {size:,} positions, and the limit for grading a policy "
                f"over several is {MAX_GRADED:,}. Use a smaller deck, or "
                f".from_round({self.game.rounds}), or montecarlo.against_exact."
            )

    def _lead(self, lead: Any) -> int:
        lead = self.game.lead if lead is None else lead
        return whole("lead", lead, -MAX_POINTS, MAX_POINTS)

    def __repr__(self) -> str:
        rounds = f"round {self._start.round} of {self.game.rounds}"
        return f"<from {rounds}: {self.objective} {self.value():z.6g}>"


def _require_policy(policy: Any) -> None:
    if not callable(policy):
        raise ValueError(
            f"A policy or an opponent must be a function, not {policy!r}. "
            "Give a lead by name, as in lead=1."
        )
    require_arguments("policy", policy, "position")


def solve_incan_gold(
    game: IncanGold, objective: str | None = None
) -> IncanGoldSolution:
    """Solve the game by backward induction, in floats.

    The objective is "gems" for one player, and "win" or "margin" for two. The default
    is the game's own. Equal points count as half a win. With the full set of treasures,
    a lead of over 95 between rounds counts as 95. The values between rounds ship with
    the package for the whole game, with and without artifacts.

    >>> game = IncanGold(2, 1, (1, 4, 7), (2, 2), ())
    >>> round(solve_incan_gold(game).value(lead=3) * 255255)
    241721
    """
    if objective is None and isinstance(game, IncanGold):
        objective = game.objective
    objective = option("objective", objective or "win", OBJECTIVES)
    require_solvable(game, objective)
    if game.tiebreak and objective == "win":
        raise ValueError(
            "This solver shares a win on equal points. Use tiebreak=False."
        )
    return IncanGoldSolution(game, objective)
