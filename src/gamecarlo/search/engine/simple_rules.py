"""The engine's `Rules`, built from the four functions of a `games.IntegerGame`.

Those functions are a user's, and a kernel can neither raise an error nor be stopped.
So a simulation in which they go wrong is ended here, and marked as broken.
"""

from typing import Any

from gamecarlo.games import CHANCE, TERMINAL
from gamecarlo.games.tree import MAX_DEPTH
from gamecarlo.search.engine.integers import random_below
from gamecarlo.search.engine.interface import Game, Unlinked

given: Any = Unlinked("given")  # the IntegerGame

# The entries of `game.moves`.
COUNT = 0  # how many moves are listed
PLAYED = 1  # how many this simulation has made
BROKEN = 2
PLAYERS, MAX_PAYOFF = 3, 4
LISTED = 5  # + move: 1 if it is on the list, and 0 if not


def determinize(game: Game, table: Any, high: int, low: int) -> None:
    """Nothing is hidden, so there is nothing to fill in."""


def mover(game: Game) -> int:
    player = given.mover(game.state)
    if not TERMINAL <= player < game.moves[PLAYERS]:
        game.moves[BROKEN] = 1
    return TERMINAL if game.moves[BROKEN] else player


def list_moves(game: Game) -> None:
    count = 0
    for move in range(len(game.moves) - LISTED):
        legal = 1 if given.is_legal(game.state, move) else 0
        game.moves[LISTED + move] = legal
        count += legal
    game.moves[COUNT] = count
    if count == 0:
        game.moves[BROKEN] = 1


def count_moves(game: Game) -> int:
    return game.moves[COUNT]


def cross_off(game: Game, move: int) -> bool:
    listed = game.moves[LISTED + move]
    game.moves[LISTED + move] = 0
    game.moves[COUNT] -= listed
    return listed == 1


def random_move(game: Game) -> int:
    skip = random_below(game.rng, game.moves[COUNT])
    for move in range(len(game.moves) - LISTED):
        skip -= game.moves[LISTED + move]
        if skip < 0:
            return move
    return 0


def play(game: Game, move: int) -> None:
    game.moves[PLAYED] += 1
    if game.moves[PLAYED] > MAX_DEPTH:
        game.moves[BROKEN] = 1
    if not game.moves[BROKEN]:
        given.play(game.state, move)


def next_is_cheap(game: Game) -> bool:
    return mover(game) == CHANCE


def cheap_step(game: Game) -> None:
    costly_step(game)


def costly_step(game: Game) -> None:
    """Try any move, and list the legal ones only if it is not among them.

    With k legal moves of n, each has the chance 1/n + (1 - k/n)/k, which is 1/k.
    """
    move = random_below(game.rng, len(game.moves) - LISTED)
    if not given.is_legal(game.state, move):
        list_moves(game)
        move = random_move(game)
    play(game, move)


def payoff(game: Game, player: int) -> int:
    if game.moves[BROKEN]:
        return 0
    found = int(given.payoff(game.state, player))
    if 0 <= found <= game.moves[MAX_PAYOFF]:
        return found
    game.moves[BROKEN] = 1
    return 0


def is_broken(game: Game) -> bool:
    return game.moves[BROKEN] == 1
