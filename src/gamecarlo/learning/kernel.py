"""Fictitious play, compiled. It makes the same moves as `fictitious.play_rounds`.

An action's *score* is its shortfall (see `beliefs.shortfalls`) summed over the others'
counts, so the action with the lowest score is the best response. With two players, a
round adds one row of a table to each player's scores, and so costs O(m + n) in an m x n
game. While both players repeat their actions, the scores grow linearly, so the kernel
jumps ahead to just before another action could become best. With any other number of
players, the scores are worked out afresh each round.
"""

from typing import NamedTuple

import numpy as np
from numba import njit
from numpy.random import Generator

from gamecarlo._checks import Array
from gamecarlo._compiled import HELPER, kernel
from gamecarlo.learning.beliefs import TIE

LOWEST, RANDOM, LAST = range(3)
REFRESH = 1_024  # steps after which the scores are recomputed, to limit rounding error


class Rules(NamedTuple):
    """The game and the settings of a run, as arrays.

    All the players' actions are numbered in one sequence. Player i's run from first[i]
    up to, but not including, first[i + 1].
    """

    tables: Array  # (players, cells) of shortfalls, own action varying fastest
    payoffs: Array  # (players, cells) the game's own payoffs, flattened
    first: Array  # (players + 1,) the number of each player's first action
    exact: Array  # (players,) whether every score is a whole number, and so exact
    priors: Array  # (actions,) the weight of each action before play
    opening: Array  # (players,) the first round's actions, or empty
    alternate: bool
    ties: int  # LOWEST, RANDOM or LAST


class Log(NamedTuple):
    """What a run records: a row for each checkpoint, and a last row for its state.

    The kernel works in that last row, so each call goes on where the last one stopped.
    """

    rounds: Array  # (checkpoints,) the rounds to record
    counts: Array  # (checkpoints + 1, actions) times played, without the priors
    actions: Array  # (checkpoints + 1, players) what was played in that round
    totals: Array  # (checkpoints + 1, players) of the payoffs received


@kernel
def play(rules: Rules, log: Log, t: int, stop: int, rng: Generator) -> None:
    """Play rounds t + 1 to `stop`, and record the checkpoints among them in `log`.

    Each step of the loop is one round, or `jump` rounds in which nobody changes action.
    """
    tables, payoffs, first, exact, priors, opening, alternate, ties = rules
    counts, actions, totals = log.counts[-1], log.actions[-1], log.totals[-1]
    players, cells = tables.shape
    scores, joint = np.zeros(first[-1]), np.zeros(cells)
    row = steps = jump = 0
    while log.rounds[row] <= t:
        row += 1
    while t < stop:
        # Before round 2 there may be no counts, and the first ones replace a guess.
        recompute = players != 2 or t < 2 or steps % REFRESH == 0
        length, repeated = max(jump, 1), True
        for i in range(players):
            if recompute:
                _score(tables, first, priors, counts, i, scores, joint)
            if t == 0 and len(opening):
                actions[i] = opening[i]
            elif not jump:
                last = actions[i]
                actions[i] = _choose(scores, first, i, exact[i], last, ties, rng)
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
        may_jump, jump = players == 2 and repeated and not jump and 2 <= t < stop, 0
        if may_jump:
            repeats = _sure_repeats(tables, first, scores, actions)
            jump = min(repeats, log.rounds[row] - t, stop - t)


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
    """Work out the player's part of `scores`, of shape (actions,), from the counts.

    `joint`, of shape (cells,), is scratch space. It gets the weight of each combination
    of the other players' actions.
    """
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
    """Count an action so many times. With two players, update the other's scores."""
    counts[first[player] + action] += times
    if len(tables) == 2:
        other = 1 - player
        # Numba tests every signed index for being negative. Unsigned ones need no
        # test, so the compiler can use vector instructions for the loop.
        low, m = np.uint64(first[other]), np.uint64(first[other + 1] - first[other])
        start = np.uint64(action) * m
        for a in range(m):
            scores[low + a] += times * tables[other, start + a]


@njit(**HELPER)
def _choose(
    scores: Array,
    first: Array,
    player: int,
    exact: bool,
    last: int,
    ties: int,
    rng: Generator,
) -> int:
    """The player's action with the lowest score, chosen by the tie rule."""
    low, high = first[player], first[player + 1]
    # Floats of 0 or more have the same order as their bits read as integers, and the
    # compiler can use vector instructions for a minimum of integers, but not of floats.
    bits = np.float64(np.inf).view(np.int64)
    for k in range(np.uint64(low), np.uint64(high)):
        bits = min(bits, np.float64(scores[k]).view(np.int64))
    least = np.int64(bits).view(np.float64)
    if not (exact and least < 2**53):  # below that, floats add whole numbers exactly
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
def _sure_repeats(tables: Array, first: Array, scores: Array, actions: Array) -> int:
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
