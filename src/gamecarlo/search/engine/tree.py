"""Selection, expansion and back-up in one search tree, in integers.

This is information-set MCTS. Each simulation first draws a *world*: one way to fill in
what the player cannot see. A game with nothing hidden has a single world.
"""

from typing import Any

import numpy as np

from gamecarlo._checks import Array
from gamecarlo.games import CHANCE, TERMINAL
from gamecarlo.search.engine.integers import (
    LOW_BITS,
    fixed_point,
    multiply_shift,
    random_bits,
    wide_remainder,
)
from gamecarlo.search.engine.interface import (
    AVAILABILITY,
    FIRST_CHILD,
    FIRST_MOVE,
    KEY,
    MAX_DEPTH,
    MAX_PAYOFF,
    MEAN,
    NEXT_SIBLING,
    NONE,
    PARENT,
    ROOT,
    ROOT_PLAYER,
    SIZE,
    TOTAL,
    VISITS,
    WORLD_DIGITS,
    WORLDS_HIGH,
    WORLDS_LOW,
    Game,
    Job,
    Tree,
    rules,
)

EXACT = 1024  # the table of bonuses rounds larger counts to ten binary digits


def bonus_table(exploration: float) -> Array:
    """Tabulate the two factors of UCT's bonus, so that no kernel needs a logarithm.

    Row `bonus_row(n)` holds c sqrt(ln n) times 2**16, and 1 / sqrt(n) times 2**24.
    """
    upper = np.arange(EXACT // 2, EXACT)
    n = np.concatenate([np.arange(EXACT), *(upper << shift for shift in range(1, 22))])
    n = np.maximum(n, 1)
    factors = exploration * np.sqrt(np.log(n)) * 2**16, 2**24 / np.sqrt(n)
    return np.stack(factors, axis=1).round().astype(np.int32)


def bonus_row(count: int) -> int:
    """The row of the table of bonuses that serves this count."""
    skipped = 0
    while count >= EXACT:
        count >>= 1
        skipped += EXACT // 2
    return count + skipped


def make_key(move: int, player: int) -> int:
    return 16 * move + player - CHANCE


def move_of(key: int) -> int:
    return key >> 4


def player_of(key: int) -> int:
    return (key & 15) + CHANCE


def find_child(nodes: Any, parent: int, key: int) -> int:
    """The child with this key, or NONE."""
    child = nodes[parent, FIRST_CHILD]
    while child != NONE and nodes[child, KEY] != key:
        child = nodes[child, NEXT_SIBLING]
    return child


def add_child(tree: Tree, parent: int, key: int) -> int:
    """Add a node that has not been visited, and return it, or NONE if it cannot fit."""
    nodes, child = tree.nodes, tree.header[SIZE]
    if child == len(nodes) or parent == NONE:
        return NONE
    tree.header[SIZE] += 1
    nodes[child, KEY], nodes[child, PARENT] = key, parent
    nodes[child, FIRST_CHILD] = NONE
    nodes[child, NEXT_SIBLING] = nodes[parent, FIRST_CHILD]
    nodes[child, VISITS] = nodes[child, TOTAL] = nodes[child, MEAN] = 0
    nodes[child, AVAILABILITY] = 1
    nodes[parent, FIRST_CHILD] = child
    return child


def sample_world(game: Game, tree: Tree, job: Job) -> int:
    """Put the game at the root of a random world, and return the node to start from.

    That is the root, unless each world is to have a subtree of its own. The subtree is
    then found by following the octal digits of the world's number down from the root.
    """
    for i in range(len(job.state)):
        game.state[i] = job.state[i]
    for i in range(len(job.moves)):
        game.moves[i] = job.moves[i]
    a, b = random_bits(game.rng), random_bits(game.rng)
    worlds_high, worlds_low = job.settings[WORLDS_HIGH], job.settings[WORLDS_LOW]
    high = wide_remainder(a, b, worlds_high, worlds_low, True)
    low = wide_remainder(a, b, worlds_high, worlds_low, False)
    rules.determinize(game, job.table, high, low)
    node = ROOT
    for shift in range(0, 3 * job.settings[WORLD_DIGITS], 3):
        digit = (low >> shift if shift < LOW_BITS else high >> shift - LOW_BITS) & 7
        key = make_key(digit, CHANCE)
        child = find_child(tree.nodes, node, key)
        node = child if child != NONE else add_child(tree, node, key)
    return node


def select_child(game: Game, nodes: Any, parent: int, bonus: Any) -> int:
    """The legal child with the highest upper confidence bound.

    Each child's move is crossed off the game's list, which leaves the untried moves.
    """
    player, best, highest = rules.mover(game), NONE, -1
    child = nodes[parent, FIRST_CHILD]
    while child != NONE:
        key = nodes[child, KEY]
        if player_of(key) == player and rules.cross_off(game, move_of(key)):
            nodes[child, AVAILABILITY] += 1
            rises = bonus[bonus_row(nodes[child, AVAILABILITY]), 0]
            falls = bonus[bonus_row(nodes[child, VISITS]), 1]
            bound = nodes[child, MEAN] + multiply_shift(rises, falls, 24)
            if bound > highest:
                best, highest = child, bound
        child = nodes[child, NEXT_SIBLING]
    return best


def descend(game: Game, tree: Tree, job: Job) -> int:
    """Sample a world, select moves down the tree, and add a node. Return the last."""
    node = sample_world(game, tree, job)
    for depth in range(job.settings[MAX_DEPTH]):
        if depth > 0:  # the root's moves come listed with the job
            rules.list_moves(game)
        player = rules.mover(game)
        if player == CHANCE:
            move = rules.random_move(game)
            child = find_child(tree.nodes, node, make_key(move, CHANCE))
            is_new = child == NONE
        else:
            child = select_child(game, tree.nodes, node, job.bonus)
            is_new = rules.count_moves(game) > 0
            move = (
                rules.random_move(game) if is_new else move_of(tree.nodes[child, KEY])
            )
        if is_new:
            child = add_child(tree, node, make_key(move, player))
        if depth == 0:
            tree.header[FIRST_MOVE] = move
        rules.play(game, move)
        if child != NONE:
            node = child
        if is_new or rules.mover(game) == TERMINAL:
            break
    return node


def back_up(game: Game, tree: Tree, job: Job, node: int) -> None:
    """Count a finished game at each node up from this one, and for its first move."""
    nodes, most = tree.nodes, job.settings[MAX_PAYOFF]
    while node > ROOT:
        player = player_of(nodes[node, KEY])
        if player != CHANCE:
            nodes[node, VISITS] += 1
            nodes[node, TOTAL] += rules.payoff(game, player)
            nodes[node, MEAN] = fixed_point(
                nodes[node, TOTAL], nodes[node, VISITS] * most
            )
        node = nodes[node, PARENT]
    row = job.rows[tree.header[FIRST_MOVE]]
    tree.counts[row, 0] += 1
    tree.counts[row, 1] += rules.payoff(game, job.settings[ROOT_PLAYER])
    if rules.is_broken(game):
        tree.counts[len(tree.counts) - 1, 0] += 1
