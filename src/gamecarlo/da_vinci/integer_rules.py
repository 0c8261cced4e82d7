"""Da Vinci Code in integers, for the compiled search: see `search.engine.interface`.

A *tile* is its rank, from 0 to 25: twice its number, plus 1 if it is white, with the
two jokers last. A *set of tiles* has bit t set if it holds tile t. A *slot* is a place
in a row, numbered 16 * player + position.

Moves come in groups of 32, so that a group's legal moves are the bits of one number.
Move 32 * group + bit is, in group 1 + slot, the guess that the slot holds tile `bit`.
Group 0 has the moves that are not guesses.
"""

from typing import Any

from gamecarlo.games import TERMINAL
from gamecarlo.search.engine.integers import (
    LOW_BITS,
    count_bits,
    nth_bit,
    random_below,
)
from gamecarlo.search.engine.interface import Game

# The entries of `game.state`.
MOVER = 0  # once the game is over, the winner
PHASE = 1
SHOWN, POOL, DRAWN = 2, 3, 4  # sets of tiles: face up, in the pool, and just drawn
PLAYERS, TILES = 5, 6  # how many play, and the set of all the tiles in this game
GUESS_AGAIN = 7  # whether a right guess allows another
PENALTY = 8  # whether, with the pool empty, a wrong guess shows one of your own tiles
CAREFUL = 9  # whether playouts are careful, and not random
LENGTH, HELD = 10, 14  # + player: the length of their row, and the set of its tiles
SLOTS = 18  # + slot: its tile, plus 32 times the set of wrong guesses made at it

# The entries of `game.moves`.
COUNT = 0  # how many moves are listed
NARROWEST = 1  # the hidden slot with the fewest possible values
GROUPS = 2  # + group: the bits of its legal moves
GUESSES = GROUPS + 1  # + slot: the same thing, for the group of that slot's guesses

# The columns of `job.table`, whose rows are the choices that build a hand.
HANDS_HIGH, HANDS_LOW = 0, 1  # how many hands make this choice, in two parts
TILE, SLOT = 2, 3  # the tile, and the slot that it goes to, or -1 for the pool
NEXT = 4  # the first row among the choices for the next tile, or -1 after the last

DRAWING, GUESSING, AGAIN, PLACING, OVER = range(5)  # the phases
STOP, PLACE = 2, 3  # in group 0; 0 and 1 draw a colour, and PLACE + i places at i
BLACK, NUMBERS, JOKERS = 0x1555555, 0xFFFFFF, 0x3000000  # sets of tiles
FIRST_JOKER = 1 << 24  # a set that is less than this holds no joker
FEW_VALUES = 2  # a careful player guesses again only at a slot with at most so many


def determinize(game: Game, table: Any, high: int, low: int) -> None:
    """Deal the hidden tiles as in the hand with this number, as `HiddenHands` does."""
    state, row = game.state, 0
    while row >= 0:
        while high > table[row, HANDS_HIGH] or (
            high == table[row, HANDS_HIGH] and low >= table[row, HANDS_LOW]
        ):  # our hand comes after all those that make this choice
            low -= table[row, HANDS_LOW]
            high -= table[row, HANDS_HIGH] + (low < 0)
            low &= (1 << LOW_BITS) - 1
            row += 1
        tile, slot = table[row, TILE], table[row, SLOT]
        if slot >= 0:
            state[SLOTS + slot] |= tile
            state[HELD + (slot >> 4)] |= 1 << tile
            state[POOL] ^= 1 << tile
        row = table[row, NEXT]


def mover(game: Game) -> int:
    return TERMINAL if game.state[PHASE] == OVER else game.state[MOVER]


def payoff(game: Game, player: int) -> int:
    return int(game.state[MOVER] == player)


def is_broken(game: Game) -> bool:
    return False


def list_moves(game: Game) -> None:
    if is_guessing(game.state):
        list_guesses(game.state, game.moves)
    else:
        list_draws_or_places(game.state, game.moves)


def count_moves(game: Game) -> int:
    return game.moves[COUNT]


