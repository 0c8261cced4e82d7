"""A moment in Incan Gold, and the rules that lead from one to the next."""

from dataclasses import dataclass, field, replace
from fractions import Fraction
from typing import Any, NamedTuple, TypeAlias

import numpy as np

from gamecarlo._checks import Number
from gamecarlo.games.tree import CHANCE, TERMINAL, State
from gamecarlo.incan_gold.rules.features import position_features

Card: TypeAlias = int | str  # a treasure's gems, a hazard's name, or ARTIFACT
ARTIFACT = "artifact"
ACTIONS = ("stay", "leave")
STAY, LEAVE = 0, 1  # their indices, on any axis that runs over the actions


class Position(NamedTuple):
    """What one player of Incan Gold faces, whatever the order in which the cards came.

    A *policy* is a function from a position to the chance of leaving. With two players,
    a position fixes all that can follow. Get one from `IncanGold.position`.

    The exact solver asks a policy about many positions at once. Each number below is
    then an array of shape (n,), and each tuple is a tuple of such arrays.

    Attributes
    ----------
    haul : int
        The gems that you have collected in this round, and would lose in a bust.
    path : int
        The gems left lying on the path, which those who leave share.
    artifacts : int
        The points that the artifacts on the path are worth, to one who leaves alone.
    hazards : int
        How many kinds of hazard have shown in this round.
    risk : float
        The chance that the next card is a second hazard of one kind: a bust.
    rivals : int
        How many other players are still inside the temple.
    lead : int
        Your banked points, less those of the best other player.
    lead_inside : int
        Your lead over the best of the others who are inside, or 0 if none is.
    lead_outside : int
        Your lead over the best of the others who have left, or 0 if none has.
    players : int
        How many players the game has.
    round : int
        The round, counted from 1.
    cards_left : int
        How many cards the deck still holds.
    gems_left : int
        The sum of the treasures in the deck.
    artifacts_left : int
        How many artifacts are in the deck.
    claimed : int
        How many artifacts the players hold between them.
    treasures_left : tuple of int
        How many treasures of each value are in the deck, lowest value first.
    shown : tuple of int
        Entry `k` counts the kinds of hazard that have shown, and have `k` cards left.
    unseen : tuple of int
        Entry `k` counts the kinds that have not shown, and have `k + 1` cards left.

    Examples
    --------
    Two players split a 7, and one gem stays on the path. Of the 29 cards that are left
    after a snake, two are snakes.

    >>> from gamecarlo import games
    >>> position = games.IncanGold().position("7 snake")
    >>> position.haul, position.path, position.risk == 2 / 29
    (3, 1, True)
    """

    haul: Any
    path: Any
    artifacts: Any
    hazards: Any
    risk: Any
    rivals: Any
    lead: Any
    lead_inside: Any
    lead_outside: Any
    players: Any
    round: Any
    cards_left: Any
    gems_left: Any
    artifacts_left: Any
    claimed: Any
    treasures_left: tuple[Any, ...]
    shown: tuple[Any, ...]
    unseen: tuple[Any, ...]


class IncanGoldView(NamedTuple):
    """All that one player of Incan Gold knows: an information set.

    Only the others' choices since the last card are hidden.

    Attributes
    ----------
    history : tuple
        The game so far, as in `IncanGoldState`. If the player has chosen and others
        have yet to, it ends with that "stay" or "leave".
    position : Position
        The same moment summed up, from this player's side.

    Examples
    --------
    The second player cannot see what the first has just chosen.

    >>> from gamecarlo import games
    >>> state = games.IncanGold().root().child(7)
    >>> state.child("stay").view(1) == state.child("leave").view(1)
    True
    >>> state.child("stay").view(0).history
    (7, 'stay')
    """

    history: tuple[Any, ...]
    position: Position

    def __str__(self) -> str:
        cards = [str(event) for event in self.history if not isinstance(event, tuple)]
        choices = [event for event in self.history if isinstance(event, tuple)]
        exits = [f"({len(leavers)} left)" for leavers in choices if leavers]
        return " ".join([*cards, *exits])


