"""Incan Gold: go deeper into the temple for more gems, or leave with what you have."""

import re
import reprlib
from collections.abc import Callable, Sequence
from dataclasses import KW_ONLY, dataclass
from functools import cached_property, partial
from typing import Any

from numpy.random import Generator

from gamecarlo._checks import between, flag, is_list, option, require_arguments, whole
from gamecarlo.games.tree import CHANCE, TERMINAL, TreeGame
from gamecarlo.incan_gold.rules.state import (
    ARTIFACT,
    Card,
    IncanGoldState,
    IncanGoldView,
    Position,
)

HAZARDS = ("snake", "spider", "fire", "rocks", "mummy", "flood", "bats", "pit")
OBJECTIVES = ("win", "margin", "gems")
MAX_POINTS = 1_000_000


@dataclass(frozen=True)
class IncanGold(TreeGame):
    """The rules of the 2006 edition, for 1 to 8 players and any deck.

    `treasures` lists the treasure cards, `hazards` the number of cards of each kind,
    and `artifacts` their worth in order of claim. One artifact joins the deck in each
    round, while they last. The first player starts with `lead` points.

    The payoff is the `objective`: a share of the "win", the "margin" over the best of
    the others, or one's own "gems" and artifacts. The default is "win", or "gems" for
    one player. Equal points share a win, unless `tiebreak` gives it to most artifacts.

    >>> position = IncanGold().position([7, "snake", 4])
    >>> position.haul, position.path, position.hazards
    (5, 1, 1)
    """

    players: int = 2
    rounds: int = 5
    treasures: Sequence[int] = (1, 2, 3, 4, 5, 5, 7, 7, 9, 11, 11, 13, 14, 15, 17)
    hazards: Sequence[int] = (3, 3, 3, 3, 3)
    artifacts: Sequence[int] = (5, 5, 5, 10, 10)
    _: KW_ONLY
    objective: str | None = None
    lead: int = 0
    tiebreak: bool = False

    def __post_init__(self) -> None:
        players = whole("players", self.players, 1, 8)
        goal = self.objective or ("win" if players > 1 else "gems")
        if option("objective", goal, OBJECTIVES) != "gems" and players == 1:
            raise ValueError(f'objective must be "gems" for one player, not {goal!r}.')
        checked = {
            "players": players,
            "rounds": whole("rounds", self.rounds, 1, 20),
            "treasures": tuple(
                sorted(_cards("treasures", self.treasures, 1, 1_000, 100))
            ),
            "hazards": _cards("hazards", self.hazards, 0, 20, len(HAZARDS)),
            "artifacts": _cards("artifacts", self.artifacts, 1, 1_000, 20),
            "objective": goal,
            "tiebreak": flag("tiebreak", self.tiebreak),
            "lead": whole("lead", self.lead, -MAX_POINTS, MAX_POINTS),
        }
        if not checked["treasures"]:
            raise ValueError("treasures is empty. Give the deck at least one treasure.")
        for name, value in checked.items():
            object.__setattr__(self, name, value)

    @cached_property
    def deck(self) -> dict[Card, int]:
        """How many there are of each card, before any artifact is shuffled in."""
        gems: dict[Card, int] = {v: self.treasures.count(v) for v in self.treasures}
        return {**gems, **dict(zip(HAZARDS, self.hazards, strict=False)), ARTIFACT: 0}

    def root(self) -> IncanGoldState:
        return self.resume(1)

    def resume(
        self,
        round: int,
        *,
        lead: int | None = None,
        removed: Sequence[str] | str = (),
        artifacts: int | None = None,
        claimed: int = 0,
    ) -> IncanGoldState:
        """The state before a round's first card, with the first player `lead` ahead.

        `removed` names the hazard that ended each earlier round, if one did. The deck
        holds so many `artifacts`, by default just the new one, and the players have
        `claimed` so many.
        """
        round = whole("round", round, 1, self.rounds)
        gone, new = _typed("removed", removed), int(round <= len(self.artifacts))
        for card in gone:
            if card not in HAZARDS or gone.count(card) >= self.deck.get(card, 0):
                raise ValueError(
                    f"removed has {card!r}, which is no hazard, or too many of it. "
                    f"The hazards are {', '.join(HAZARDS[: len(self.hazards)])}."
                )
        if len(gone) >= round:
            raise ValueError(
                f"removed can name only {round - 1} cards in round {round}."
            )
        entered = min(round, len(self.artifacts))
        artifacts = new if artifacts is None else artifacts
        turned = entered - whole("artifacts", artifacts, new, entered)
        claimed = whole(f"claimed, with {artifacts} in the deck,", claimed, 0, turned)
        lead = (
            self.lead if lead is None else whole("lead", lead, -MAX_POINTS, MAX_POINTS)
        )
        others, lost = (0,) * (self.players - 1), sorted([*gone, *[ARTIFACT] * turned])
        before = (lead, *others), (claimed, *others), tuple(lost), round - 1
        return IncanGoldState(self, *before).next_round()

    def position(
        self,
        cards: Sequence[Card] | str,
        *,
        lead: int | None = None,
        rivals_left_after: int | None = None,
        round: int = 1,
        removed: Sequence[str] | str = (),
        artifacts: int | None = None,
        claimed: int = 0,
    ) -> Position:
        """What the first player faces once `cards` are turned, as in "7 snake 11".

        A card is a treasure's number, a hazard's name or "artifact". The others are all
        inside too, unless they left together after that many of the cards. The other
        arguments describe the start of the round, as in `resume`.
        """
        cards = _typed("cards", cards)
        if not cards:
            raise ValueError('cards must list one or more cards, such as [7, "snake"].')
        if rivals_left_after is not None:
            if len(cards) < 2:
                raise ValueError(
                    "rivals_left_after needs a further card after they leave."
                )
            whole("rivals_left_after", rivals_left_after, 1, len(cards) - 1)
        state = self.resume(
            round, lead=lead, removed=removed, artifacts=artifacts, claimed=claimed
        )
        for count, card in enumerate(cards, 1):
            if card not in list(state.chances()):
                raise ValueError(
                    f"cards has {card!r} in place {count}, but the deck then holds "
                    f"only {', '.join(map(repr, state.chances()))}."
                )
            state = state.child(card)
            if state.player in (CHANCE, TERMINAL):
                raise ValueError(
                    f"cards ends the round at {card!r} in place {count}, by a second "
                    "hazard of one kind or an empty deck. There is no choice to make."
                )
            while count < len(cards) and state.player != CHANCE:
                leaves = state.player > 0 and count == rivals_left_after
                state = state.child("leave" if leaves else "stay")
        return state.position(0)

    def replay(self, history: Sequence[Any]) -> IncanGoldState:
        """The state after a view's history, before anyone's next choice."""
        state = self.root()
        for step in history:
            if not isinstance(step, tuple):
                state = state.child(step)
            elif state.player >= 0:  # not those who walked out of an empty deck
                for player in state.inside:
                    state = state.child("leave" if player in step else "stay")
        return state

    def strategy(self, policy: Callable[[Position], Any]) -> Callable[..., list[float]]:
        """The tree strategy that leaves with the probability `policy(position)`."""
        require_arguments("policy", policy, "position")

        def strategy(view: IncanGoldView, actions: Any) -> list[float]:
            leave = between("The result of policy", policy(view.position), 0, 1)
            return [1 - leave, leave]

        return strategy

    def as_player(self, entry: Any) -> Any:
        """A policy becomes a player who leaves with the chance that it gives."""
        try:
            return partial(_follow, self.strategy(entry))
        except ValueError:
            return entry  # it is no policy


def _follow(strategy: Any, view: Any, actions: Any, rng: Generator) -> str:
    return "leave" if rng.random() < strategy(view, actions)[1] else "stay"


def _typed(name: str, cards: Any) -> list[Any]:
    """A list of cards, which may be a text with capitals, commas and plurals."""
    if isinstance(cards, str):
        names = {f"{word}{s}": word for word in (*HAZARDS, ARTIFACT) for s in ("", "s")}
        names |= {
            "rock": "rocks",
            "bat": "bats",
            "mummies": "mummy",
            "artefact": ARTIFACT,
        }
        words = re.findall(r"[^\s,;]+", cards.lower())
        return [
            int(word) if word.isdecimal() else names.get(word, word) for word in words
        ]
    if not is_list(cards):
        raise ValueError(
            f'{name} must list cards, such as [7, "snake"], not {cards!r}.'
        )
    return list(cards)


def _cards(name: str, values: Any, low: int, high: int, most: int) -> tuple[int, ...]:
    if not is_list(values) or len(values) > most:
        raise ValueError(
            f"{name} must list up to {most} numbers, not {reprlib.repr(values)}."
        )
    return tuple(whole(f"each of {name}", value, low, high) for value in values)
