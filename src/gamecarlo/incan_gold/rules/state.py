"""A moment in Incan Gold, and the rules that lead from one to the next."""

from dataclasses import dataclass, field, replace
from fractions import Fraction
from typing import Any, NamedTuple, TypeAlias

import numpy as np

from gamecarlo._checks import Number
from gamecarlo.games.tree import CHANCE, TERMINAL, State
from gamecarlo.incan_gold.rules.features import position_features

Card: TypeAlias = int | str
ARTIFACT = "artifact"


class Position(NamedTuple):
    """The facts before one player, whatever the order of the cards.

    With two players they fix all that can follow.

    The exact solver passes a policy many positions at once, with arrays in the fields.

    - haul: the gems that you would lose in a bust
    - path: the gems left lying, which leavers share
    - artifacts: the worth of those on the path, for one who leaves alone
    - hazards: how many kinds have shown
    - risk: the chance that the next card is a second hazard
    - rivals: how many others are still inside
    - lead: your banked points, less the best of the others'
    - lead_inside, lead_outside: the same against only those in or out, or 0 if none is
    - players: how many are in the game
    - round: counted from 1
    - cards_left, gems_left, artifacts_left: what the deck still holds
    - claimed: how many artifacts the players hold, in all
    - treasures_left: how many treasures of each value are left, lowest value first
    - shown: at [k], how many of the kinds that have shown have k cards left
    - unseen: at [k], how many of the other kinds have k + 1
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
    """An information set. The history gives perfect recall; the position, meaning."""

    history: tuple[Any, ...]  # the cards, and each finished choice as its leavers
    position: Position

    def __str__(self) -> str:
        cards = [step for step in self.history if not isinstance(step, tuple)]
        choices = [step for step in self.history if isinstance(step, tuple)]
        gone = [f"({len(c)} left)" * bool(c) for c in choices]
        return " ".join(filter(None, [*map(str, cards), *gone]))


@dataclass(frozen=True)
class IncanGoldState(State):
    game: Any = field(repr=False, compare=False)
    scores: tuple[int, ...]  # banked, artifacts included
    claimed: tuple[int, ...]  # how many artifacts each player has
    lost: tuple[Card, ...] = ()  # the hazards and artifacts that have left the deck
    round: int = 0
    deck: tuple[int, ...] = ()  # counts, in the order of game.deck
    inside: tuple[int, ...] = ()
    haul: int = 0  # the same for all who are inside
    path: int = 0
    artifacts: int = 0  # how many lie on the path
    shown: frozenset[Card] = frozenset()
    chosen: tuple[str, ...] | None = None  # None while a card is due
    # Two states that differ only in their past are equal: the same future awaits both.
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
        cards = zip(self.game.deck, self.deck, strict=True)
        pile = [card for card, count in cards for _ in range(count)]
        return pile[int(rng.random() * len(pile))]

    def chances(self) -> dict[Card, Fraction]:
        cards, total = zip(self.game.deck, self.deck, strict=True), sum(self.deck)
        return {card: Fraction(count, total) for card, count in cards if count}

    def actions(self) -> tuple[str, ...]:
        return ("stay", "leave")

    def child(self, action: Any) -> "IncanGoldState":
        if self.chosen is None:
            return self._turn(action)
        if action not in self.actions():
            raise ValueError(f'action must be "stay" or "leave", not {action!r}.')
        chosen = (*self.chosen, action)
        if len(chosen) < len(self.inside):
            return replace(self, chosen=chosen)
        choices = zip(self.inside, chosen, strict=True)
        return self._leave(tuple(i for i, choice in choices if choice == "leave"))

    def _turn(self, card: Card) -> "IncanGoldState":
        cards = zip(self.game.deck, self.deck, strict=True)
        deck = tuple(count - (name == card) for name, count in cards)
        if deck == self.deck or min(deck) < 0:
            raise ValueError(f"The card {card!r} is not in the deck.")
        now = replace(self, deck=deck, chosen=(), history=(*self.history, card))
        if card in self.shown:
            return replace(now, lost=self._losing(card)).next_round()
        if card == ARTIFACT:
            now = replace(now, artifacts=self.artifacts + 1, lost=self._losing(card))
        elif isinstance(card, str):
            now = replace(now, shown=self.shown | {card})
        else:
            share, rest = divmod(int(card), len(self.inside))
            now = replace(now, haul=self.haul + share, path=self.path + rest)
        return now if any(deck) else now._leave(self.inside)

    def _leave(self, leavers: tuple[int, ...]) -> "IncanGoldState":
        scores, claimed, artifacts = (
            list(self.scores),
            list(self.claimed),
            self.artifacts,
        )
        share, path = divmod(self.path, len(leavers)) if leavers else (0, self.path)
        for i in leavers:
            scores[i] += self.haul + share
        if len(leavers) == 1:
            scores[leavers[0]] += self._prize()
            claimed[leavers[0]], artifacts = claimed[leavers[0]] + artifacts, 0
        now = replace(
            self,
            scores=tuple(scores),
            claimed=tuple(claimed),
            inside=tuple(i for i in self.inside if i not in leavers),
            path=path,
            artifacts=artifacts,
            chosen=None,
            history=(*self.history, leavers),
        )
        return now if now.inside else now.next_round()

    def next_round(self) -> "IncanGoldState":
        """Shuffle, add an artifact, and send everyone in."""
        game, number = self.game, self.round + 1
        cards = {**game.deck, ARTIFACT: min(number, len(game.artifacts))}
        deck = tuple(count - self.lost.count(card) for card, count in cards.items())
        everyone = tuple(range(game.players))
        start = self.scores, self.claimed, self.lost, number, deck, everyone
        return IncanGoldState(game, *start, history=self.history)

    def _losing(self, card: Card) -> tuple[Card, ...]:
        return tuple(sorted((*self.lost, card)))

    def _prize(self) -> int:
        return sum(self.game.artifacts[sum(self.claimed) :][: self.artifacts])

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
        """The public facts, from one player's side."""
        left = dict(zip(self.game.deck, self.deck, strict=True))
        treasures = {card: n for card, n in left.items() if isinstance(card, int)}
        piles = [left[kind] for kind in self.shown]
        kinds = (card for card in left if isinstance(card, str) and card != ARTIFACT)
        unseen = [left[kind] - 1 for kind in kinds if kind not in self.shown]
        sizes = range(max(self.game.hazards, default=0))
        gaps: dict[bool, list[int]] = {True: [], False: []}
        for other, score in enumerate(self.scores):
            if other != player:
                gaps[other in self.inside].append(self.scores[player] - score)
        return Position(
            haul=self.haul if player in self.inside else 0,
            path=self.path,
            artifacts=self._prize(),
            hazards=len(piles),
            risk=sum(piles) / max(sum(self.deck), 1),
            rivals=len(self.inside) - (player in self.inside),
            lead=self._lead(player),
            lead_inside=min(gaps[True], default=0),
            lead_outside=min(gaps[False], default=0),
            players=len(self.scores),
            round=self.round,
            cards_left=sum(self.deck),
            gems_left=sum(value * n for value, n in treasures.items()),
            artifacts_left=left[ARTIFACT],
            claimed=sum(self.claimed),
            treasures_left=tuple(treasures.values()),
            shown=tuple(map(piles.count, sizes)),
            unseen=tuple(map(unseen.count, sizes)),
        )

    def features(self, player: int) -> list[float]:
        return position_features(self.position(player), self.game.rounds).tolist()

    def view(self, player: int) -> IncanGoldView:
        own = dict(zip(self.inside, self.chosen or (), strict=False)).get(player)
        return IncanGoldView(
            (*self.history, own) if own else self.history, self.position(player)
        )
