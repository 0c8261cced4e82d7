"""Monte Carlo tree search, written to be read."""

import math
import random
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from gamecarlo._checks import Seed, between, generator, whole
from gamecarlo._progress import progress
from gamecarlo.games import CHANCE, TERMINAL, State
from gamecarlo.games.tree import MAX_DEPTH, require_decision
from gamecarlo.search.results import Search, decide

MAX_SIMULATIONS = 5_000_000  # each adds a node


class Dice(random.Random):
    """Python's generator is the quicker for one choice. Chance states want NumPy's."""

    numpy: np.random.Generator


def dice_for(rng: Seed) -> Dice:
    numpy = generator(rng)
    dice = Dice(int(numpy.integers(2**63)))
    dice.numpy = numpy
    return dice


@dataclass(slots=True)
class Node:
    """A move, and how it has turned out for the player who made it."""

    visits: int = 0
    total: float = 0.0
    offers: int = 0  # how often it could have been chosen
    children: dict[tuple[int, Any], "Node"] = field(default_factory=dict)


def select(node: Node, state: State, c: float, dice: Dice) -> tuple[Any, Node]:
    """A move that is untried here if there is one, or else the highest bound."""
    player, untried, best, top = state.player, [], None, -math.inf
    for action in state.actions():
        child = node.children.get((player, action))
        if child is None:
            untried.append(action)
            continue
        child.offers += 1
        bonus = c * math.sqrt(math.log(child.offers) / child.visits)
        if child.total / child.visits + bonus > top:
            best, top = action, child.total / child.visits + bonus
    if untried:
        best = dice.choice(untried)
        node.children[player, best] = Node(offers=1)
    return best, node.children[player, best]


def play_out(state: State, dice: Dice) -> State:
    """Random moves to the end."""
    for _ in range(MAX_DEPTH):
        if state.player == TERMINAL:
            return state
        if state.player == CHANCE:
            state = state.child(state.sample_chance(dice.numpy))
        else:
            state = state.child(dice.choice(state.actions()))
    raise ValueError(f"The game is still going after {MAX_DEPTH:,} moves, the limit.")


def simulate(
    node: Node,
    state: State,
    c: float,
    dice: Dice,
    finish: Callable[[Any, Dice], State] = play_out,
    depth: int = MAX_DEPTH,
) -> list[tuple[int, Any, Node]]:
    path: list[tuple[int, Any, Node]] = []
    while state.player != TERMINAL and len(path) < depth:
        if state.player == CHANCE:
            move = state.sample_chance(dice.numpy)
            node = node.children.setdefault((CHANCE, move), Node())
        else:
            move, node = select(node, state, c, dice)  # 1. select
        path.append((state.player, move, node))
        state = state.child(move)
        if node.visits == 0:  # 2. expand: this node is new
            break
    payoffs = finish(state, dice).payoffs()  # 3. play out
    for player, _, node in path:  # 4. back up
        node.visits += 1
        node.total += payoffs[player] if player != CHANCE else 0
    return path


def uct_steps(
    state: State, exploration: float = math.sqrt(2), *, rng: Seed = None
) -> Iterator[tuple[Node, list[tuple[int, Any, Node]]]]:
    """After each simulation, the root and the path taken: (mover, move, node) each."""
    require_decision(state)
    c, dice, root = between("exploration", exploration, 0), dice_for(rng), Node()
    return ((root, simulate(root, state, c, dice)) for _ in range(MAX_SIMULATIONS))


def uct(
    state: State,
    simulations: int,
    *,
    exploration: float = math.sqrt(2),
    rng: Seed = None,
) -> Search:
    """UCT from a state of any tree game, as if every player could see all of it.

    The default `exploration` suits payoffs from 0 to 1. Scale it with their range.

    >>> from gamecarlo.games import tic_tac_toe
    >>> uct(tic_tac_toe().root().child(0).child(4).child(1), 500, rng=1).action
    2
    """
    simulations = whole("simulations", simulations, 1, MAX_SIMULATIONS)
    steps = uct_steps(state, exploration, rng=rng)
    for _ in progress(range(simulations), "Searching"):
        root = next(steps)[0]
    return merge([root], state.actions())


def merge(roots: Any, actions: Any) -> Search:
    """Add up the first moves of some trees."""
    visits, payoffs = dict.fromkeys(actions, 0), dict.fromkeys(actions, 0.0)
    for root in roots:
        for (_, action), child in root.children.items():
            visits[action] += child.visits
            payoffs[action] += child.total
    return decide(visits, payoffs, len(roots))
