"""Grow one search tree in integers, under the same rules of writing as `playout`.

A tree is an array with a row of 8 numbers for each node. Row 1 is the root. Row 0 has
no children, and keeps the tree's size and generator between calls.

The three kernels at the end do the same work in the same order, and so give the same
counts. They differ only in how the lanes of a GPU's warp line up.
"""

from typing import Any

from gamecarlo.da_vinci.playout import (
    COUNT,
    COUNTER,
    DEPTH,
    FIRST,
    LEVELS,
    MOVER,
    OVER,
    PHASE,
    STRIDE,
    any_option,
    deal,
    draw_or_place,
    guess,
    guess_step,
    is_guessing,
    list_guesses,
    list_others,
    other_step,
    strike,
)

# A key is 4 * move + mover. MEAN is the share of wins, in 65,536ths.
KEY, PARENT, CHILD, SIBLING, VISITS, WINS, OFFERS, MEAN = range(8)
USED, SAVED_COUNTER, SAVED_STRIDE = VISITS, WINS, OFFERS  # in row 0
ROOT = 1
EXACT = 1024  # the table of bonuses rounds larger counts to ten binary digits


def table_row(n: int) -> int:
    shift = 0
    while n >= EXACT:
        n >>= 1
        shift += EXACT // 2
    return n + shift


def add_node(tree: Any, parent: int, key: int) -> int:
    """A new child, or 0 if the tree is full."""
    node = tree[0, USED]
    if node == len(tree) or parent == 0:
        return 0
    tree[0, USED] += 1
    tree[node, KEY], tree[node, PARENT], tree[node, OFFERS] = key, parent, 1
    tree[node, SIBLING] = tree[parent, CHILD]
    tree[parent, CHILD] = node
    return node


def subtree_of(tree: Any, hand: int, levels: int) -> int:
    """The root of this hand's own subtree, found by the octal digits of its number."""
    node = ROOT
    for level in range(levels):
        key, child = hand >> 3 * level & 7, tree[node, CHILD]
        while child and tree[child, KEY] != key:
            child = tree[child, SIBLING]
        node = child if child else add_node(tree, node, key)
    return node


def best_child(g: Any, tree: Any, node: int, bonus: Any) -> int:
    """The child on offer with the highest bound. Only untried moves stay listed."""
    best, top, child = 0, -1, tree[node, CHILD]
    while child:
        key = tree[child, KEY]
        if key & 3 == g[MOVER] and strike(g, key >> 2):
            tree[child, OFFERS] += 1
            doubt = bonus[table_row(tree[child, OFFERS]), 0]
            doubt *= bonus[table_row(tree[child, VISITS]), 1]
            bound = tree[child, MEAN] + (doubt >> 24)
            if bound > top:
                best, top = child, bound
        child = tree[child, SIBLING]
    return best


def descend(g: Any, tree: Any, job: Any) -> int:
    """Sample a hand, select, and expand. Returns the last node on the way."""
    start, edges, bonus, _ = job
    for i in range(COUNTER):
        g[i] = start[i]  # the root's moves come listed
    node = subtree_of(tree, deal(g, edges), g[LEVELS])
    for depth in range(g[DEPTH]):
        if depth and is_guessing(g):
            list_guesses(g)
        elif depth:
            list_others(g)
        child = best_child(g, tree, node, bonus)
        move, new = tree[child, KEY] >> 2, g[COUNT] > 0
        if new:
            move = any_option(g)
            child = add_node(tree, node, 4 * move + g[MOVER])
        if depth == 0:
            g[FIRST] = move
        if is_guessing(g):
            guess(g, move)
        else:
            draw_or_place(g, move & 31)
        node = child if child else node
        if new or g[PHASE] == OVER:
            break
    return node


def back_up(g: Any, tree: Any, node: int, job: Any, counts: Any) -> None:
    """Count the result along the path, and for the first move."""
    start, _, _, rows = job
    while node > ROOT:
        tree[node, VISITS] += 1
        tree[node, WINS] += tree[node, KEY] & 3 == g[MOVER]
        tree[node, MEAN] = int(tree[node, WINS]) * 65536 // int(tree[node, VISITS])
        node = tree[node, PARENT]
    counts[rows[g[FIRST]], 0] += 1
    counts[rows[g[FIRST]], 1] += g[MOVER] == start[MOVER]


def resume(g: Any, tree: Any) -> None:
    g[COUNTER], g[STRIDE] = tree[0, SAVED_COUNTER], tree[0, SAVED_STRIDE]


def pause(g: Any, tree: Any) -> None:
    tree[0, SAVED_COUNTER] = g[COUNTER]


def plain(g: Any, tree: Any, job: Any, simulations: int, counts: Any) -> None:
    resume(g, tree)
    for _ in range(simulations):
        leaf = descend(g, tree, job)
        while g[PHASE] != OVER:
            if is_guessing(g):
                guess_step(g)
            else:
                other_step(g)
        back_up(g, tree, leaf, job, counts)
    pause(g, tree)


def aligned(g: Any, tree: Any, job: Any, simulations: int, counts: Any) -> None:
    resume(g, tree)
    for _ in range(simulations):
        leaf = descend(g, tree, job)
        while g[PHASE] != OVER:
            while not is_guessing(g):  # catch up, so that all lanes guess together
                other_step(g)
            guess_step(g)
        back_up(g, tree, leaf, job, counts)
    pause(g, tree)


def refill(g: Any, tree: Any, job: Any, simulations: int, counts: Any) -> None:
    resume(g, tree)
    g[PHASE], leaf = OVER, 0
    while simulations > 0:
        if g[PHASE] == OVER:  # start the next game without waiting for other lanes
            leaf = descend(g, tree, job)
        if g[PHASE] != OVER:
            while not is_guessing(g):
                other_step(g)
            guess_step(g)
        if g[PHASE] == OVER:
            back_up(g, tree, leaf, job, counts)
            simulations -= 1
    pause(g, tree)
