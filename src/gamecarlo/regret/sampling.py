"""Monte Carlo CFR by external or outcome sampling, compiled by Numba.

The tree is held as arrays, as in `games.compiled`. The arrays `regrets` and `totals`
have shape (sequences,), with an entry for each action of each information set, as in
`games.sequences`. The current strategy is not stored: it is found from the regrets, by
regret matching, whenever a node is visited.
"""

from typing import NamedTuple

import numpy as np
from numba import njit
from numpy.random import Generator

from gamecarlo._checks import Array
from gamecarlo._compiled import HELPER, kernel
from gamecarlo.games import CHANCE, TERMINAL
from gamecarlo.games.sequences import Sequences


class Nodes(NamedTuple):
    """The tree, in a form that Numba accepts."""

    player: Array  # (nodes,) a player's number, CHANCE or TERMINAL
    first_child: Array  # (nodes + 1,) the number of each node's first child
    first: Array  # (nodes,) at a player's node, the sequence of its first action
    chance: Array  # (nodes,) the probability of the chance move into the node
    payoffs: Array  # (players, nodes), and 0 except at the leaves


class Walk(NamedTuple):
    """Working arrays that every walk reuses, each of shape (nodes,).

    The first three have an entry for each node that the walk keeps, in order of visit.
    """

    node: Array  # the node's number in the tree
    child: Array  # external: its first child's place in the walk; outcome: its action
    value: Array  # its sampled value to the player being updated
    mix: Array  # the move probabilities of the current node, in the first few entries


def nodes(form: Sequences) -> Nodes:
    """Convert a sequence form for the kernel, with centred payoffs."""
    tree = form.tree
    payoffs = np.zeros((form.players, len(tree.player)))
    payoffs[:, tree.leaves] = tree.centred_payoffs().T
    indices = tree.player, tree.first_child, form.first[form.node_set]
    player, first_child, first = (x.astype(np.int64) for x in indices)
    return Nodes(player, first_child, first, tree.chance.astype(float), payoffs)


@kernel
def sampled_iterations(
    tree: Nodes,
    regrets: Array,
    totals: Array,
    external: bool,
    exploration: float,
    rng: Generator,
    done: int,
    stop: int,
) -> None:
    """Run the iterations from `done + 1` to `stop`, updating the arrays in place.

    `regrets` holds the cumulative regrets, and `totals` the sum of past strategies.
    """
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
    """Update one player's regrets by external sampling.

    The first loop goes down the tree. It follows every action of the player, and one
    sampled move of chance and of each opponent. The second loop goes back up, finding
    values and adding regrets. A node is visited with just the probability that the
    others play toward it, so the regrets need no further weight.
    """
    visited, child, value, mix = walk
    visited[0], length, i = 0, 1, 0
    while i < length:
        node, child[i] = visited[i], length
        below = tree.first_child[node]
        if tree.player[node] == player:
            for next_node in range(below, tree.first_child[node + 1]):
                visited[length], length = next_node, length + 1
        elif tree.player[node] != TERMINAL:
            n = _fill_mix(tree, regrets, node, mix)
            visited[length], length = below + _draw(mix, n, rng), length + 1
        i += 1
    for i in range(length - 1, -1, -1):
        node = visited[i]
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
    """Update one player's regrets by outcome sampling, from a single play.

    The player mixes the current strategy with a uniform one, by `exploration`. The
    payoff is divided by `sample_reach`, the probability of drawing the player's own
    moves, which makes the regrets unbiased. They are then added on the way back up.
    """
    visited, taken, _, mix = walk
    node, length, sample_reach = 0, 0, 1.0
    while tree.player[node] != TERMINAL:
        n, own = _fill_mix(tree, regrets, node, mix), tree.player[node] == player
        for a in range(n if own else 0):
            mix[a] += exploration * (1 / n - mix[a])
        action = _draw(mix, n, rng)
        if own:
            visited[length], taken[length], length = node, action, length + 1
            sample_reach *= mix[action]
        node = tree.first_child[node] + action
    value = tree.payoffs[player, node] / sample_reach
    for i in range(length - 1, -1, -1):
        n, first = _fill_mix(tree, regrets, visited[i], mix), tree.first[visited[i]]
        regrets[first + taken[i]] += value
        value *= mix[taken[i]]
        for a in range(n):
            regrets[first + a] -= value


@njit(**HELPER)
def _add_to_average(
    tree: Nodes, regrets: Array, totals: Array, player: int, mix: Array, rng: Generator
) -> None:
    """Add the player's current strategy to `totals`, along one sampled play.

    The average must weight each strategy by the player's own reach. Here the opponents
    move uniformly at random in every iteration, so the probability of visiting an
    information set is that reach times a constant, which cancels out of the average.
    """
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
    """Write a node's move probabilities into `mix`, and return how many there are."""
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
    """Draw one of the first n moves of `mix`, and never one of probability 0."""
    left, chosen = rng.random(), 0
    for a in range(n):
        if mix[a] > 0 and left >= 0:
            left, chosen = left - mix[a], a
    return chosen