def cross_off(game: Game, move: int) -> bool:
    state, moves = game.state, game.moves
    group, bit = move >> 5, 1 << (move & 31)
    if group > 0:  # a group of guesses is stale unless its slot has just been listed
        slot = group - 1
        if not is_guessing(state) or slot & 15 >= state[LENGTH + (slot >> 4)]:
            return False
    if not moves[GROUPS + group] & bit:
        return False
    moves[GROUPS + group] ^= bit
    moves[COUNT] -= 1
    return True


def random_move(game: Game) -> int:
    state, moves = game.state, game.moves
    skip, group = random_below(game.rng, moves[COUNT]), 0
    if is_guessing(state):
        for turn in range(1, state[PLAYERS]):
            player = player_after(state, turn)
            for slot in range(16 * player, 16 * player + state[LENGTH + player]):
                values = count_bits(moves[GUESSES + slot])
                if group == 0 and skip < values:
                    group = 1 + slot
                skip -= values * (group == 0)
    return 32 * group + nth_bit(moves[GROUPS + group], skip)


def play(game: Game, move: int) -> None:
    if is_guessing(game.state):
        guess_or_stop(game.state, move)
    else:
        draw_or_place(game, move)


def next_is_cheap(game: Game) -> bool:
    return game.state[PHASE] == DRAWING or game.state[PHASE] == PLACING


def cheap_step(game: Game) -> None:
    """Draw a tile of a random colour, or put the drawn tile in a random place."""
    moves = game.moves
    list_draws_or_places(game.state, moves)
    draw_or_place(game, nth_bit(moves[GROUPS], random_below(game.rng, moves[COUNT])))


def costly_step(game: Game) -> None:
    """Guess or stop. A careful player guesses at the slot with the fewest values."""
    state, moves = game.state, game.moves
    list_guesses(state, moves)
    if state[CAREFUL]:
        tiles = moves[GUESSES + moves[NARROWEST]]
        values = count_bits(tiles)
        tile = nth_bit(tiles, random_below(game.rng, values))
        move = 32 * (1 + moves[NARROWEST]) + tile
        if state[PHASE] == AGAIN and values > FEW_VALUES:
            move = STOP
    else:
        move = random_move(game)
    guess_or_stop(state, move)


def is_guessing(state: Any) -> bool:
    return GUESSING <= state[PHASE] <= AGAIN


def player_after(state: Any, turns: int) -> int:
    """The player who sits so many places after the mover."""
    player = state[MOVER] + turns
    return player - state[PLAYERS] * (player >= state[PLAYERS])


def hidden_tiles(state: Any, player: int) -> int:
    return state[HELD + player] & ~state[SHOWN]


def rivals_left(state: Any) -> int:
    count = 0
    for turn in range(1, state[PLAYERS]):
        count += hidden_tiles(state, player_after(state, turn)) != 0
    return count


def tiles_below_highest(tiles: int) -> int:
    """The set of all the tiles that are lower than the highest of these."""
    tiles |= tiles >> 1
    tiles |= tiles >> 2
    tiles |= tiles >> 4
    tiles |= tiles >> 8
    return (tiles | tiles >> 16) >> 1


def list_guesses(state: Any, moves: Any) -> None:
    """List, for each rival's slot, the tiles that the mover cannot quickly rule out.

    A row rises. So a pass from the left drops each tile that is too low for its slot,
    and a pass from the right each that is too high. A slot that might hold a joker
    says nothing about its neighbours.
    """
    shown = state[SHOWN]
    unseen = state[TILES] & ~(shown | state[HELD + state[MOVER]] | state[DRAWN])
    count, fewest = int(state[PHASE] == AGAIN), 99
    moves[GROUPS] = count << STOP
    for turn in range(1, state[PLAYERS]):
        player = player_after(state, turn)
        first, end = 16 * player, 16 * player + state[LENGTH + player]
        high_enough = low_enough = NUMBERS
        for slot in range(first, end):
            content = state[SLOTS + slot]
            tile, wrong = content & 31, content >> 5
            tiles = unseen & BLACK << (tile & 1) & ~wrong & (high_enough | JOKERS)
            if_shown = -(shown >> tile & 1)  # all ones or none, which saves a branch
            tiles = tiles & ~if_shown | 1 << tile & if_shown
            moves[GUESSES + slot] = tiles
            if tiles < FIRST_JOKER:
                high_enough = NUMBERS & -2 * (tiles & -tiles)  # above the lowest
        for slot in range(end - 1, first - 1, -1):
            tiles = moves[GUESSES + slot] & (low_enough | JOKERS)
            if tiles < FIRST_JOKER:
                low_enough = tiles_below_highest(tiles)
            tiles &= unseen
            moves[GUESSES + slot], values = tiles, count_bits(tiles)
            count += values
            if 0 < values < fewest:
                moves[NARROWEST], fewest = slot, values
    moves[COUNT] = count


