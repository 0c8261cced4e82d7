"""The rules of Incan Gold, compiled. `encoding` says how a state is laid out.

There is no random number generator here. Each random number is a hash of a seed and of
the moment in the game. So two lines of play with the same seed meet the same cards, and
their players toss the same coins. These common random numbers make the difference
between the two lines far less noisy.
"""

from typing import Any

import numpy as np
from numba import njit

from gamecarlo._checks import Array
from gamecarlo._compiled import HELPER
from gamecarlo.incan_gold.compiled.encoding import (
    CARD_DUE,
    CARDS_LEFT,
    CLAIMED,
    DECK,
    FATAL_CARDS,
    GEMS_LEFT,
    HAUL,
    HAZARDS,
    INSIDE,
    PATH,
    PATH_ARTIFACTS,
    PLAYERS,
    ROUND,
    ROUNDS,
    SCORES,
    SHOWN,
    Rules,
)
from gamecarlo.incan_gold.rules.game import MAX_PLAYERS

# Two ways to compile a function that kernels call. Neither kind may create an array.
# The body of an `inlined` function is copied into its caller. A `subroutine` stays a
# function of its own, and the compiler may reorder its floating-point arithmetic.
inlined = njit(**HELPER)
subroutine = njit(**{**HELPER, "forceinline": False, "fastmath": True})

DEALER = MAX_PLAYERS  # draws random numbers for the cards, as a player does for choices


@inlined
def fold_in(seed: Any, number: Any) -> Any:
    """Hash a seed and an integer into a new uint64 seed, as SplitMix64 does."""
    x = np.uint64(seed) + np.uint64(number + 1) * np.uint64(0x9E3779B97F4A7C15)
    x = (x ^ x >> np.uint64(30)) * np.uint64(0xBF58476D1CE4E5B9)
    x = (x ^ x >> np.uint64(27)) * np.uint64(0x94D049BB133111EB)
    return x ^ x >> np.uint64(31)


@inlined
def uniform(state: Array, seed: Any, who: int) -> float:
    """This moment's random number from 0 to 1, for a player or for the DEALER."""
    moment = state[ROUND] * 512 + state[CARDS_LEFT]  # no deck has 512 cards
    bits = fold_in(seed, moment * 16 + who)
    return (bits >> np.uint64(11)) / 2.0**53  # a float holds 53 of the 64 bits


@inlined
def sample_card(state: Array, seed: Any) -> int:
    """Pick the next card at random, without taking it from the deck."""
    place = int(uniform(state, seed, DEALER) * state[CARDS_LEFT])
    card = 0
    while place >= state[DECK + card]:
        place -= state[DECK + card]
        card += 1
    return card


@subroutine
def turn_card(state: Array, rules: Rules, card: int) -> None:
    """Take this card from the deck, and apply it."""
    gems = rules.gems[card]
    state[DECK + card] -= 1
    state[CARDS_LEFT] -= 1
    state[GEMS_LEFT] -= gems
    state[CARD_DUE] = 0
    if gems:
        state[HAUL] += gems // count_players(state[INSIDE])
        state[PATH] += gems % count_players(state[INSIDE])
    elif card == artifact_card(rules):
        state[PATH_ARTIFACTS] += 1
        state[next_deck(rules) + card] -= 1
    elif contains(state[SHOWN], card):  # a bust
        state[next_deck(rules) + card] -= 1
        next_round(state, rules)
        return
    else:
        state[SHOWN] |= 1 << card
        state[HAZARDS] += 1
        state[FATAL_CARDS] += state[DECK + card]
    if state[CARDS_LEFT] == 0:
        apply_choices(state, rules, state[INSIDE])


@subroutine
def apply_choices(state: Array, rules: Rules, leavers: int) -> None:
    """Let the players in the bit mask `leavers` leave, and the others stay."""
    count = count_players(leavers)
    for player in range(state[PLAYERS]):
        if contains(leavers, player):
            bonus = (count == 1) * artifact_points(state, rules)
            state[SCORES + player] += state[HAUL] + state[PATH] // count + bonus
    if count:
        state[PATH] %= count
    if count == 1:
        state[CLAIMED] += state[PATH_ARTIFACTS]
        state[PATH_ARTIFACTS] = 0
    state[INSIDE] ^= leavers
    state[CARD_DUE] = 1
    if not state[INSIDE]:
        next_round(state, rules)


@subroutine
def next_round(state: Array, rules: Rules) -> None:
    """Restore the deck, add an artifact while they last, and send everyone in."""
    state[ROUND] += 1
    artifacts = len(rules.artifact_totals) - 1
    state[next_deck(rules) + artifact_card(rules)] += state[ROUND] <= artifacts
    for field in (HAUL, PATH, PATH_ARTIFACTS, SHOWN, HAZARDS, FATAL_CARDS):
        state[field] = 0
    state[CARDS_LEFT] = state[GEMS_LEFT] = 0
    for card in range(len(rules.gems)):
        state[DECK + card] = state[next_deck(rules) + card]
        state[CARDS_LEFT] += state[DECK + card]
        state[GEMS_LEFT] += state[DECK + card] * rules.gems[card]
    state[INSIDE] = (1 << state[PLAYERS]) - 1
    state[CARD_DUE] = 1


@inlined
def is_terminal(state: Array) -> bool:
    return state[ROUND] > state[ROUNDS]


@subroutine
def payoff(state: Array, player: int) -> float:
    """A player's share of the win, once the game is over."""
    winners = 0
    for other in range(state[PLAYERS]):
        if state[SCORES + other] > state[SCORES + player]:
            return 0.0
        winners += state[SCORES + other] == state[SCORES + player]
    return 1 / winners


@inlined
def artifact_points(state: Array, rules: Rules) -> int:
    """What the artifacts on the path are worth, given how many were claimed."""
    totals = rules.artifact_totals
    return totals[state[CLAIMED] + state[PATH_ARTIFACTS]] - totals[state[CLAIMED]]


@inlined
def artifact_card(rules: Rules) -> int:
    return len(rules.gems) - 1


@inlined
def next_deck(rules: Rules) -> int:
    """The index in a state at which the next round's counts of the cards begin."""
    return DECK + len(rules.gems)


@inlined
def contains(mask: int, member: int) -> int:
    """1 if a player or a card is in a bit mask, and otherwise 0."""
    return mask >> member & 1


@inlined
def count_players(mask: int) -> int:
    count = 0
    for player in range(MAX_PLAYERS):
        count += contains(mask, player)
    return count


@inlined
def copy_state(source: Array, target: Array) -> None:
    for i in range(len(source)):
        target[i] = source[i]
