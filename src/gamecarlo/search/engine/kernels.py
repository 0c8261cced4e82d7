"""What one thread runs: up to `limit` more simulations in its own tree.

The three kernels do the same work in the same order, and so give the same counts. They
differ only in how well the lanes of a GPU's warp keep in step.
"""

from gamecarlo.games import TERMINAL
from gamecarlo.search.engine.interface import (
    BUDGET,
    COUNTER,
    FIRST_CHILD,
    NONE,
    ROOT,
    SIZE,
    STRIDE,
    Game,
    Job,
    Tree,
    rules,
)
from gamecarlo.search.engine.tree import back_up, descend


def resume(game: Game, tree: Tree, limit: int) -> int:
    """Take up a tree where it stopped. Return how many simulations to run this time."""
    if tree.header[SIZE] == 0:  # the tree is new, and its memory may hold anything
        tree.header[SIZE] = ROOT + 1
        tree.nodes[NONE, FIRST_CHILD] = tree.nodes[ROOT, FIRST_CHILD] = NONE
        for row in range(len(tree.counts)):
            tree.counts[row, 0] = tree.counts[row, 1] = 0
    game.rng[COUNTER], game.rng[STRIDE] = tree.header[COUNTER], tree.header[STRIDE]
    simulations = min(limit, tree.header[BUDGET])
    tree.header[BUDGET] -= simulations
    return simulations


def pause(game: Game, tree: Tree) -> None:
    """Keep the generator with its tree, so that the next call goes on from here."""
    tree.header[COUNTER] = game.rng[COUNTER]


def plain(game: Game, tree: Tree, job: Job, limit: int) -> None:
    for _ in range(resume(game, tree, limit)):
        leaf = descend(game, tree, job)
        while rules.mover(game) != TERMINAL:
            if rules.next_is_cheap(game):
                rules.cheap_step(game)
            else:
                rules.costly_step(game)
        back_up(game, tree, job, leaf)
    pause(game, tree)


def aligned(game: Game, tree: Tree, job: Job, limit: int) -> None:
    for _ in range(resume(game, tree, limit)):
        leaf = descend(game, tree, job)
        while rules.mover(game) != TERMINAL:
            while rules.next_is_cheap(game):  # the other lanes wait here, briefly
                rules.cheap_step(game)
            if rules.mover(game) != TERMINAL:
                rules.costly_step(game)
        back_up(game, tree, job, leaf)
    pause(game, tree)


def refill(game: Game, tree: Tree, job: Job, limit: int) -> None:
    remaining, playing, leaf = resume(game, tree, limit), False, NONE
    while remaining > 0:
        if not playing:  # start the next game without waiting for the other lanes
            leaf = descend(game, tree, job)
        while rules.next_is_cheap(game):
            rules.cheap_step(game)
        if rules.mover(game) != TERMINAL:
            rules.costly_step(game)
        playing = rules.mover(game) != TERMINAL
        if not playing:
            back_up(game, tree, job, leaf)
            remaining -= 1
    pause(game, tree)


KERNELS = {"plain": plain, "aligned": aligned, "refill": refill}
