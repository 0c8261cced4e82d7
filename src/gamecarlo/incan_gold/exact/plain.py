"""Backward induction straight from the rules, in fractions: for small decks."""

from fractions import Fraction
from functools import cache
from typing import Any

from gamecarlo.games import CHANCE, TERMINAL, State
from gamecarlo.incan_gold.rules.game import IncanGold

MAX_CARDS = 12
MAX_STATES = 300_000


def value_of(state: State, known: Any) -> Any:
    """The first player's value. `known` is this function, with a memory."""
    if state.player == TERMINAL:
        return Fraction(state.payoffs()[0])
    if state.player == CHANCE:
        chances = state.chances() or {}
        return sum(p * known(state.child(card)) for card, p in chances.items())
    after = [state.child(choice) for choice in ("stay", "leave")]
    if after[0].player in (CHANCE, TERMINAL):  # a lone player chooses
        return (max if state.player == 0 else min)(map(known, after))
    (a, b), (c, d) = [[known(s.child(x)) for x in ("stay", "leave")] for s in after]
    floor, ceiling = max(min(a, b), min(c, d)), min(max(a, c), max(b, d))
    return floor if floor == ceiling else (a * d - b * c) / (a - b - c + d)


def incan_gold_value(game: IncanGold) -> Fraction:
    """The first player's value as a Fraction, for a deck of up to 12 cards.

    It takes one player, or two who play to "win" or for the "margin", and as many
    rounds as fit in 300,000 states.

    >>> incan_gold_value(IncanGold(1, 1, (1, 4, 7), (2, 2), ()))
    Fraction(509, 105)
    """
    require_solvable(game, game.objective if isinstance(game, IncanGold) else None)
    cards = sum(game.deck.values()) + min(game.rounds, len(game.artifacts))
    if cards > MAX_CARDS or game.rounds > 5:
        raise ValueError(
            f"game has {cards} cards and {game.rounds} rounds, and the limit here is "
            f"{MAX_CARDS} and 5. For a large deck, use exact.solve_incan_gold."
        )

    @cache
    def known(state: State) -> Fraction:
        if known.cache_info().currsize > MAX_STATES:
            raise ValueError(f"game has over {MAX_STATES:,} states. Play fewer rounds.")
        return value_of(state, known)

    return known(game.root())


def require_solvable(game: Any, objective: Any) -> None:
    """Refuse a game that has no value."""
    if not isinstance(game, IncanGold):
        raise ValueError(f"game must be a games.IncanGold(...), not {game!r}.")
    if game.players > 2 or (game.players == 1) != (objective == "gems"):
        raise ValueError(
            'The objective "gems" needs players=1, and "win" and "margin" need '
            f"players=2. This is {objective!r} with players={game.players}."
        )
