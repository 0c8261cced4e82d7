"""The best choice at any position, found by solving its round when it is first met.

The best play for every round and lead would fill hundreds of gigabytes. Only the
continuation values are kept, with the few rounds that were solved most recently.
"""

from dataclasses import dataclass
from functools import lru_cache, partial
from typing import Any, NamedTuple

import numpy as np

from gamecarlo._checks import Array
from gamecarlo.incan_gold.exact.continuation import ContinuationValues
from gamecarlo.incan_gold.exact.round import Round
from gamecarlo.incan_gold.exact.stage_game import (
    ActionValues,
    ExitValues,
    StageGame,
    action_values,
    should_leave,
)
from gamecarlo.incan_gold.exact.starts import Start, start_of
from gamecarlo.incan_gold.rules.state import Position

CACHED_STARTS = 4
CACHED_LEADS = 256  # for each of those starts, at most
CACHED_POSITIONS = 3_000_000  # over all the leads of one start
STILL_INSIDE = -1  # in place of the gems that a rival has left with


@dataclass(frozen=True, repr=False)
class Advice:
    """What to do at a position of Incan Gold, and what each choice is worth.

    The values are the player's expected payoffs, if the rival plays perfectly and the
    player does too after this choice. For many positions at once, each field is an
    array.

    Attributes
    ----------
    chance : float
        The optimal chance of leaving. It lies strictly between 0 and 1 only where
        perfect play must mix, and the two values are then equal.
    stay : float
        The value of staying.
    leave : float
        The value of leaving.

    Examples
    --------
    One player has a 7 and has seen a snake. One card in three would be a bust.

    >>> from gamecarlo import exact, games
    >>> game = games.IncanGold(1, 1, treasures=(1, 2, 7), hazards=(2,), artifacts=())
    >>> exact.solve_incan_gold(game).advice(game.position("7 snake"))
    staying is worth 5.6667, and leaving 7.0: leave with probability 1.0
    """

    chance: Any
    stay: Any
    leave: Any

    def __repr__(self) -> str:
        numbers = (np.round(x, 4) for x in (self.stay, self.leave, self.chance))
        return "staying is worth {}, and leaving {}: leave with probability {}".format(
            *numbers
        )


def cost_of(action: str, advice: Advice) -> float:
    """How much less "stay" or "leave" is worth than the better of the two."""
    value = advice.leave if action == "leave" else advice.stay
    return float(max(advice.stay, advice.leave) - value)


class SolvedRound(NamedTuple):
    """A round at one lead, while both players are inside."""

    leave_probs: Array  # (positions,)
    rival_leave_probs: Array  # (positions,)
    both_stay: Array  # (positions,) my value if both stay
    exits: ExitValues

    def stage_game(self, index: Any) -> StageGame:
        """The 2 x 2 game at one index, or at each of an array of them."""
        return StageGame(
            both_stay=self.both_stay[index],
            only_rival_leaves=self.exits.only_rival_leaves[index],
            only_i_leave=self.exits.only_i_leave[index],
            both_leave=self.exits.both_leave[index],
        )


