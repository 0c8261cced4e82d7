"""Monte Carlo CFR over the nodes of a listed tree, compiled."""

from typing import NamedTuple

import numpy as np
from numba import njit
from numpy.random import Generator

from gamecarlo._checks import Array
from gamecarlo._compiled import HELPER, kernel
from gamecarlo.games import CHANCE, TERMINAL
from gamecarlo.games.sequences import Sequences


class Nodes(NamedTuple):
    player: Array  # (nodes,)
    first_child: Array  # (nodes + 1,)
    first: Array  # (nodes,) at a player's node, the sequence of its first action
    chance: Array  # (nodes,) the probability of the chance move into the node
    payoffs: Array  # (players, nodes), and 0 except at the leaves


class Walk(NamedTuple):
    """The nodes that a walk has met, in order. A node's children are neighbours."""

    node: Array
    child: Array  # where in the walk the node's children start
    value: Array
    mix: Array  # the move probabilities of the node in hand


def nodes(form: Sequences) -> Nodes:
    tree = form.tree
    payoffs = np.zeros((form.players, len(tree.player)))
    payoffs[:, tree.leaves] = tree.centred_payoffs().T
    indices = tree.player, tree.first_child, form.first[form.node_set]
    player, first_child, first = (x.astype(np.int64) for x in indices)
    return Nodes(player, first_child, first, tree.chance.astype(float), payoffs)


@kernel
def sampled(
    tree: Nodes,
    regrets: Array,
    totals: Array,
    external: bool,
    exploration: float,
    rng: Generator,
    done: int,
    stop: int,
) -> None:
    """Run the iterations after `done`, up to and including `stop`."""
    size = len(tree.player)
    walk = Walk(
        np.zeros(size, np.int64),
        np.zeros(size, np.int64),
        np.zeros(size),
        np.zeros(size),
    )
    for _ in range(stop - done):
        for player in range(len(tree.payoffs)):
            _add_to_average(tree, regrets, totals, player, walk.mix, rng)
            if external:
                external_walk(tree, regrets, player, walk, rng)
            else:
                outcome_walk(tree, regrets, player, exploration, walk, rng)


@njit(**HELPER)
def external_walk(
    tree: Nodes, regrets: Array, player: int, walk: Walk, rng: Generator
) -> None:
    """Nodes are met as often as the others reach them, so regrets need no weights."""
    met, child, value, mix = walk
    met[0], length, i = 0, 1, 0
    while i < length:
        node, child[i] = met[i], length
        below = tree.first_child[node]
        if tree.player[node] == player:
            for next_node in range(below, tree.first_child[node + 1]):
                met[length], length = next_node, length + 1
        elif tree.player[node] != TERMINAL:
            n = _fill_mix(tree, regrets, node, mix)
            met[length], length = below + _draw(mix, n, rng), length + 1
        i += 1
    for i in range(length - 1, -1, -1):
        node = met[i]
        if tree.player[node] == TERMINAL:
            value[i] = tree.payoffs[player, node]
        elif tree.player[node] != player:
            value[i] = value[child[i]]
        else:
            n, value[i] = _fill_mix(tree, regrets, node, mix), 0.0
            for a in range(n):
                value[i] += mix[a] * value[child[i] + a]
            for a in range(n):
                regrets[tree.first[node] + a] += value[child[i] + a] - value[i]


@njit(**HELPER)
def outcome_walk(
    tree: Nodes,
    regrets: Array,
    player: int,
    exploration: float,
    walk: Walk,
    rng: Generator,
) -> None:
    """One play, whose payoff is divided by the chance of the player's own draws."""
    met, taken, _, mix = walk
    node, length, drawn = 0, 0, 1.0
    while tree.player[node] != TERMINAL:
        n, own = _fill_mix(tree, regrets, node, mix), tree.player[node] == player
        for a in range(n if own else 0):
            mix[a] += exploration * (1 / n - mix[a])
        action = _draw(mix, n, rng)
        if own:
            met[length], taken[length], length = node, action, length + 1
            drawn *= mix[action]
        node = tree.first_child[node] + action
    value = tree.payoffs[player, node] / drawn
    for i in range(length - 1, -1, -1):
        n, first = _fill_mix(tree, regrets, met[i], mix), tree.first[met[i]]
        regrets[first + taken[i]] += value
        value *= mix[taken[i]]
        for a in range(n):
            regrets[first + a] -= value


@njit(**HELPER)
def _add_to_average(
    tree: Nodes, regrets: Array, totals: Array, player: int, mix: Array, rng: Generator
) -> None:
    """Against fixed opponents, a set is met in proportion to the player's own reach."""
    node = 0
    while tree.player[node] != TERMINAL:
        n = _fill_mix(tree, regrets, node, mix)
        for a in range(n):
            if tree.player[node] == player:
                totals[tree.first[node] + a] += mix[a]
            elif tree.player[node] != CHANCE:
                mix[a] = 1 / n
        node = tree.first_child[node] + _draw(mix, n, rng)


@njit(**HELPER)
def _fill_mix(tree: Nodes, regrets: Array, node: int, mix: Array) -> int:
    """Write the node's move probabilities, and return how many there are."""
    below, total = tree.first_child[node], 0.0
    n = tree.first_child[node + 1] - below
    for a in range(n):
        if tree.player[node] == CHANCE:
            mix[a] = tree.chance[below + a]
        else:
            mix[a] = max(regrets[tree.first[node] + a], 0.0)
        total += mix[a]
    for a in range(n):
        mix[a] = mix[a] / total if total else 1 / n
    return n


@njit(**HELPER)
def _draw(mix: Array, n: int, rng: Generator) -> int:
    left, chosen = rng.random(), 0
    for a in range(n):
        if mix[a] > 0 and left >= 0:
            left, chosen = left - mix[a], a
    return chosen
