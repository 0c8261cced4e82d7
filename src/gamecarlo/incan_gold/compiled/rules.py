"""Incan Gold compiled, with a network as every player: the playouts of its search.

A game is an array `s` of integers. Chance is a hash of a seed and of the moment in the
game, so two lines of play that share a seed meet the same cards and the same dice.
"""

from typing import Any

import numpy as np
from numba import njit

from gamecarlo._checks import Array
from gamecarlo._compiled import HELPER
from gamecarlo.incan_gold.rules.features import FEATURES, features
from gamecarlo.incan_gold.rules.game import IncanGold
from gamecarlo.incan_gold.rules.state import ARTIFACT, IncanGoldState

PLAYERS, ROUNDS, ROUND, DUE, INSIDE, HAUL, PATH, LYING, CLAIMED = range(9)
SHOWN, HAZARDS, FATAL, CARDS, GEMS, SCORES = range(9, 15)  # masks, counts and sums
DECK = SCORES + 8  # the count of each card, and after those the next round's

helper = njit(**HELPER)
called = njit(**{**HELPER, "forceinline": False, "fastmath": True})
_features = helper(features)


def rules_of(game: IncanGold) -> tuple[Array, Array]:
    """Each card's gems, with the artifact last, and what n claimed artifacts sum to."""
    worth = [card if isinstance(card, int) else 0 for card in game.deck]
    return np.array(worth, np.int64), np.cumsum([0, *game.artifacts], dtype=np.int64)


def encode(state: IncanGoldState) -> Array:
    """The array for a state in which a card is due, or nobody has chosen yet."""
    game, at = state.game, state.position(0)
    names = list(game.deck)
    stock = {**game.deck, ARTIFACT: min(state.round, len(game.artifacts))}
    s = [game.players, game.rounds, state.round, state.chosen is None]
    s += [sum(1 << i for i in state.inside), state.haul, state.path, state.artifacts]
    s += [at.claimed, sum(1 << names.index(card) for card in state.shown), at.hazards]
    s += [round(at.risk * at.cards_left), at.cards_left, at.gems_left]
    s += [*state.scores, *[0] * (8 - game.players), *state.deck]
    return np.array(s + [n - state.lost.count(c) for c, n in stock.items()], np.int64)


@helper
def mix(seed: Any, number: Any) -> Any:
    """A new seed from a seed and a number, by the finaliser of SplitMix64."""
    x = np.uint64(seed) + np.uint64(number + 1) * np.uint64(0x9E3779B97F4A7C15)
    x = (x ^ x >> np.uint64(30)) * np.uint64(0xBF58476D1CE4E5B9)
    x = (x ^ x >> np.uint64(27)) * np.uint64(0x94D049BB133111EB)
    return x ^ x >> np.uint64(31)


@helper
def uniform(s: Array, seed: Any, who: int) -> float:
    """This moment's random number for a player, or for the deck if `who` is 8."""
    return (
        mix(seed, (s[ROUND] * 512 + s[CARDS]) * 16 + who) >> np.uint64(11)
    ) / 2.0**53


@helper
def draw(s: Array, seed: Any) -> int:
    left, card = int(uniform(s, seed, 8) * s[CARDS]), 0
    while left >= s[DECK + card]:
        left -= s[DECK + card]
        card += 1
    return card


@called
def turn(s: Array, rules: Any, card: int) -> None:
    worth, kinds = rules[0][card], len(rules[0])
    s[DECK + card] -= 1
    s[CARDS] -= 1
    s[GEMS] -= worth
    s[DUE] = 0
    if worth:
        s[HAUL] += worth // count(s[INSIDE])
        s[PATH] += worth % count(s[INSIDE])
    elif card == kinds - 1:
        s[LYING] += 1
        s[DECK + kinds + card] -= 1
    elif s[SHOWN] >> card & 1:
        s[DECK + kinds + card] -= 1
        next_round(s, rules)
        return
    else:
        s[SHOWN] |= 1 << card
        s[HAZARDS] += 1
        s[FATAL] += s[DECK + card]
    if s[CARDS] == 0:
        leave(s, rules, s[INSIDE])


@called
def leave(s: Array, rules: Any, leavers: int) -> None:
    n = count(leavers)
    for player in range(s[PLAYERS]):
        if leavers >> player & 1:
            s[SCORES + player] += s[HAUL] + s[PATH] // n + (n == 1) * prize(s, rules)
    if n:
        s[PATH] %= n
    if n == 1:
        s[CLAIMED] += s[LYING]
        s[LYING] = 0
    s[INSIDE] ^= leavers
    s[DUE] = 1
    if not s[INSIDE]:
        next_round(s, rules)


