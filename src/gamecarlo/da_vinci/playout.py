"""Da Vinci Code in integers: the one source for the CPU and the GPU.

These are plain functions, which `targets.bind` compiles for either. They allocate
nothing, use no floats, and keep every value under 2**63, so all targets agree exactly.

A game is an array `g`. A tile is its rank, 0 to 25, and a set of tiles a bit mask. A
slot, 16 * player + position, holds a tile and, from bit 5, the wrong guesses at it. A
move is 32 * slot + the tile guessed, or 32 * OTHER + one of the bits named below.
"""

from typing import Any

SIZE, HELD = 64, 68  # for each player: the length of the row, and its tiles
SHOWN, POOL, DRAWN, MOVER, PHASE, FIRST = range(72, 78)
PLAYERS, TILES, MAY_GO_ON, PENALTY, CAREFUL, DEPTH, LEVELS = range(78, 85)  # settings
COUNT, BEST, OPTIONS = 85, 86, 87  # for each slot and OTHER, the moves on offer
OTHER, STOP, PLACE = 64, 2, 3  # bits 0 and 1 draw a colour; PLACE + i places at i
COUNTER, STRIDE, WIDTH = 152, 153, 154  # the generator outlives a game

DRAWING, GUESSING, AGAIN, PLACING, OVER = range(5)
BLACK, NUMBERS, JOKERS = 0x1555555, 0xFFFFFF, 0x3000000
BOLD = 2  # a careful player guesses again at a slot with this many values or fewer


def random_below(g: Any, n: int) -> int:
    """A number from 0 to n - 1, for n up to 2**31: a hash of a counter."""
    x = (int(g[COUNTER]) + int(g[STRIDE])) & 0x7FFFFFFF
    g[COUNTER] = x
    x = ((x ^ x >> 16) * 0x21F0AAAD) & 0xFFFFFFFF
    x = ((x ^ x >> 15) * 0x735A2D97) & 0xFFFFFFFF
    return ((x ^ x >> 15) >> 1) * int(n) >> 31


def count_bits(x: int) -> int:
    x -= x >> 1 & 0x55555555
    x = (x & 0x33333333) + (x >> 2 & 0x33333333)
    x = (x + (x >> 4)) & 0x0F0F0F0F
    return (int(x) * 0x01010101) >> 24 & 63


def nth_bit(mask: int, n: int) -> int:
    for _ in range(n):
        mask &= mask - 1
    return count_bits((mask & -mask) - 1)


def up_to_highest(x: int) -> int:
    x |= x >> 1
    x |= x >> 2
    x |= x >> 4
    x |= x >> 8
    return x | x >> 16


def deal(g: Any, edges: Any) -> int:
    """Fill the hidden slots with one of the numbered hands, and return its number.

    An edge is (hands that follow, tile, slot or -1, next edge or 0). Edge 0 leads
    to the first.
    """
    high = random_below(g, 1 << 31)
    hand = (high << 31 | random_below(g, 1 << 31)) % int(edges[0, 0])
    left, edge = hand, edges[0, 3]
    while edge:
        while left >= edges[edge, 0]:
            left -= edges[edge, 0]
            edge += 1
        tile, slot = edges[edge, 1], edges[edge, 2]
        if slot >= 0:
            g[slot] |= tile
            g[HELD + (slot >> 4)] |= 1 << tile
            g[POOL] ^= 1 << tile
        edge = edges[edge, 3]
    return hand


def list_guesses(g: Any) -> None:
    """For each rival's slot, the tiles that the mover cannot quickly rule out."""
    unseen = g[TILES] & ~(g[SHOWN] | g[HELD + g[MOVER]] | g[DRAWN])
    g[OPTIONS + OTHER] = (g[PHASE] == AGAIN) << STOP
    count, fewest = int(g[PHASE] == AGAIN), 99
    for turn in range(1, g[PLAYERS]):
        player = rival(g, turn)
        start, end = 16 * player, 16 * player + g[SIZE + player]
        above = below = NUMBERS
        for slot in range(start, end):
            tile = g[slot] & 31
            shown = -(g[SHOWN] >> tile & 1)  # all ones or none, which saves a branch
            mask = unseen & BLACK << (tile & 1) & ~(g[slot] >> 5) & (above | JOKERS)
            mask = mask & ~shown | 1 << tile & shown
            g[OPTIONS + slot] = mask
            if mask < 1 << 24:  # a joker would say nothing of its neighbours
                above = NUMBERS & -2 * (mask & -mask)
        for slot in range(end - 1, start - 1, -1):
            mask = g[OPTIONS + slot] & (below | JOKERS)
            if mask < 1 << 24:
                below = up_to_highest(mask) >> 1
            mask &= unseen
            g[OPTIONS + slot], values = mask, count_bits(mask)
            count += values
            if 0 < values < fewest:
                g[BEST], fewest = slot, values
    g[COUNT] = count


def list_others(g: Any) -> None:
    """The colours to draw, or the places for the drawn tile."""
    if g[PHASE] == DRAWING:
        mask = (g[POOL] & BLACK != 0) | (g[POOL] & ~BLACK != 0) << 1
    else:
        mask = places(g) << PLACE
    g[OPTIONS + OTHER], g[COUNT] = mask, count_bits(mask)


