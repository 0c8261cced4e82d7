"""A view of Da Vinci Code as the arrays that the kernels read."""

import math
from collections.abc import Iterable
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np

from gamecarlo._checks import Array
from gamecarlo.da_vinci import growth
from gamecarlo.da_vinci import playout as at
from gamecarlo.da_vinci.hands import POOL, HiddenHands
from gamecarlo.da_vinci.rules.state import DaVinciView, Guess, Place
from gamecarlo.da_vinci.rules.tiles import COLOURS, Tile
from gamecarlo.da_vinci.settings import Settings

PHASES = ("draw", "guess", "again", "place", "over")


class Job(NamedTuple):
    """One search, ready for any processor."""

    arrays: tuple[Array, ...]  # the game, its hands, the bonuses, each move's row
    actions: list[Any]
    nodes_each: int  # the most nodes that one simulation can add


def encode(hands: HiddenHands, settings: Settings) -> Job:
    view, actions = hands.view, settings.first_moves(hands)
    g, rows = board(view, settings), np.zeros(32 * (at.OTHER + 1), np.int32)
    for row, action in enumerate(actions):
        move = move_of(view, action)
        g[at.OPTIONS + (move >> 5)] |= 1 << (move & 31)
        rows[move] = row
    g[at.COUNT] = len(actions)
    levels = (
        0 if settings.merge_samples else math.ceil((hands.count - 1).bit_length() / 3)
    )
    g[at.LEVELS] = levels
    return Job(
        (g, _edges(hands), _bonus(settings.exploration), rows), actions, levels + 1
    )


def board(view: DaVinciView, settings: Settings) -> Array:
    """The array `g` of `playout`. The hidden tiles start in the pool."""
    g, game = np.zeros(at.WIDTH, np.int32), view.game
    for player, row in enumerate(view.rows):
        for position, tile in enumerate(row):
            misses = _mask(Tile(tile.colour, value) for value in tile.misses)
            g[16 * player + position] = misses << 5 | (
                tile.value is not None and tile.rank
            )
        g[at.SIZE + player], g[at.HELD + player] = len(row), _mask(row)
    drawn = [view.drawn] if view.drawn else []
    g[at.SHOWN] = _mask(t for row in (*view.rows, drawn) for t in row if t.shown)
    g[at.POOL], g[at.DRAWN] = _mask(view.unseen()), _mask(drawn)
    g[at.MOVER], g[at.PHASE] = view.mover, PHASES.index(view.phase)
    g[at.PLAYERS], g[at.TILES] = game.players, _mask(game.tiles)
    g[at.MAY_GO_ON] = game.guess_again and not settings.must_stop
    g[at.PENALTY], g[at.CAREFUL] = game.empty_pool == "reveal", settings.careful
    g[at.DEPTH] = settings.depth
    return g


def move_of(view: DaVinciView, action: Any) -> int:
    if isinstance(action, Guess):
        colour = view.rows[action.player][action.position].colour
        return (
            32 * (16 * action.player + action.position)
            + Tile(colour, action.value).rank
        )
    if isinstance(action, Place):
        return 32 * at.OTHER + at.PLACE + action.position
    return 32 * at.OTHER + (at.STOP if action == "stop" else COLOURS.index(action))


def seedlings(trees: int, rng: np.random.Generator) -> Array:
    """Row 0 of each tree: it holds only a root, and has a random stream of its own."""
    heads, seeds = np.zeros((trees, 8), np.int32), rng.integers(2**31, size=(trees, 2))
    heads[:, growth.USED] = growth.ROOT + 1
    heads[:, growth.SAVED_COUNTER] = seeds[:, 0]
    heads[:, growth.SAVED_STRIDE] = seeds[:, 1] | 1
    return heads


def _mask(tiles: Iterable[Tile]) -> int:
    return sum(1 << tile.rank for tile in tiles if tile.value is not None)


def _edges(hands: HiddenHands) -> Array:
    slots = {i: 16 * player + k for i, (player, k, _) in enumerate(hands.slots)}
    firsts, count = {}, 1
    for key, ways in hands.ways.items():
        firsts[key], count = count, count + len(ways)
    ranks, slots[POOL] = [tile.rank for tile in hands.tiles], -1
    edges = [
        (n, ranks[index], slots[slot], firsts.get((index + 1, after), 0))
        for (index, _), ways in hands.ways.items()
        for n, slot, after in ways
    ]
    return np.array([(hands.count, 0, 0, firsts[0, 0]), *edges], np.int64)


@lru_cache(8)
def _bonus(exploration: float) -> Array:
    """By `growth.table_row`: c sqrt(ln n) and 1 / sqrt(n), times 2**16 and 2**24."""
    upper = np.arange(growth.EXACT // 2, growth.EXACT)
    n = np.concatenate([np.arange(growth.EXACT), *(upper << s for s in range(1, 22))])
    n = np.maximum(n, 1)
    table = exploration * np.sqrt(np.log(n)) * 2**16, 2**24 / np.sqrt(n)
    return np.stack(table, axis=1).round().astype(np.int64)