@called
def next_round(s: Array, rules: Any) -> None:
    worth, kinds = rules[0], len(rules[0])
    s[ROUND] += 1
    s[DECK + 2 * kinds - 1] += s[ROUND] < len(rules[1])
    for field in (HAUL, PATH, LYING, SHOWN, HAZARDS, FATAL, CARDS, GEMS):
        s[field] = 0
    for card in range(kinds):
        s[DECK + card] = s[DECK + kinds + card]
        s[CARDS] += s[DECK + card]
        s[GEMS] += s[DECK + card] * worth[card]
    s[INSIDE], s[DUE] = (1 << s[PLAYERS]) - 1, 1


@helper
def count(mask: int) -> int:
    n = 0
    for player in range(8):
        n += mask >> player & 1
    return n


@helper
def prize(s: Array, rules: Any) -> int:
    return rules[1][s[CLAIMED] + s[LYING]] - rules[1][s[CLAIMED]]


@helper
def copy(source: Array, target: Array) -> None:
    for i in range(len(source)):
        target[i] = source[i]


@called
def share(s: Array, player: int) -> float:
    """A player's share of the win, once the game is over."""
    ties = 0
    for other in range(s[PLAYERS]):
        if s[SCORES + other] > s[SCORES + player]:
            return 0.0
        ties += s[SCORES + other] == s[SCORES + player]
    return 1 / ties


@called
def describe(s: Array, rules: Any, player: int, x: Array) -> None:
    """Write a player's features into `x`."""
    far = 1 << 40
    inside = outside = far
    for other in range(s[PLAYERS]):
        gap = s[SCORES + player] - s[SCORES + other]
        if other != player and s[INSIDE] >> other & 1:
            inside = min(inside, gap)
        elif other != player:
            outside = min(outside, gap)
    leads = min(inside, outside), inside * (inside < far), outside * (outside < far)
    table = s[PLAYERS], count(s[INSIDE]) - 1, s[HAUL], s[PATH], prize(s, rules)
    deck = s[CARDS], s[GEMS], s[DECK + len(rules[0]) - 1], s[CLAIMED]
    facts = table + (s[HAZARDS], s[FATAL] / s[CARDS]) + deck + leads  # noqa: RUF005
    values = _features(s[ROUNDS] - s[ROUND], facts)
    for i in range(FEATURES):
        x[i] = values[i]


@called
def chance_of_leaving(s: Array, rules: Any, player: int, net: Any) -> float:
    """`net` is (weights, widths, room to work, whether the outputs are regrets).

    All widths but the last are multiples of 8. The player's features stay in the first
    row of the room.
    """
    weights, widths, room, regrets = net
    describe(s, rules, player, room[0])
    at = np.uint64(0)
    for layer in range(1, len(widths)):
        x, y, width = room[layer - 1], room[layer], np.uint64(widths[layer])
        for j in range(width):
            y[j] = weights[at + j]
        at += width
        for i in range(0, widths[layer - 1], 8):  # eight at once is thrice as fast
            a, b, c, d = x[i], x[i + 1], x[i + 2], x[i + 3]
            e, f, g, h = x[i + 4], x[i + 5], x[i + 6], x[i + 7]
            half = width + width + width + width
            for j in range(width):
                y[j] += _four(a, b, c, d, weights, at + j, width) + _four(
                    e, f, g, h, weights, at + half + j, width
                )
            at += half + half
        if layer < len(widths) - 1:
            for j in range(width):
                y[j] = max(y[j], np.float32(0))
    stay, go = room[len(widths) - 1, 0], room[len(widths) - 1, 1]
    if not regrets:
        return 1 / (1 + np.exp(min(stay - go, 30)))
    return go / (stay + go) if stay > 0 and go > 0 else 1.0 * (go > stay)


@njit(**HELPER, fastmath=True)
def _four(a: Any, b: Any, c: Any, d: Any, weights: Array, at: Any, step: Any) -> Any:
    later = at + step + step
    first = a * weights[at] + b * weights[at + step]
    return first + c * weights[later] + d * weights[later + step]


@called
def choose(s: Array, rules: Any, net: Any, seed: Any, among: int) -> int:
    """Which of these players the network sends home."""
    leavers = 0
    for player in range(s[PLAYERS]):
        if among >> player & 1:
            goes = uniform(s, seed, player) < chance_of_leaving(s, rules, player, net)
            leavers |= goes << player
    return leavers


@called
def play_until(s: Array, rules: Any, net: Any, seed: Any, last: int) -> None:
    """Play on to the end of this round number."""
    while s[ROUND] <= last:
        if s[DUE]:
            turn(s, rules, draw(s, seed))
        else:
            leave(s, rules, choose(s, rules, net, seed, s[INSIDE]))
