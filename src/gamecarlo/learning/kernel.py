"""Fictitious play, compiled. It makes the same moves as `fictitious.play_rounds`.

An action's *score* is its shortfall summed over the others' counts, so the lowest is
best. With two players, a round adds one row to each player's scores, and so costs
O(m + n). While both repeat their actions the scores move in straight lines, and the
kernel jumps to just before the first crossing. With more players, scores are worked out
afresh each round.
"""

from typing import NamedTuple

import numpy as np
from numba import njit
from numpy.random import Generator

from gamecarlo._checks import Array
from gamecarlo._compiled import HELPER, kernel
from gamecarlo.learning.beliefs import TIE

LOWEST, RANDOM, LAST = range(3)
REFRESH = 1_024  # steps after which running sums are redone, to shed their rounding


class Rules(NamedTuple):
    """All players' actions are numbered in one row: i's run up to first[i + 1]."""

    tables: Array  # (players, cells) of shortfalls, own action varying fastest
    payoffs: Array  # (players, cells) as given
    first: Array  # (players + 1,)
    whole: Array  # (players,) whether every score is a whole number
    priors: Array  # (actions,)
    opening: Array  # (players,) the first round's actions, or empty
    alternate: bool
    ties: int


class Log(NamedTuple):
    """A row for each checkpoint, and a last one for the present."""

    rounds: Array  # (checkpoints,)
    counts: Array  # (checkpoints + 1, actions)
    actions: Array  # (checkpoints + 1, players)
    totals: Array  # (checkpoints + 1, players) of the payoffs received


@kernel
def play(rules: Rules, log: Log, t: int, stop: int, rng: Generator) -> None:
    """Go on from round t, which is over, to the end of round `stop`."""
    tables, payoffs, first, whole, priors, opening, alternate, ties = rules
    counts, actions, totals = log.counts[-1], log.actions[-1], log.totals[-1]
    players, cells = tables.shape
    scores, joint = np.zeros(first[-1]), np.zeros(cells)
    row = steps = leap = 0
    while log.rounds[row] <= t:
        row += 1
    while t < stop:
        # Before round 2 there may be no counts, and the first ones replace a guess.
        stale = players != 2 or t < 2 or steps % REFRESH == 0
        length, repeated = max(leap, 1), True
        for i in range(players):
            if stale:
                _score(tables, first, priors, counts, i, scores, joint)
            if t == 0 and len(opening):
                actions[i] = opening[i]
            elif not leap:
                last = actions[i]
                actions[i] = _choose(scores, first, i, whole[i], last, ties, rng)
                repeated &= actions[i] == last
            if alternate:
                _count(tables, first, counts, scores, i, actions[i], length)
        cell = 0
        for i in range(players):
            cell = cell * (first[i + 1] - first[i]) + actions[i]
            if not alternate:
                _count(tables, first, counts, scores, i, actions[i], length)
        for i in range(players):
            totals[i] += length * payoffs[i, cell]
        t, steps = t + length, steps + 1

        if t == log.rounds[row]:
            for k in range(len(counts)):
                log.counts[row, k] = counts[k]
            for i in range(players):
                log.actions[row, i], log.totals[row, i] = actions[i], totals[i]
            row += 1
        may_leap, leap = players == 2 and repeated and not leap and 2 <= t < stop, 0
        if may_leap:
            lead = _lead(tables, first, scores, actions)
            leap = min(lead, log.rounds[row] - t, stop - t)


@njit(**HELPER)
def _score(
    tables: Array,
    first: Array,
    priors: Array,
    counts: Array,
    player: int,
    scores: Array,
    joint: Array,
) -> None:
    """Fill in the player's scores from the counts."""
    players, size = len(tables), 1
    joint[0] = 1.0
    for other in range(players):
        if other == player:
            continue
        low, n, total = first[other], first[other + 1] - first[other], 0.0
        for a in range(n):
            total += priors[low + a] + counts[low + a]
        guess = 0.0 if total else 1.0  # with nothing counted, one of each
        total += n * guess
        if players == 2:  # keep sums, to which later rounds can be added
            total = 1.0
        for k in range(size - 1, -1, -1):
            for a in range(n - 1, -1, -1):
                share = (priors[low + a] + counts[low + a] + guess) / total
                joint[k * n + a] = joint[k] * share
        size *= n
    low, m = first[player], first[player + 1] - first[player]
    for a in range(m):
        scores[low + a] = 0.0
    for k in range(size):
        if joint[k]:
            for a in range(m):
                scores[low + a] += joint[k] * tables[player, k * m + a]


@njit(**HELPER)
def _count(
    tables: Array,
    first: Array,
    counts: Array,
    scores: Array,
    player: int,
    action: int,
    times: int,
) -> None:
    counts[first[player] + action] += times
    if len(tables) == 2:
        other = 1 - player
        # Unsigned indices spare a test for negatives, which lets the loop vectorise.
        low, m = np.uint64(first[other]), np.uint64(first[other + 1] - first[other])
        start = np.uint64(action) * m
        for a in range(m):
            scores[low + a] += times * tables[other, start + a]


@njit(**HELPER)
def _choose(
    scores: Array,
    first: Array,
    player: int,
    whole: bool,
    last: int,
    ties: int,
    rng: Generator,
) -> int:
    low, high = first[player], first[player + 1]
    # Floats of 0 or more sort as their bits do, and a minimum of integers vectorises.
    bits = np.float64(np.inf).view(np.int64)
    for k in range(np.uint64(low), np.uint64(high)):
        bits = min(bits, np.float64(scores[k]).view(np.int64))
    least = np.int64(bits).view(np.float64)
    if not (whole and least < 2**53):  # below that, floats add whole numbers exactly
        least += TIE * least
    if ties == LAST and last >= 0 and scores[low + last] <= least:
        return last
    skip = 0
    if ties == RANDOM:
        tied = 0
        for k in range(np.uint64(low), np.uint64(high)):
            tied += scores[k] <= least
        skip = int(rng.random() * tied) if tied > 1 else 0
    for k in range(low, high):
        if scores[k] <= least:
            if skip == 0:
                break
            skip -= 1
    return k - low


@njit(**HELPER)
def _lead(tables: Array, first: Array, scores: Array, actions: Array) -> int:
    """For how many more rounds both actions are sure to stay the only best ones."""
    rounds, margin = 1e15, 1 + 2 * TIE
    for i in range(2):
        low, m, own = first[i], first[i + 1] - first[i], actions[i]
        row = actions[1 - i] * m
        for a in range(m):
            gap = scores[low + a] - margin * scores[low + own]
            closing = margin * tables[i, row + own] - tables[i, row + a]
            if a != own and gap <= 0:
                return 0
            if a != own and gap < rounds * closing:
                rounds = gap / closing
    return max(int(rounds) - 1, 0)
