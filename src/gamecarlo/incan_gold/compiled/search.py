"""The search of `simultaneous`, compiled for Incan Gold."""

from typing import Any

import numpy as np

from gamecarlo._checks import Array
from gamecarlo._compiled import kernel
from gamecarlo.incan_gold.compiled import rules as game
from gamecarlo.incan_gold.compiled.rules import (
    DUE,
    INSIDE,
    PLAYERS,
    ROUND,
    ROUNDS,
    called,
    mix,
)

REGRET, MEAN, VISITS = 0, 2, 4  # each for staying, and then for leaving
LONGEST = 256  # choices on one path through the tree


@kernel
def room_for(s: Array, simulations: int) -> tuple[Array, ...]:
    """A game to play in, a hash table of nodes, a path, and the root's results."""
    size, players = 2 * simulations + 1, s[PLAYERS]
    nodes, path = np.empty((size, players, 6)), np.empty((LONGEST, 3), np.int64)
    chances, results = np.empty((LONGEST, players)), np.empty((2, players))
    return s.copy(), np.empty(size, np.uint64), nodes, path, chances, results


@called
def search(
    root: Array, rules: Any, net: Any, seed: Any, settings: Any, room: Any
) -> None:
    """Leave each player's mean payoff and average chance of leaving in the results.

    `settings` are the simulations, the exploration and the trust in the prior.
    """
    simulations, exploration, trust = settings
    s, keys, nodes, path, chances, results = room
    for i in range(len(keys)):
        keys[i] = 0
    for player in range(root[PLAYERS]):
        results[0, player] = results[1, player] = 0
    for number in range(simulations):
        game.copy(root, s)
        key, luck, depth = np.uint64(1), mix(seed, number), 0
        while s[ROUND] <= s[ROUNDS] and depth < LONGEST:
            if s[DUE]:
                card = game.draw(s, luck)
                game.turn(s, rules, card)
                key = mix(key, 256 + card)
                continue
            node = np.int64(key % np.uint64(len(keys)))
            while keys[node] != key and keys[node] != 0:
                node = (node + 1) % len(keys)
            new, leavers = keys[node] == 0, 0
            for player in range(s[PLAYERS]):
                if not s[INSIDE] >> player & 1:
                    continue
                stats = nodes[node, player]
                if new:
                    prior = game.chance_of_leaving(s, rules, player, net)
                    stats[REGRET], stats[REGRET + 1] = (
                        trust * (1 - prior),
                        trust * prior,
                    )
                    for field in range(MEAN, 6):
                        stats[field] = 0
                stay, go = max(stats[REGRET], 0), max(stats[REGRET + 1], 0)
                p = chances[depth, player] = go / (stay + go) if stay + go else 0.5
                if key == 1:
                    results[1, player] += p / simulations
                p = p if new else (1 - exploration) * p + exploration / 2
                leavers |= (game.uniform(s, luck, player) < p) << player
            path[depth, 0], path[depth, 1], path[depth, 2] = node, s[INSIDE], leavers
            game.leave(s, rules, leavers)
            if new:
                keys[node] = key
                break
            key, depth = mix(key, leavers), depth + 1
        game.play_until(s, rules, net, luck, s[ROUNDS])
        for player in range(s[PLAYERS]):
            payoff = game.share(s, player)
            results[0, player] += payoff / simulations
            for k in range(depth):
                if path[k, 1] >> player & 1:
                    stats, went = nodes[path[k, 0], player], path[k, 2] >> player & 1
                    _learn(stats, chances[k, player], exploration, went, payoff)


@called
def _learn(
    stats: Array, p: float, exploration: float, went: int, payoff: float
) -> None:
    sampled = (1 - exploration) * (p if went else 1 - p) + exploration / 2
    surprise = (payoff - stats[MEAN + went]) / sampled
    edge = stats[MEAN + 1] - stats[MEAN] + (surprise if went else -surprise)
    stats[REGRET] -= p * edge
    stats[REGRET + 1] += (1 - p) * edge
    stats[VISITS + went] += 1
    stats[MEAN + went] += (payoff - stats[MEAN + went]) / stats[VISITS + went]
    if not stats[VISITS + 1 - went]:
        stats[MEAN + 1 - went] = stats[MEAN + went]


@kernel
def results_of(s: Array, rules: Any, net: Any, seed: int, settings: Any) -> Array:
    room = room_for(s, settings[0])
    search(s, rules, net, np.uint64(seed), settings, room)
    return room[5]
