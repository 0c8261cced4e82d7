"""One round as a 2 x 2 game at each position, and a one-player game once one has left.

A lone player who banks gets all that was turned, less what the leaver took. So after
the split the future depends on the position, the lead if the round goes bust, and the
leaver's gems and artifacts.
"""

from collections.abc import Callable, Sequence
from typing import Any, TypeAlias

import numpy as np

from gamecarlo._checks import Array
from gamecarlo._progress import progress
from gamecarlo.incan_gold.exact.policies import Policy, ask
from gamecarlo.incan_gold.exact.positions import Positions
from gamecarlo.incan_gold.exact.starts import Start

After: TypeAlias = Callable[[Start, Array], Array]  # my values of leads at a start
Cells: TypeAlias = tuple[Array, Array, Array, Array]  # as `kernel.backward` takes them
LANES = 16  # chases that the kernel solves side by side
ASKED = 100_000  # about how many positions a policy gets at once


class Round:
    """A round from one player's side, given what the end of it is worth `after`.

    The two players' values add up to `total`.
    """

    def __init__(self, positions: Positions, after: After, total: float) -> None:
        self.positions, self.after, self.total = positions, after, total

    def rival(self) -> "Round":
        """The same round from the other side."""
        return Round(
            self.positions, lambda s, x: self.total - self.after(s, -x), self.total
        )

    def backward(
        self, cells: Cells, mine: Any = -1.0, theirs: Any = -1.0
    ) -> tuple[Array, Array]:
        """My values if both stay, and my chances of leaving. -1 asks for the best."""
        from gamecarlo.incan_gold.exact.kernel import (
            backward,  # Numba is slow to import
        )

        mine, theirs = (np.full(self.positions.size, x, float) for x in (mine, theirs))
        return backward(self.positions.moves, *cells, mine, theirs), mine

    def forward(self, leave: Any) -> Array:
        """The chance of each position, if play stops there with chance `leave`."""
        from gamecarlo.incan_gold.exact.kernel import forward

        return forward(self.positions.moves, np.full(self.positions.size, leave, float))

    def cells(self, lead: int, mine: Array, theirs: Array) -> Cells:
        """The values when the round ends, given each player's if `stranded`."""
        at, leads = self.positions, np.array([lead])
        level = [self._end(j, 0, 0, leads)[0] for j in range(len(at.prizes))]
        both_leave = np.tile(np.repeat(level, at.layer), len(at.gems))
        return both_leave, self.total - theirs, mine, self._bust(leads, 0)[:, 0]

    def alone(
        self, lead: int, gems: int = 0, artifacts: int = 0, leave: Any = -1.0
    ) -> tuple[Array, Array]:
        """A lone player's values of staying and of leaving, with `lead` if it busts.

        The leaver has taken so many `gems` and `artifacts`.
        """
        at, leads = self.positions, np.array([lead])
        bank = self._bank(leads, np.array([gems]), artifacts)[at.gems, :, 0]
        bank, bust = np.repeat(bank, at.layer), self._bust(leads, artifacts)[:, 0]
        return self.backward((bank, bank, bank, bust), leave, 0.0)[0], bank

    def stranded(self, leads: Sequence[int], policy: Policy | None = None) -> Array:
        """For each lead, my value at each position if I stay and the other leaves.

        With no policy, I then play best.
        """
        values = np.zeros((len(leads), self.positions.size))
        for artifacts in range(len(self.positions.prizes)):
            if policy is None:
                self._chase(np.array(leads), artifacts, values)
            else:
                self._follow(policy, np.array(leads), artifacts, values)
        return values

    def together(self, policy: Policy | None, lead: int) -> Array:
        """A policy's chance of leaving at each position with everyone inside, or -1."""
        at = self.positions
        if policy is None:
            return np.full(at.size, -1.0)
        leave, where = np.zeros(at.size), np.flatnonzero(at.choice)
        leave[where] = ask(policy, at.select(where, lead))
        return leave

    def _chase(self, leads: Array, artifacts: int, out: Array) -> None:
        from gamecarlo.incan_gold.exact.kernel import chase

        at = self.positions
        gems = np.repeat(np.arange(at.takings[-1] + 1), len(leads))
        behind = np.resize(leads, len(gems)) - gems - at.prizes[artifacts]
        bank, bust = self._bank(behind, gems, artifacts), self._bust(behind, artifacts)
        # Chases with equal payoffs share a lane. In a last round, most do.
        payoffs = np.vstack([bank.reshape(-1, len(gems)), bust]).T.copy()
        seen: dict[bytes, int] = {}
        lanes = np.array([seen.setdefault(row.tobytes(), len(seen)) for row in payoffs])
        firsts = np.unique(lanes, return_index=True)[1]
        room = np.empty((len(at.gems), at.block * LANES))
        places = artifacts * at.layer, (artifacts + 1) * at.layer
        for low in range(0, len(firsts), LANES):
            these = np.resize(firsts[low : low + LANES], LANES)
            wanted = np.where(lanes < low + LANES, lanes - low, -1)
            tables = bank.take(these, 2), bust.take(these, 1)
            wanted = wanted.reshape(-1, len(leads))
            chase(at.moves, at.gems, at.takings, places, *tables, wanted, room, out)

    def _follow(self, policy: Policy, leads: Array, artifacts: int, out: Array) -> None:
        at, layer = self.positions, self.positions.artifacts == artifacts
        prize, waiting = at.prizes[artifacts], list[Any]()

        def settle() -> None:
            """Ask about many chases at once, since each call has a price of its own."""
            sizes = [len(chase[-1]) for chase in waiting]
            rows, gems = np.repeat([chase[:2] for chase in waiting], sizes, axis=0).T
            where = np.concatenate([chase[-1] for chase in waiting])
            subset, place = np.divmod(where, at.block)
            changes = {"haul": at.gems[subset] - gems, "path": 0, "rivals": 0}
            changes["artifacts"] = at.prizes[at.artifacts[place]] - prize
            changes["claimed"] = at.start.claimed + artifacts
            many = at.select(where, leads[rows] - gems - prize, **changes)
            answers = np.split(
                ask(policy, many) if len(where) else where, np.cumsum(sizes)
            )
            for (row, taken, splits, later), answer in zip(
                waiting, answers, strict=False
            ):
                leave, behind = np.zeros(at.size), leads[row] - taken - prize
                leave[later] = answer
                out[row, splits] = self.alone(behind, taken, artifacts, leave)[0][
                    splits
                ]
            waiting.clear()

        for gems in progress(np.unique(at.takings).tolist(), "Playing on alone"):
            splits = np.outer(at.takings == gems, layer).ravel()
            # The chase can pass only through what follows one of the splits.
            later = np.flatnonzero(at.choice & self._following(splits))
            for row in range(len(leads)):
                waiting.append((row, gems, splits, later))
                if len(waiting) * at.size > ASKED:
                    settle()
        if waiting:
            settle()

    def _following(self, where: Array) -> Array:
        """Whether one or more cards can lead to each position from one of these."""
        marked = where.reshape(self.positions.shape).copy()
        later = np.zeros_like(marked)
        for axis in range(marked.ndim):
            view = marked.swapaxes(axis, 0)
            for digit in range(1, len(view)):
                view[digit] |= view[digit - 1]
        for axis in range(marked.ndim):
            later.swapaxes(axis, 0)[1:] |= marked.swapaxes(axis, 0)[:-1]
        return later.ravel()

    def _end(self, turned: int, claimed: int, bust: int, leads: Array) -> Array:
        at = self.positions
        return self.after(at.start.next(at.game, turned, claimed, bust), leads)

    def _bank(self, leads: Array, gems: Array, artifacts: int) -> Array:
        """[gems turned, artifacts turned, chase]: the value of leaving alone."""
        at = self.positions
        banked = leads + np.maximum(np.arange(at.gems[-1] + 1)[:, None] - gems, 0)
        values = np.zeros((len(banked), len(at.prizes), len(leads)))
        for j in range(artifacts, len(at.prizes)):
            prize = at.prizes[j] - at.prizes[artifacts]
            values[:, j] = self._end(j, j, 0, banked + prize)
        return values

    def _bust(self, leads: Array, artifacts: int) -> Array:
        """[place in a block, chase]: the values of the fatal cards, summed."""
        at = self.positions
        values = np.zeros((len(at.prizes), at.layer, len(leads)))
        for j in range(artifacts, len(at.prizes)):
            for pile, cards in zip(at.piles, at.fatal[: at.layer].T, strict=True):
                if pile > 1:
                    values[j] += cards[:, None] * self._end(j, artifacts, pile, leads)
        return values.reshape(at.block, -1)