def list_draws_or_places(state: Any, moves: Any) -> None:
    """List the colours that are left to draw, or the places for the drawn tile."""
    if state[PHASE] == DRAWING:
        legal = (state[POOL] & BLACK != 0) | (state[POOL] & ~BLACK != 0) << 1
    else:
        legal = legal_positions(state) << PLACE
    moves[GROUPS], moves[COUNT] = legal, count_bits(legal)


def draw_or_place(game: Game, move: int) -> None:
    state = game.state
    if move >= PLACE:
        end_turn(state, move - PLACE)
        return
    tiles = state[POOL] & BLACK << move
    state[DRAWN] = 1 << nth_bit(tiles, random_below(game.rng, count_bits(tiles)))
    state[POOL] ^= state[DRAWN]
    state[PHASE] = GUESSING


def guess_or_stop(state: Any, move: int) -> None:
    """Make a guess, or stop. If the turn is then over, place the drawn tile."""
    slot, tile = (move >> 5) - 1, move & 31
    if move != STOP and state[SLOTS + slot] & 31 == tile:
        state[SHOWN] |= 1 << tile
        if not hidden_tiles(state, slot >> 4) and rivals_left(state) == 0:
            state[PHASE] = OVER
            return
        if state[GUESS_AGAIN]:
            state[PHASE] = AGAIN
            return
    elif move != STOP:
        state[SLOTS + slot] |= 32 << tile
        state[SHOWN] |= state[DRAWN]
        if state[PENALTY] and not state[DRAWN]:  # show your leftmost hidden tile
            own = SLOTS + 16 * state[MOVER]
            while state[SHOWN] >> (state[own] & 31) & 1:
                own += 1
            state[SHOWN] |= 1 << (state[own] & 31)
    positions = legal_positions(state) if state[DRAWN] else 1
    if positions & (positions - 1):  # there are several, so the mover must choose
        state[PHASE] = PLACING
    else:
        end_turn(state, count_bits(positions - 1))


def legal_positions(state: Any) -> int:
    """A number with bit i set if the drawn tile may go at position i of its row."""
    player, drawn = state[MOVER], state[DRAWN]
    if not (state[HELD + player] | drawn) & JOKERS:
        return 1 << count_bits(state[HELD + player] & (drawn - 1))
    length = state[LENGTH + player]
    positions = (2 << length) - 1
    for i in range(length if drawn & NUMBERS else 0):
        other = 1 << (state[SLOTS + 16 * player + i] & 31)
        if other & NUMBERS:  # keep the positions to its right, or those to its left
            positions &= -(2 << i) if other < drawn else (2 << i) - 1
    return positions


def end_turn(state: Any, position: int) -> None:
    """Put any drawn tile at this position, and pass to the next player who is in."""
    player = state[MOVER]
    if state[DRAWN]:
        row = SLOTS + 16 * player
        for i in range(row + state[LENGTH + player], row + position, -1):
            state[i] = state[i - 1]
        state[row + position] = count_bits(state[DRAWN] - 1)
        state[LENGTH + player] += 1
        state[HELD + player] |= state[DRAWN]
        state[DRAWN] = 0
    state[MOVER] = player_after(state, 1)
    while not hidden_tiles(state, state[MOVER]):
        state[MOVER] = player_after(state, 1)
    state[PHASE] = DRAWING if state[POOL] else GUESSING
    if not hidden_tiles(state, player) and rivals_left(state) == 0:
        state[PHASE] = OVER
