"""The protocol for games that unfold one move at a time.

A game is a `TreeGame` whose `root` is a `State`. Simultaneous moves are turns whose
choices stay out of the other players' views until all are in.
"""

from abc import ABC, abstractmethod
from collections.abc import Hashable, Mapping, Sequence
from typing import Any, Final

import numpy as np

from gamecarlo._checks import Array, Number, numbers, probabilities

CHANCE: Final = -1
TERMINAL: Final = -2
MAX_DEPTH = 10_000


class State(ABC):
    """A moment in a game. It never changes, so write it as a frozen dataclass."""

    @property
    @abstractmethod
    def player(self) -> int:
        """Who moves: a player's number counting from 0, CHANCE, or TERMINAL."""

    @property
    def stage(self) -> int:
        """In a tournament each stage has its own shuffle, so deals stay in step."""
        return 0

    @abstractmethod
    def actions(self) -> Sequence[Any]:
        """The mover's choices: hashable, and alike throughout an information set."""

    @abstractmethod
    def child(self, action: Any) -> "State":
        """The state that follows a player's action or an outcome of chance."""

    @abstractmethod
    def payoffs(self) -> Sequence[Number]:
        """What each player gets at a terminal state."""

    @abstractmethod
    def view(self, player: int) -> Hashable:
        """All that `player` knows, and nothing that is hidden from them."""

    def information_set(self) -> Hashable:
        """The key by which the mover's strategy is looked up: by default, the view."""
        return self.view(self.player)

    def chances(self) -> Mapping[Any, Number] | None:
        """The outcomes of a chance state, each with its probability.

        If they are too many to list, leave this out and write `sample_chance`. The
        game can then be simulated, but not enumerated.
        """
        return None

    def sample_chance(self, rng: np.random.Generator) -> Any:
        """Draw one outcome of a chance state."""
        listed = chance_moves(self)
        if listed is None:
            raise ValueError(
                f"game has a chance state, {self!r}, with no outcomes. "
                "Give its class a chances() or a sample_chance() method."
            )
        outcomes, p = listed
        return outcomes[rng.choice(len(p), p=p.astype(float))]

    def features(self, player: int) -> Sequence[float] | None:
        """Optionally, the view of `player` as a fixed number of network inputs."""
        return None


class TreeGame(ABC):
    """A game in extensive form. Set `players` unless there are two."""

    players: int = 2

    @abstractmethod
    def root(self) -> State:
        """The state before anything has happened, even the deal."""

    @property
    def player_names(self) -> tuple[str, ...]:
        """One name for each player."""
        return tuple(f"Player {i + 1}" for i in range(self.players))

    def as_player(self, entry: Any) -> Any:
        """Turn an entry in a tournament into a function of (view, actions, rng).

        A game overrides this if it has a simpler way to write a player.
        """
        return entry


# Algorithms read states through the functions below, which report a faulty game.


def mover(state: State, players: int, depth: int) -> int:
    """Who moves at a state that lies `depth` moves below the root."""
    if depth > MAX_DEPTH:
        raise ValueError(
            f"game is still going after {MAX_DEPTH:,} moves, the limit. "
            "Check that every line of play reaches a state whose player is TERMINAL."
        )
    if isinstance(state, type):
        raise ValueError(f"game gave the class {state.__name__}. Add its brackets.")
    player = state.player
    if player not in range(TERMINAL, players):
        raise ValueError(
            f"game has a state whose player is {player!r}. Make player a property "
            f"that gives CHANCE, TERMINAL or a number from 0 to {players - 1}."
        )
    return player


def require_decision(state: Any) -> None:
    """Refuse anything but a state at which a player is to move."""
    if not isinstance(state, State):
        raise ValueError(
            f"state must be a State, such as game.root(), not a {type(state).__name__}."
        )
    if state.player in (CHANCE, TERMINAL):
        reason = "chance moves next" if state.player == CHANCE else "the game is over"
        raise ValueError(f"state must have a player to move, but {reason}.")
    decision(state)


def chance_moves(state: State) -> tuple[tuple[Any, ...], Array] | None:
    """A chance state's outcomes and their probabilities, if it lists them."""
    chances = state.chances()
    if chances is None:
        return None
    if not isinstance(chances, Mapping):
        raise ValueError("chances() must return a dict from outcome to probability.")
    return tuple(chances), probabilities("chances()", list(chances.values()))


def decision(state: State) -> tuple[Hashable, tuple[Any, ...]]:
    """The mover's information set and the actions open there."""
    key, actions = state.information_set(), tuple(state.actions())
    if not actions:
        raise ValueError(
            f"game has no actions at {state!r}. If play is over there, "
            "make its player TERMINAL."
        )
    try:
        hash((key, actions))
    except TypeError:
        raise ValueError(
            f"game has a view or an action that is not hashable, at {state!r}. "
            "Build them from tuples, strings and numbers, not lists."
        ) from None
    return key, actions


def payoff_rows(rows: Sequence[Sequence[Number]], players: int) -> Array:
    """What terminal states returned from `payoffs`, as one row each."""
    if any(not hasattr(row, "__len__") or len(row) != players for row in rows):
        raise ValueError(f"payoffs() must return {players} numbers, one per player.")
    return numbers("payoffs()", rows)
