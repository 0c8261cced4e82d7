"""Kuhn poker, which is also the model for writing a tree game of your own."""

from dataclasses import dataclass
from fractions import Fraction

from gamecarlo.games.tree import CHANCE, TERMINAL, State, TreeGame


@dataclass(frozen=True)
class KuhnHand(State):
    cards: tuple[str, ...] = ()
    moves: tuple[str, ...] = ()

    @property
    def player(self) -> int:
        if len(self.cards) < 2:
            return CHANCE
        turns = {(): 0, ("check",): 1, ("bet",): 1, ("check", "bet"): 0}
        return turns.get(self.moves, TERMINAL)

    def chances(self) -> dict[str, Fraction]:
        left = [card for card in "JQK" if card not in self.cards]
        return {card: Fraction(1, len(left)) for card in left}

    def actions(self) -> tuple[str, ...]:
        return ("fold", "call") if "bet" in self.moves else ("check", "bet")

    def child(self, action: str) -> State:
        if self.player == CHANCE:
            return KuhnHand((*self.cards, action))
        return KuhnHand(self.cards, (*self.moves, action))

    def payoffs(self) -> tuple[int, int]:
        if self.moves[-1] == "fold":
            first_wins = self.moves[0] == "bet"
        else:
            first_wins = "JQK".index(self.cards[0]) > "JQK".index(self.cards[1])
        stake = 2 if "call" in self.moves else 1
        return (stake, -stake) if first_wins else (-stake, stake)

    def view(self, player: int) -> tuple[str, ...]:
        return (*self.cards[player : player + 1], *self.moves)

    def features(self, player: int) -> list[float]:
        card = [self.cards[player] == rank for rank in "JQK"]
        return [*card, self.moves[:1] == ("check",), "bet" in self.moves]


class KuhnPoker(TreeGame):
    def root(self) -> State:
        return KuhnHand()


def kuhn_poker() -> TreeGame:
    """Make Kuhn poker, a tree game with three cards and at most one bet.

    The deck is "J", "Q" and "K". Each of two players puts 1 in the pot, and is dealt
    one card. The first player may "check" or "bet" 1, and after a check the second has
    the same choice. A player who faces a bet may "fold" and lose the pot, or "call". If
    nobody folds, the higher card wins.

    An information set is a tuple of the player's card and then the moves so far, such
    as `("Q", "check", "bet")`. Each player has six.

    Returns
    -------
    TreeGame
        The game, which is zero-sum.

    Examples
    --------
    With best play, the first player loses 1/18 a hand:

    >>> from gamecarlo import exact, games
    >>> exact.solve_zero_sum(games.kuhn_poker(), fractions=True).value
    Fraction(-1, 18)
    """
    return KuhnPoker()