class RoundSolver:
    """Solves the round from one start at any lead, and remembers the latest leads."""

    def __init__(self, continuation: ContinuationValues, start: Start) -> None:
        self.continuation = continuation
        self.round = continuation.round(start)
        leads = min(CACHED_LEADS, CACHED_POSITIONS // self.round.positions.size)
        cached = lru_cache(max(1, leads))
        # To cache a method of this object would make a reference cycle, which would
        # keep its large arrays alive after it is dropped.
        self._solve_alone = cached(self.round.solve_alone)
        self._equilibrium = cached(partial(_equilibrium, continuation, self.round))
        self._best_response = cached(partial(_best_response, continuation, self.round))

    def solve(self, lead: int) -> SolvedRound:
        if not self.continuation.both_optimal:
            return self._best_response(lead)
        ahead, behind = self._equilibrium(abs(lead))
        return behind if lead < 0 else ahead

    def advice(self, position: Position) -> Advice:
        """The advice at one position of this round, or at many."""
        positions = self.round.positions
        index = positions.index_of(position)
        gems_turned = positions.gems_turned[index // positions.block_size]
        gems_gone = gems_turned - position.haul - position.path
        rival_gems = np.where(position.rivals, STILL_INSIDE, gems_gone).ravel()
        indices = index.ravel()
        leads = np.ravel(position.lead)

        chance = np.zeros(len(indices))
        stay = np.zeros(len(indices))
        leave = np.zeros(len(indices))
        # Positions with the same lead and the same rival's gems share a solution.
        for lead, gems in set(zip(leads.tolist(), rival_gems.tolist(), strict=True)):
            group = (leads == lead) & (rival_gems == gems)
            if gems == STILL_INSIDE:
                part = self._advice_together(indices[group], lead)
            else:
                part = self._advice_alone(indices[group], lead, gems)
            chance[group] = part.chance
            stay[group] = part.stay
            leave[group] = part.leave
        # Indexing by () turns an array with no axes into a number.
        return Advice(*(x.reshape(index.shape)[()] for x in (chance, stay, leave)))

    def _advice_together(self, indices: Array, lead: int) -> Advice:
        solved = self.solve(lead)
        game = solved.stage_game(indices)
        values = action_values(game, solved.rival_leave_probs[indices])
        return Advice(solved.leave_probs[indices], values.stay, values.leave)

    def _advice_alone(self, indices: Array, lead: int, rival_gems: int) -> Advice:
        everywhere = self._solve_alone(lead, rival_gems)
        values = ActionValues(everywhere.stay[indices], everywhere.leave[indices])
        return Advice(should_leave(values), values.stay, values.leave)


def _equilibrium(
    continuation: ContinuationValues, round_: Round, lead: int
) -> tuple[SolvedRound, SolvedRound]:
    """The round between optimal players: from my side, and then from the rival's."""
    [me_alone], [rival_alone] = continuation.values_alone(round_, [lead])
    my_exits = round_.exit_values(lead, me_alone, rival_alone)
    rival_exits = round_.exit_values(-lead, rival_alone, me_alone)
    me = round_.backward(my_exits)
    rival = round_.backward(rival_exits)
    return (
        SolvedRound(me.leave_probs, rival.leave_probs, me.both_stay, my_exits),
        SolvedRound(rival.leave_probs, me.leave_probs, rival.both_stay, rival_exits),
    )


def _best_response(
    continuation: ContinuationValues, round_: Round, lead: int
) -> SolvedRound:
    """The round if I play best against `continuation.rival_policy`."""
    [me_alone], [rival_alone] = continuation.values_alone(round_, [lead])
    exits = round_.exit_values(lead, me_alone, rival_alone)
    rival_leave_probs = round_.leave_probs(continuation.rival_policy, -lead)
    me = round_.backward(exits, rival_leave_probs=rival_leave_probs)
    return SolvedRound(me.leave_probs, rival_leave_probs, me.both_stay, exits)


class ExactPolicy:
    """The policy that plays best, in any round and at any lead.

    It is a best response to `continuation.rival_policy`, or optimal if there is none.
    `solver(start)` gives the `RoundSolver` for a start.
    """

    takes_arrays = True

    def __init__(self, continuation: ContinuationValues) -> None:
        self.continuation = continuation
        self.solver = lru_cache(CACHED_STARTS)(partial(RoundSolver, continuation))

    def advice(self, position: Position) -> Advice:
        start = start_of(self.continuation.game, position)
        return self.solver(start).advice(position)

    def __call__(self, position: Position) -> Any:
        return self.advice(position).chance

    def __reduce__(self) -> Any:
        """Pickle it without the solved rounds. Another process solves its own."""
        return ExactPolicy, (self.continuation,)

    def __repr__(self) -> str:
        kind = "perfect" if self.continuation.both_optimal else "best-response"
        return f"<{kind} policy>"


@dataclass(frozen=True, eq=False, repr=False)
class TabularPolicy:
    """A policy for one start and lead: from a table with both inside, else optimal."""

    optimal: ExactPolicy
    start: Start
    lead: int
    leave_probs: Array  # (positions,)

    def __call__(self, position: Position) -> Any:
        if isinstance(position, Position) and np.all(position.rivals == 0):
            return self.optimal(position)
        index = self.optimal.solver(self.start).round.positions.index_of(position)
        if np.any(position.lead != self.lead):
            raise ValueError(
                f"This policy was made for lead={self.lead} only. Pass that lead."
            )
        return self.leave_probs[index][()]

    def __repr__(self) -> str:
        return f"<Incan Gold policy for a lead of {self.lead}>"
