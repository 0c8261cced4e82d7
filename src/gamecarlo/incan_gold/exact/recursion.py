"""Backward induction straight from the rules, in fractions: for small decks."""

from collections.abc import Callable
from fractions import Fraction
from functools import cache
from typing import Any

from gamecarlo.games import CHANCE, TERMINAL, State
from gamecarlo.incan_gold.rules.game import IncanGold
from gamecarlo.incan_gold.rules.state import ACTIONS

MAX_CARDS = 12
MAX_ROUNDS = 5
MAX_STATES = 300_000


def value_of(state: State, cached_value: Callable[[State], Any]) -> Any:
    """The first player's value. `cached_value` is this function, with a memory."""
    if state.player == TERMINAL:
        return Fraction(state.payoffs()[0])
    if state.player == CHANCE:
        chances = state.chances() or {}
        return sum(p * cached_value(state.child(card)) for card, p in chances.items())
    children = [state.child(action) for action in ACTIONS]
    if children[0].player in (CHANCE, TERMINAL):  # only one player is inside
        best = max if state.player == 0 else min
        return best(map(cached_value, children))
    # The matrix has a row for each of my actions, and a column for each of my rival's.
    (a, b), (c, d) = [
        [cached_value(child.child(action)) for action in ACTIONS] for child in children
    ]
    maximin = max(min(a, b), min(c, d))
    minimax = min(max(a, c), max(b, d))
    return maximin if maximin == minimax else (a * d - b * c) / (a - b - c + d)


def incan_gold_value(game: IncanGold) -> Fraction:
    """Find the value of a small game of Incan Gold, as an exact fraction.

    This is backward induction by plain recursion over the states. It shares nothing
    with `solve_incan_gold` but the rules, so each can check the other.

    Parameters
    ----------
    game : IncanGold
        A game for one player, or for two whose objective is "win" or "margin". It may
        have up to 12 cards, counting its artifacts, and up to 5 rounds, as long as they
        make no more than 300,000 states.

    Returns
    -------
    Fraction
        The first player's expected payoff, if everyone plays as well as possible.

    See Also
    --------
    solve_incan_gold : The value and the best play for the full deck, in floats.

    Examples
    --------
    One player can expect almost five gems from one round with this deck.

    >>> from gamecarlo import exact, games
    >>> exact.incan_gold_value(games.IncanGold(1, 1, (1, 4, 7), (2, 2), ()))
    Fraction(509, 105)
    """
    require_solvable(game, game.objective if isinstance(game, IncanGold) else None)
    cards = sum(game.deck.values()) + min(game.rounds, len(game.artifacts))
    if cards > MAX_CARDS or game.rounds > MAX_ROUNDS:
        raise ValueError(
            f"game has {cards} cards and {game.rounds} rounds, and the limit here is "
            f"{MAX_CARDS} and {MAX_ROUNDS}. For a large deck, use "
            "exact.solve_incan_gold."
        )

    @cache
    def cached_value(state: State) -> Fraction:
        if cached_value.cache_info().currsize > MAX_STATES:
            raise ValueError(f"game has over {MAX_STATES:,} states. Play fewer rounds.")
        return value_of(state, cached_value)

    return cached_value(game.root())


def require_solvable(game: Any, objective: Any) -> None:
    """Refuse a game unless it is for one player, or is zero-sum for two."""
    if not isinstance(game, IncanGold):
        raise ValueError(f"game must be a games.IncanGold(...), not {game!r}.")
    if game.players > 2 or (game.players == 1) != (objective == "gems"):
        raise ValueError(
            'The objective "gems" needs players=1, and "win" and "margin" need '
            f"players=2. This is {objective!r} with players={game.players}."
        )