def rival(g: Any, turn: int) -> int:
    player = g[MOVER] + turn
    return player - g[PLAYERS] * (player >= g[PLAYERS])


def is_guessing(g: Any) -> bool:
    return GUESSING <= g[PHASE] <= AGAIN


def any_option(g: Any) -> int:
    """One of the listed moves, each as likely as any other."""
    n, slot = random_below(g, g[COUNT]), OTHER
    if is_guessing(g):
        for turn in range(1, g[PLAYERS]):
            player = rival(g, turn)
            for at in range(16 * player, 16 * player + g[SIZE + player]):
                values = count_bits(g[OPTIONS + at])
                if slot == OTHER and n < values:
                    slot = at
                n -= values * (slot == OTHER)
    return 32 * slot + nth_bit(g[OPTIONS + slot], n)


def strike(g: Any, move: int) -> bool:
    """Cross a move off the list, and say whether it was there."""
    slot, bit = move >> 5, 1 << (move & 31)
    if slot != OTHER and not (is_guessing(g) and slot & 15 < g[SIZE + (slot >> 4)]):
        return False
    if not g[OPTIONS + slot] & bit:
        return False
    g[OPTIONS + slot] ^= bit
    g[COUNT] -= 1
    return True


def guess_step(g: Any) -> None:
    """A playout's move when there is a guess to make."""
    list_guesses(g)
    if g[CAREFUL]:
        mask = g[OPTIONS + g[BEST]]
        values = count_bits(mask)
        move = 32 * g[BEST] + nth_bit(mask, random_below(g, values))
        if g[PHASE] == AGAIN and values > BOLD:
            move = 32 * OTHER + STOP
    else:
        move = any_option(g)
    guess(g, move)


def other_step(g: Any) -> None:
    """A playout's move when there is a tile to draw or to place."""
    list_others(g)
    draw_or_place(g, nth_bit(g[OPTIONS + OTHER], random_below(g, g[COUNT])))


def draw_or_place(g: Any, bit: int) -> None:
    if bit >= PLACE:
        place(g, bit - PLACE)
        return
    tiles = g[POOL] & BLACK << bit
    g[DRAWN] = 1 << nth_bit(tiles, random_below(g, count_bits(tiles)))
    g[POOL] ^= g[DRAWN]
    g[PHASE] = GUESSING


def guess(g: Any, move: int) -> None:
    """Make a guess, or stop, and end the turn if that ends it."""
    slot, tile = move >> 5, move & 31
    if slot != OTHER and g[slot] & 31 == tile:
        g[SHOWN] |= 1 << tile
        if not g[HELD + (slot >> 4)] & ~g[SHOWN] and rivals_left(g) == 0:
            g[PHASE] = OVER
            return
        if g[MAY_GO_ON]:
            g[PHASE] = AGAIN
            return
    elif slot != OTHER:
        g[slot] |= 32 << tile
        g[SHOWN] |= g[DRAWN]
        if g[PENALTY] and not g[DRAWN]:
            own = 16 * g[MOVER]
            while g[SHOWN] >> (g[own] & 31) & 1:
                own += 1
            g[SHOWN] |= 1 << (g[own] & 31)
    spots = places(g) if g[DRAWN] else 1
    if spots & (spots - 1):
        g[PHASE] = PLACING
    else:
        place(g, count_bits(spots - 1))


def places(g: Any) -> int:
    """The positions that the drawn tile may take, as a mask."""
    start, size = 16 * g[MOVER], g[SIZE + g[MOVER]]
    spots = (2 << size) - 1
    if not (g[HELD + g[MOVER]] | g[DRAWN]) & JOKERS:
        return 1 << count_bits(g[HELD + g[MOVER]] & (g[DRAWN] - 1))
    for i in range(size if g[DRAWN] & NUMBERS else 0):
        other = 1 << (g[start + i] & 31)
        if other & NUMBERS:
            spots &= -(2 << i) if other < g[DRAWN] else (2 << i) - 1
    return spots


def place(g: Any, position: int) -> None:
    """Put any drawn tile in the row, and pass the turn. At the end, MOVER has won."""
    mover = g[MOVER]
    if g[DRAWN]:
        for slot in range(16 * mover + g[SIZE + mover], 16 * mover + position, -1):
            g[slot] = g[slot - 1]
        g[16 * mover + position] = count_bits(g[DRAWN] - 1)
        g[SIZE + mover] += 1
        g[HELD + mover] |= g[DRAWN]
        g[DRAWN] = 0
    g[MOVER] = rival(g, 1)
    while not g[HELD + g[MOVER]] & ~g[SHOWN]:
        g[MOVER] = rival(g, 1)
    g[PHASE] = DRAWING if g[POOL] else GUESSING
    if not g[HELD + mover] & ~g[SHOWN] and rivals_left(g) == 0:
        g[PHASE] = OVER


def rivals_left(g: Any) -> int:
    count = 0
    for turn in range(1, g[PLAYERS]):
        count += g[HELD + rival(g, turn)] & ~g[SHOWN] != 0
    return count
