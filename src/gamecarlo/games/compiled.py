"""A whole game tree stored as arrays, for the algorithms that visit every node."""

from collections import deque
from collections.abc import Callable, Hashable
from dataclasses import dataclass
from random import Random
from typing import Any, NamedTuple, TypeVar

import numpy as np

from gamecarlo._checks import Array, alike
from gamecarlo.games.integer_game import IntegerGame
from gamecarlo.games.profiles import Profile, action_probabilities
from gamecarlo.games.tree import (
    CHANCE,
    TERMINAL,
    State,
    TreeGame,
    chance_moves,
    decision,
    mover,
    payoff_rows,
)

MAX_NODES = 500_000
T = TypeVar("T")


class NotEnumerable(ValueError):
    """The game is too large to list, or has chance moves that can only be sampled."""


class InformationSet(NamedTuple):
    """Whose information set it is, its key in their strategy, and its actions."""

    player: int
    key: Hashable
    actions: tuple[Any, ...]


@dataclass(frozen=True, eq=False)
class Tree:
    """Every node of a game, numbered in breadth-first order from the root, node 0.

    In that order the children of a node have consecutive numbers, and so have the nodes
    at one depth. The children of node i are `range(first_child[i], first_child[i + 1])`
    and the nodes at depth d are `range(levels[d], levels[d + 1])`.
    """

    player: Array  # (nodes,) a player's number, CHANCE or TERMINAL
    parent: Array  # (nodes,) -1 at the root
    first_child: Array  # (nodes + 1,) the number of each node's first child
    information_set: Array  # (nodes,) index into information_sets; -1 if no player's
    chance: Array  # (nodes,) probability of the chance move into a node, else 1
    levels: Array  # (depth + 2,) the first node at each depth
    leaves: Array  # (leaves,) the terminal nodes
    payoffs: Array  # (leaves, players)
    information_sets: tuple[InformationSet, ...]

    def move_probabilities(self, profile: Profile) -> Array:
        """For each node, the probability that play steps to it from its parent."""
        choices = [action_probabilities(profile, *at) for at in self.information_sets]
        chance, *choices = alike(self.chance, *choices)
        moves = chance.copy()
        for node in np.flatnonzero(self.player >= 0):
            children = slice(*self.first_child[node : node + 2])
            moves[children] = choices[self.information_set[node]]
        return moves

    def reach_probabilities(self, profile: Profile) -> Array:
        """For each node, the probability that play passes through it."""
        return self._products(self.move_probabilities(profile))

    def chance_reach(self) -> Array:
        """For each node, the probability of the chance moves that lead to it."""
        return self._products(self.chance.copy())

    def centred_payoffs(self) -> Array:
        """The payoffs as floats, less each player's median: shape (leaves, players).

        Subtracting a constant changes no best response, and it keeps a large constant
        in the payoffs from adding rounding error or sampling noise.
        """
        payoffs = self.payoffs.astype(float)
        return payoffs - np.median(payoffs, axis=0)

    def _products(self, reach: Array) -> Array:
        """Multiply each node's entry by those of all its ancestors, in place."""
        for start, stop in zip(self.levels[1:], self.levels[2:], strict=False):
            reach[start:stop] *= reach[self.parent[start:stop]]
        return reach


def compile_tree(game: TreeGame) -> Tree:
    """List every node of `game`, or refuse as soon as there are over MAX_NODES."""
    return cached_on_game(game, _list_nodes)


def cached_on_game(game: TreeGame, work: Callable[[TreeGame], T]) -> T:
    """Return `work(game)`, and keep it on the game to save working it out again.

    Only the package's own games are cached. A user might change the rules of their own
    game between two calls, which would leave a stored result wrong.
    """
    ours = type(game).__module__.startswith("gamecarlo.")
    if not ours or isinstance(game, IntegerGame):
        return work(game)
    known = vars(game)
    if work.__name__ not in known:
        known[work.__name__] = work(game)
    return known[work.__name__]


def _list_nodes(game: TreeGame) -> Tree:
    """Visit every state breadth first, checking each, and build the arrays."""
    rng = Random(0)
    if sum(_seems_far_too_large(game, rng) for _ in range(20)) >= 2:
        raise _too_large()
    queue = deque([(game.root(), 0)])
    players, depths, sets, payoffs, first_child = [], [], [], [], [1]
    chance = [np.ones(1, dtype=object)]
    known: dict[tuple[int, Hashable], tuple[int, tuple[Any, ...]]] = {}
    while queue:
        state, depth = queue.popleft()
        player, index = mover(state, game.players, depth), -1
        moves: tuple[Any, ...] = ()
        if player == TERMINAL:
            payoffs.append(state.payoffs())
        elif player == CHANCE:
            moves, p = _listed_chances(state)
            chance.append(p)
        else:
            key, moves = decision(state)
            index, expected = known.setdefault((player, key), (len(known), moves))
            if moves != expected:
                raise ValueError(
                    f"game offers both {expected} and {moves} at the information set "
                    f"{key!r}. States with different actions need different views."
                )
            chance.append(np.ones(len(moves), dtype=object))
        players.append(player)
        depths.append(depth)
        sets.append(index)
        first_child.append(first_child[-1] + len(moves))
        if first_child[-1] > MAX_NODES:
            raise _too_large()
        queue.extend((state.child(move), depth + 1) for move in moves)

    parents = np.repeat(np.arange(len(players)), np.diff(first_child))
    return Tree(
        player=np.array(players),
        parent=np.append(-1, parents),
        first_child=np.array(first_child),
        information_set=np.array(sets),
        chance=np.concatenate(alike(*chance)),
        levels=np.append(0, np.bincount(depths).cumsum()),
        leaves=np.flatnonzero(np.equal(players, TERMINAL)),
        payoffs=payoff_rows(payoffs, game.players),
        information_sets=tuple(
            InformationSet(*at, actions) for at, (_, actions) in known.items()
        ),
    )


def _too_large() -> NotEnumerable:
    return NotEnumerable(
        f"game has more than {MAX_NODES:,} nodes, too many to list. "
        "Use a smaller game, or montecarlo.sample_payoffs."
    )


def _seems_far_too_large(game: TreeGame, rng: Random) -> bool:
    """Whether one random play suggests a tree 10,000 times as large as the limit.

    This is Knuth's estimate: the product of the numbers of moves along a random path is
    an unbiased estimate of the number of leaves. By Markov's inequality, a tree within
    the limit gives True with probability at most 1/10,000. The caller refuses a game
    if two plays in twenty give True, which is wrong for at most 1 such tree in 500,000.
    """
    state, depth, leaves = game.root(), 0, 1
    while (player := mover(state, game.players, depth)) != TERMINAL:
        moves = _listed_chances(state)[0] if player == CHANCE else decision(state)[1]
        if (leaves := leaves * len(moves)) > 10_000 * MAX_NODES:
            return True
        state, depth = state.child(rng.choice(moves)), depth + 1
    return False


def _listed_chances(state: State) -> tuple[tuple[Any, ...], Array]:
    listed = chance_moves(state)
    if listed is None:
        raise NotEnumerable(
            f"game does not list the outcomes of chance at {state!r}. "
            "Give the state a chances() method, or use montecarlo.sample_payoffs."
        )
    return listed
