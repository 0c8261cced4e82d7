"""Learners that can take any seat in `repeated_play`, against any opponents."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from gamecarlo._checks import LARGEST, Array, between, option
from gamecarlo.exact.contraction import values_of
from gamecarlo.games import NormalFormGame
from gamecarlo.learning.beliefs import TIE, TIE_RULES, belief, prior_counts, shortfalls


class Learner(ABC):
    """The base class of players who learn from one round to the next.

    To write your own, subclass it and define its three methods. `repeated_play` calls
    `begin` once, and then `strategy` and `observe` in every round. Each seat gets its
    own copy of the learner, so the object that you pass is not changed.

    Examples
    --------
    This learner copies the other player's last action.

    >>> import numpy as np
    >>> from gamecarlo import games, learning
    >>> class TitForTat(learning.Learner):
    ...     def begin(self, game, player):
    ...         self.other, self.next_action = 1 - player, 0
    ...     def strategy(self):
    ...         return np.eye(2)[self.next_action]
    ...     def observe(self, actions, payoff):
    ...         self.next_action = actions[self.other]
    >>> players = [TitForTat(), lambda past: 1]  # the second always defects
    >>> learning.repeated_play(games.prisoners_dilemma(), players, 3).actions.tolist()
    [[0, 1], [1, 1], [1, 1]]
    """

    @abstractmethod
    def begin(self, game: NormalFormGame, player: int) -> None:
        """Get ready for the first round, and forget any earlier game.

        Parameters
        ----------
        game : NormalFormGame
            The game that will be repeated.
        player : int
            Which player this learner is, counted from 0.
        """

    @abstractmethod
    def strategy(self) -> Any:
        """Give the mix from which the action of the coming round will be drawn.

        Returns
        -------
        array_like of shape (actions,)
            The probability of each of this player's actions. They must sum to 1.
        """

    @abstractmethod
    def observe(self, actions: Sequence[int], payoff: float) -> None:
        """Learn from the round that has just been played.

        Parameters
        ----------
        actions : tuple of int
            The action that each player took, this one included.
        payoff : float
            What this player received.
        """


@dataclass(kw_only=True)
class Fictitious(Learner):
    """A learner who responds to the counts of the other players' past actions.

    With the defaults this is plain fictitious play. A `discount` below 1 makes it
    discounted fictitious play, and `noise` above 0 makes it smooth fictitious play.

    Parameters
    ----------
    discount : float, default 1.0
        The factor, from 0 to 1, by which every round multiplies the old counts and the
        priors. With 1 nothing is forgotten, and with 0 only the last round counts.
    noise : float, default 0.0
        0 or more, in the units of the payoffs. With 0, the player makes a best
        response. Otherwise it makes the logit response: each action has a probability
        in proportion to `exp(expected payoff / noise)`.
    priors : list of lists of float, optional
        `priors[i][a]` is the weight, from 0 to 1e12, that this learner gives to player
        i's action a before play begins. Give a list for every player, this one too.
        While a player has no weight at all, each action is believed equally likely.
    ties : {"lowest", "random", "last"}, default "lowest"
        How to choose among equally good actions: the one with the lowest number, one at
        random, or the player's last action if it is among them and else the lowest. It
        has no effect if there is noise.

    Attributes
    ----------
    counts : list of ndarray of shape (actions,)
        For each player, the discounted count of each action, priors included. It exists
        once `begin` has been called.

    See Also
    --------
    fictitious_play : Much faster, when every player is a plain fictitious player.

    Examples
    --------
    Having seen the other player choose Rock, the learner answers with Paper.

    >>> from gamecarlo import games, learning
    >>> learner = learning.Fictitious()
    >>> learner.begin(games.rock_paper_scissors(), 0)
    >>> learner.observe((0, 0), 0.0)
    >>> learner.strategy().tolist()
    [0.0, 1.0, 0.0]
    """

    discount: float = 1.0
    noise: float = 0.0
    priors: Any = None
    ties: str = "lowest"

    def __post_init__(self) -> None:
        self.discount = between("discount", self.discount, 0, 1)
        self.noise = between("noise", self.noise, 0)
        option("ties", self.ties, TIE_RULES)

    def begin(self, game: NormalFormGame, player: int) -> None:
        self.counts = [c.astype(float) for c in prior_counts(self.priors, game.shape)]
        self._player, self._last = player, -1
        # Shortfalls find ties more reliably, but may be rescaled. The noise is in the
        # units of the payoffs, so the logit response needs the payoffs themselves.
        self._table = game.payoffs[player] if self.noise else -shortfalls(game, player)

    def strategy(self) -> Array:
        values = values_of(self._table, [*map(belief, self.counts)], self._player)
        if self.noise:
            return logit(values, self.noise)
        best = values >= values.max() * (1 + TIE)
        if self.ties != "random":
            keep = self.ties == "last" and self._last >= 0 and best[self._last]
            best = np.arange(len(best)) == (self._last if keep else best.argmax())
        return best / best.sum()

    def observe(self, actions: Sequence[int], payoff: float) -> None:
        for counts, action in zip(self.counts, actions, strict=True):
            counts *= self.discount
            counts[action] += 1
        self._last = actions[self._player]  # for the tie rule


def logit(values: Array, noise: float) -> Array:
    """Probabilities in proportion to exp(value / noise)."""
    # Subtracting the largest value changes no ratio, and keeps exp from overflowing.
    shortfall = np.minimum(values.max() - values, 700 * noise)  # e^-700 is nothing
    weights = np.exp(-shortfall / noise)
    return weights / weights.sum()


@dataclass(kw_only=True)
class Reinforcement(Learner):
    """A learner who plays each action in proportion to all that it has earned.

    Each action has a propensity, and its probability is its share of their total. After
    a round, the propensity of the action just played grows by the payoff minus
    `baseline`. The learner holds no beliefs, and ignores the others' actions.

    Parameters
    ----------
    weight : float, default 1.0
        The propensity with which every action starts, above 0 and in the units of the
        payoffs. A larger weight makes learning slower, and early luck matter less.
    baseline : float, optional
        The level from which payoffs are measured. It can be at most the player's lowest
        payoff in the game, which is the default, so that no propensity ever falls.

    Attributes
    ----------
    propensities : ndarray of shape (actions,)
        The propensity of each action. It exists once `begin` has been called.

    Examples
    --------
    A win in Matching Pennies pays 2 more than a loss, so Heads grows from 1 to 3.

    >>> from gamecarlo import games, learning
    >>> learner = learning.Reinforcement()
    >>> learner.begin(games.matching_pennies(), 0)
    >>> learner.observe((0, 0), 1.0)
    >>> learner.strategy().tolist()
    [0.75, 0.25]
    """

    weight: float = 1.0
    baseline: float | None = None

    def __post_init__(self) -> None:
        self.weight = between("weight", self.weight, 1 / LARGEST)

    def begin(self, game: NormalFormGame, player: int) -> None:
        lowest = float(game.payoffs[player].min())
        given = lowest if self.baseline is None else self.baseline
        self._baseline = between("baseline", given, -LARGEST)
        if self._baseline > lowest:
            raise ValueError(
                f"baseline must be at most the player's lowest payoff, {lowest:g}, "
                "or a propensity could turn negative."
            )
        self._player = player
        self.propensities = np.full(game.shape[player], self.weight)

    def strategy(self) -> Array:
        return self.propensities / self.propensities.sum()

    def observe(self, actions: Sequence[int], payoff: float) -> None:
        own_action = actions[self._player]  # the others' actions go unread
        self.propensities[own_action] += payoff - self._baseline
