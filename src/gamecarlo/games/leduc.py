"""Leduc poker: a small poker game with a shared card and two rounds of betting."""

from fractions import Fraction
from typing import NamedTuple

import numpy as np

from gamecarlo.games.tree import CHANCE, TERMINAL, State, TreeGame

DECK = ("J♠", "J♥", "Q♠", "Q♥", "K♠", "K♥")


class _History(NamedTuple):
    """All that has happened in a hand so far."""

    cards: tuple[str, ...] = ()  # the first player's, the second's, the board
    public: tuple[str, ...] = ()  # every move, and the board card in its place
    bets: tuple[str, ...] = ()  # the moves of this round
    stakes: tuple[int, int] = (1, 1)  # what each player has put in the pot


class _Hand(State):
    def __init__(self, history: _History) -> None:
        self._history = history

    @property
    def player(self) -> int:
        cards, _, bets, _ = self._history
        if len(cards) < 2:
            return CHANCE
        if "fold" in bets:
            return TERMINAL
        if "call" in bets or bets == ("check", "check"):
            return CHANCE if len(cards) == 2 else TERMINAL
        return len(bets) % 2

    def chances(self) -> dict[str, Fraction]:
        left = [card for card in DECK if card not in self._history.cards]
        return dict.fromkeys(left, Fraction(1, len(left)))

    def sample_chance(self, rng: np.random.Generator) -> str:
        left = [card for card in DECK if card not in self._history.cards]
        return left[int(rng.random() * len(left))]

    def actions(self) -> tuple[str, ...]:
        bets = self._history.bets
        if "bet" not in bets:
            return ("check", "bet")
        return ("fold", "call") if "raise" in bets else ("fold", "call", "raise")

    def child(self, action: str) -> State:
        (cards, public, bets, stakes), player = self._history, self.player
        if player == CHANCE:
            shown = (*public, action) if len(cards) == 2 else public
            return _Hand(_History((*cards, action), shown, (), stakes))
        if action != "fold":
            size = 2 if len(cards) == 2 else 4
            stake = max(stakes) + (size if action in ("bet", "raise") else 0)
            stakes = (stakes[0], stake) if player else (stake, stakes[1])
        return _Hand(_History(cards, (*public, action), (*bets, action), stakes))

    def payoffs(self) -> tuple[int, int]:
        cards, _, bets, stakes = self._history
        if "fold" in bets:  # whoever folded has staked less
            lead = stakes[0] - stakes[1]
        else:
            a, b, board = ("JQK".index(card[0]) for card in cards)
            # A pair adds 3 to a card's rank, so that it beats any single card.
            lead = (a + 3 * (a == board)) - (b + 3 * (b == board))
        won = min(stakes) * ((lead > 0) - (lead < 0))
        return won, -won

    def view(self, player: int) -> tuple[str, ...]:
        return (*self._history.cards[player : player + 1], *self._history.public)

    def features(self, player: int) -> list[float]:
        """Encode the ranks seen, whether they pair, each round's bets, and the seat."""
        cards, public, bets, _ = self._history
        own, board = cards[player][0], "".join(cards[2:])[:1]
        rounds = (public[: -len(bets) - 1], bets) if board else (bets, ())
        found = [own == board, *(card == r for card in (own, board) for r in "JQK")]
        for moves in rounds:
            found += [moves[:1] == ("check",), "bet" in moves, "raise" in moves]
        return [*found, player]

    def __repr__(self) -> str:
        return f"<Leduc: {' '.join((*self._history.cards[:2], *self._history.public))}>"


class LeducPoker(TreeGame):
    def root(self) -> State:
        return _Hand(_History())


def leduc_poker() -> TreeGame:
    """Make Leduc poker, a tree game with six cards and two rounds of betting.

    The deck has two jacks, two queens and two kings. Each of two players puts 1 in the
    pot, and is dealt one card. After a round of betting, one shared card, the board, is
    dealt face up, and a second round follows. If nobody folds, a pair with the board
    wins, and otherwise the higher card. Equal cards share the pot.

    The first player opens each round. A round allows one bet and one raise, each of 2
    in the first round and of 4 in the second. The actions are "check", "bet", "fold",
    "call" and "raise". An information set is a tuple of the player's card and then all
    that is public, such as `("K♠", "bet", "call", "J♥")`.

    Returns
    -------
    TreeGame
        The game, which is zero-sum and has 936 information sets.

    Examples
    --------
    The first player holds the king, but the board pairs the second player's jack:

    >>> from gamecarlo import games
    >>> state = games.leduc_poker().root()
    >>> for move in ["K♠", "J♠", "bet", "call", "J♥"]:
    ...     state = state.child(move)
    >>> state.information_set()
    ('K♠', 'bet', 'call', 'J♥')
    >>> state.child("bet").child("call").payoffs()
    (-7, 7)
    """
    return LeducPoker()