@dataclass(frozen=True)
class IncanGoldState(State):
    """One moment in a game of Incan Gold.

    Chance turns a card, and then each player inside chooses "stay" or "leave". The
    choices are simultaneous: they are made in seat order, but stay hidden and take
    effect only when all are in. Get a state from `IncanGold.root`, and move on with
    `child`. States that differ only in their history are equal, since the same future
    awaits them.

    Attributes
    ----------
    game : IncanGold
        The rules in force.
    scores : tuple of int
        Each player's banked points, artifacts included.
    claimed : tuple of int
        How many artifacts each player holds.
    lost : tuple of str
        The cards that will not return to the deck: each hazard that ended a round, and
        each artifact that has been turned.
    round : int
        The round, counted from 1. It is `game.rounds + 1` once the game is over.
    deck : tuple of int
        How many of each card are left, in the order of `game.deck`.
    inside : tuple of int
        The players who are still in the temple.
    haul : int
        The gems that each of those has collected in this round.
    path : int
        The gems left lying on the path.
    artifacts : int
        How many artifacts lie on the path.
    shown : frozenset of str
        The kinds of hazard that have shown in this round.
    chosen : tuple of str or None
        The choices made since the last card, in the order of `inside`. It is None when
        a card is due.
    history : tuple
        Every card so far. Each finished choice is there too, as the tuple of the
        players who left, which is empty if all stayed.

    Examples
    --------
    After a 7, the first player leaves with a haul of 3 and the gem on the path.

    >>> from gamecarlo import games
    >>> state = games.IncanGold().root().child(7).child("leave").child("stay")
    >>> state.scores, state.inside, state.history
    ((4, 0), (1,), (7, (0,)))
    """

    game: Any = field(repr=False, compare=False)
    scores: tuple[int, ...]
    claimed: tuple[int, ...]
    lost: tuple[Card, ...] = ()
    round: int = 0
    deck: tuple[int, ...] = ()
    inside: tuple[int, ...] = ()
    haul: int = 0
    path: int = 0
    artifacts: int = 0
    shown: frozenset[Card] = frozenset()
    chosen: tuple[str, ...] | None = None
    history: tuple[Any, ...] = field(default=(), compare=False)

    @property
    def player(self) -> int:
        if self.round > self.game.rounds:
            return TERMINAL
        return CHANCE if self.chosen is None else self.inside[len(self.chosen)]

    @property
    def stage(self) -> int:
        return self.round

    def sample_chance(self, rng: np.random.Generator) -> Card:
        cards = [card for card, n in self._cards_left().items() for _ in range(n)]
        return cards[int(rng.random() * len(cards))]

    def chances(self) -> dict[Card, Fraction]:
        total = sum(self.deck)
        return {card: Fraction(n, total) for card, n in self._cards_left().items() if n}

    def actions(self) -> tuple[str, ...]:
        return ACTIONS

    def child(self, action: Any) -> "IncanGoldState":
        if self.chosen is None:
            return self._turn_card(action)
        if action not in ACTIONS:
            raise ValueError(f'action must be "stay" or "leave", not {action!r}.')
        chosen = (*self.chosen, action)
        if len(chosen) < len(self.inside):
            return replace(self, chosen=chosen)
        choices = zip(self.inside, chosen, strict=True)
        return self._leave(tuple(i for i, choice in choices if choice == "leave"))

    def _turn_card(self, card: Card) -> "IncanGoldState":
        deck = tuple(n - (name == card) for name, n in self._cards_left().items())
        if deck == self.deck or min(deck) < 0:
            raise ValueError(f"The card {card!r} is not in the deck.")
        after = replace(self, deck=deck, chosen=(), history=(*self.history, card))
        if card in self.shown:  # a bust
            return replace(after, lost=self._lost_with(card)).next_round()
        if card == ARTIFACT:
            lost = self._lost_with(card)
            after = replace(after, artifacts=self.artifacts + 1, lost=lost)
        elif isinstance(card, str):
            after = replace(after, shown=self.shown | {card})
        else:
            share, remainder = divmod(int(card), len(self.inside))
            after = replace(after, haul=self.haul + share, path=self.path + remainder)
        # If that was the last card, those inside leave together.
        return after if any(deck) else after._leave(self.inside)

    def _leave(self, leavers: tuple[int, ...]) -> "IncanGoldState":
        """The state once all have chosen, and these players have banked their gems."""
        scores = list(self.scores)
        claimed = list(self.claimed)
        artifacts = self.artifacts
        share, path = divmod(self.path, len(leavers)) if leavers else (0, self.path)
        for player in leavers:
            scores[player] += self.haul + share
        if len(leavers) == 1:  # only one who leaves alone takes the artifacts
            scores[leavers[0]] += self._artifact_points()
            claimed[leavers[0]] += artifacts
            artifacts = 0
        after = replace(
            self,
            scores=tuple(scores),
            claimed=tuple(claimed),
            inside=tuple(player for player in self.inside if player not in leavers),
            path=path,
            artifacts=artifacts,
            chosen=None,
            history=(*self.history, leavers),
        )
        return after if after.inside else after.next_round()

    def next_round(self) -> "IncanGoldState":
        """Begin the next round: restore the deck, add an artifact, and send all in.

        Whatever has not been banked is lost. `child` calls this when a round ends.

        Returns
        -------
        IncanGoldState
            The state before that round's first card. After the last round, it is the
            end of the game.
        """
        number = self.round + 1
        cards = {**self.game.deck, ARTIFACT: min(number, len(self.game.artifacts))}
        return IncanGoldState(
            self.game,
            scores=self.scores,
            claimed=self.claimed,
            lost=self.lost,
            round=number,
            deck=tuple(n - self.lost.count(card) for card, n in cards.items()),
            inside=tuple(range(self.game.players)),
            history=self.history,
        )

    def _cards_left(self) -> dict[Card, int]:
        return dict(zip(self.game.deck, self.deck, strict=True))

    def _lost_with(self, card: Card) -> tuple[Card, ...]:
        return tuple(sorted((*self.lost, card)))

    def _artifact_points(self) -> int:
        """What the artifacts on the path are worth, given how many were claimed."""
        unclaimed = self.game.artifacts[sum(self.claimed) :]
        return sum(unclaimed[: self.artifacts])

    def _lead(self, player: int) -> int:
        others = self.scores[:player] + self.scores[player + 1 :]
        return self.scores[player] - max(others, default=0)

    def payoffs(self) -> tuple[Number, ...]:
        if self.game.objective == "gems":
            return self.scores
        if self.game.objective == "margin":
            return tuple(map(self._lead, range(self.game.players)))
        ranks = [
            (score, artifacts if self.game.tiebreak else 0)
            for score, artifacts in zip(self.scores, self.claimed, strict=True)
        ]
        best = max(ranks)
        return tuple(Fraction(rank == best, ranks.count(best)) for rank in ranks)

    def position(self, player: int) -> Position:
        """Sum up the public facts from one player's side.

        Parameters
        ----------
        player : int
            The player, counted from 0.

        Returns
        -------
        Position
            What a policy is given when this player is to choose.
        """
        left = self._cards_left()
        treasures = {card: n for card, n in left.items() if isinstance(card, int)}
        kinds = [card for card in left if isinstance(card, str) and card != ARTIFACT]
        shown_piles = [left[kind] for kind in self.shown]
        unseen_piles = [left[kind] for kind in kinds if kind not in self.shown]
        pile_sizes = range(max(self.game.hazards, default=0))
        leads_inside, leads_outside = list[int](), list[int]()
        for other, score in enumerate(self.scores):
            if other != player:
                leads = leads_inside if other in self.inside else leads_outside
                leads.append(self.scores[player] - score)
        return Position(
            haul=self.haul if player in self.inside else 0,
            path=self.path,
            artifacts=self._artifact_points(),
            hazards=len(shown_piles),
            risk=sum(shown_piles) / max(sum(self.deck), 1),
            rivals=len(self.inside) - (player in self.inside),
            lead=self._lead(player),
            lead_inside=min(leads_inside, default=0),
            lead_outside=min(leads_outside, default=0),
            players=len(self.scores),
            round=self.round,
            cards_left=sum(self.deck),
            gems_left=sum(gems * n for gems, n in treasures.items()),
            artifacts_left=left[ARTIFACT],
            claimed=sum(self.claimed),
            treasures_left=tuple(treasures.values()),
            shown=tuple(map(shown_piles.count, pile_sizes)),
            unseen=tuple([unseen_piles.count(size + 1) for size in pile_sizes]),
        )

    def features(self, player: int) -> list[float]:
        return position_features(self.position(player), self.game.rounds).tolist()

    def view(self, player: int) -> IncanGoldView:
        choices = dict(zip(self.inside, self.chosen or (), strict=False))
        own_choice = (choices[player],) if player in choices else ()
        return IncanGoldView(self.history + own_choice, self.position(player))
