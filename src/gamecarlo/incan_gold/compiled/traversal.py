"""External sampling in Incan Gold, one round at a time, compiled."""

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
from gamecarlo.incan_gold.compiled.search import room_for, search
from gamecarlo.incan_gold.rules.features import FEATURES


@kernel
def collect(
    root: Array, rules: Any, net: Any, seeds: Array, settings: Any
) -> tuple[Array, Array]:
    """Play a game for each seed, and traverse every round of it for one player."""
    most = len(seeds) * root[ROUNDS] * (root[game.CARDS] + root[ROUNDS])
    regrets = np.empty((most, FEATURES + 2), np.float32)
    mixes, n, m = np.empty_like(regrets), 0, 0
    s, line, side = root.copy(), root.copy(), root.copy()
    room, exits = room_for(root, settings[0]), np.empty((most // len(seeds), 2))
    for seed in seeds:
        game.copy(root, s)
        for number in range(1, root[ROUNDS] + 1):
            luck, first = mix(seed, number), n
            me = np.int64(luck % np.uint64(root[PLAYERS]))
            rival = (me + 1) % root[PLAYERS]
            game.copy(s, line)
            while line[ROUND] == number:  # I stay to the end, and try each way out
                if line[DUE]:
                    game.turn(line, rules, game.draw(line, luck))
                    continue
                if line[INSIDE] >> rival & 1:
                    p = game.chance_of_leaving(line, rules, rival, net)
                    m = _note(mixes, m, net, 1 - p, p)
                others = game.choose(line, rules, net, luck, line[INSIDE] ^ 1 << me)
                exits[n - first, 0] = game.chance_of_leaving(line, rules, me, net)
                n = _note(regrets, n, net, 0, 0)
                game.copy(line, side)
                game.leave(side, rules, others | 1 << me)
                game.play_until(side, rules, net, luck, number)
                exits[n - 1 - first, 1] = _value(
                    side, rules, net, luck, settings, room, me
                )
                game.leave(line, rules, others)
            stay = _value(line, rules, net, luck, settings, room, me)
            for k in range(n - 1, first - 1, -1):
                p, leave = exits[k - first]
                value = p * leave + (1 - p) * stay
                regrets[k, FEATURES], regrets[k, FEATURES + 1] = (
                    stay - value,
                    leave - value,
                )
                stay = value
            # The rival's choices once I have left are part of the average strategy too.
            while s[ROUND] == number:
                if s[DUE]:
                    game.turn(s, rules, game.draw(s, luck))
                    continue
                if s[INSIDE] >> rival & 1 and not s[INSIDE] >> me & 1:
                    p = game.chance_of_leaving(s, rules, rival, net)
                    m = _note(mixes, m, net, 1 - p, p)
                game.leave(s, rules, game.choose(s, rules, net, luck, s[INSIDE]))
    return regrets[:n].copy(), mixes[:m].copy()


@called
def _value(
    s: Array, rules: Any, net: Any, seed: Any, settings: Any, room: Any, me: int
) -> float:
    """Where a traversal is cut off. All the ways out share their luck."""
    if s[ROUND] > s[ROUNDS]:
        return game.share(s, me)
    search(s, rules, net, seed, settings, room)
    return room[5][0, me]


@called
def _note(rows: Array, n: int, net: Any, stay: float, leave: float) -> int:
    """Add a row for the features that the network saw last."""
    if n == len(rows):
        return n
    for i in range(FEATURES):
        rows[n, i] = net[2][0, i]
    rows[n, FEATURES], rows[n, FEATURES + 1] = stay, leave
    return n + 1
