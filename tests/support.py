"""What several test files share: small tree games, and finding outside programs."""

import os
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property

import numpy as np
import pytest

from gamecarlo import games


def missing(reason):
    """Skip for want of an outside tool, unless all of them are required."""
    if os.environ.get("GAMECARLO_REQUIRE_ALL"):
        pytest.fail(reason)
    pytest.skip(reason)


def assert_frequencies(samples, distribution):
    """Each payoff occurs as often as it should, within five standard errors."""
    values = np.array(distribution.values, float)
    p = np.array(distribution.probabilities, float)
    shares = (samples[:, None] == values).mean(axis=0)
    assert shares.sum() == pytest.approx(1)
    assert (abs(shares - p) <= 5 * np.sqrt(p * (1 - p) / len(samples))).all()


def random_mix(rng, size):
    """Rational probabilities, some of them zero."""
    weights = rng.multinomial(size + 1, np.ones(size) / size)
    return [Fraction(int(weight), size + 1) for weight in weights]


class Game(games.TreeGame):
    def __init__(self, root, players=2):
        self.start, self.players = root, players

    def root(self):
        return self.start


@dataclass(frozen=True)
class HiddenTurns(games.State):
    """A normal-form game as a tree: players take turns, and see no earlier choice."""

    game: games.NormalFormGame
    chosen: tuple = ()

    @property
    def player(self):
        done = len(self.chosen) == self.game.players
        return games.TERMINAL if done else len(self.chosen)

    def actions(self):
        return range(self.game.shape[self.player])

    def child(self, action):
        return type(self)(self.game, (*self.chosen, action))

    def payoffs(self):
        return self.game.exact_payoffs[:, *self.chosen]

    def view(self, player):
        return self.chosen[player : player + 1]


@dataclass(frozen=True)
class RandomNode(games.State):
    """A three-player tree of uneven depth, in which the seed and path fix each node."""

    seed: int
    path: tuple = ()

    def rng(self, purpose):
        return np.random.default_rng([self.seed, purpose, len(self.path), *self.path])

    @property
    def player(self):
        if len(self.path) == 4:
            return games.TERMINAL
        return int(self.rng(0).integers(-2 if self.path else -1, 3))

    def actions(self):
        return range(self.rng(1).integers(1, 5))

    def chances(self):
        return dict(enumerate(random_mix(self.rng(2), len(self.actions()))))

    def child(self, action):
        return RandomNode(self.seed, (*self.path, action))

    def payoffs(self):
        return self.rng(3).integers(-3, 4, 3).tolist()

    def view(self, player):
        return self.path


def random_tree(seed):
    """A random tree game, and a profile for it."""

    def strategy(path, actions):
        return random_mix(RandomNode(seed, path).rng(4), len(actions))

    return Game(RandomNode(seed), players=3), [strategy] * 3


@dataclass(frozen=True)
class Murky(games.State):
    """A random zero-sum tree of uneven depth, with perfect recall.

    Who moves, and how many moves there are, depends only on what is public. Chance's
    moves are seen by one player each, and some of the players' own by nobody else.
    """

    seed: int
    players: int = 2
    public: tuple = ()
    path: tuple = ()
    views: tuple = ((), (), ())

    def draw(self, purpose, low, high):
        key = [self.seed, purpose, len(self.public), *self.public]
        return int(np.random.default_rng(key).integers(low, high))

    @cached_property
    def player(self):
        if len(self.path) == 5 or (len(self.path) > 2 and not self.draw(0, 0, 4)):
            return games.TERMINAL
        return self.draw(1, -1, self.players)

    def actions(self):
        return range(self.draw(2, 1, 4) + (not self.path))

    def chances(self):
        rng = np.random.default_rng([self.seed, 5, len(self.path), *self.path])
        return dict(enumerate(random_mix(rng, len(self.actions()))))

    def child(self, action):
        seer = self.draw(3, 0, self.players) if self.player < 0 else self.player
        shown = action if self.player >= 0 and self.draw(4, 0, 2) else 9
        views = tuple(
            (*view, action if i == seer else shown) for i, view in enumerate(self.views)
        )
        return Murky(
            self.seed, self.players, (*self.public, shown), (*self.path, action), views
        )

    def payoffs(self):
        paid = (
            np.random.default_rng([self.seed, 6, *self.path])
            .integers(-99, 99, 3)
            .tolist()
        )
        return (paid[0], -paid[0]) if self.players == 2 else paid[: self.players]

    def view(self, player):
        return self.views[player]


def murky(seed, players=2):
    return Game(Murky(seed, players), players)


@dataclass(frozen=True)
class Flips(games.State):
    """One player is paid the heads in a run of coin flips: a tree of 2**left leaves."""

    left: int
    heads: int = 0

    @property
    def player(self):
        return games.CHANCE if self.left else games.TERMINAL

    def actions(self):
        return ()

    def chances(self):
        return {0: 0.5, 1: 0.5}

    def child(self, action):
        return type(self)(self.left - 1, self.heads + action)

    def payoffs(self):
        return (self.heads,)

    def view(self, player):
        return self.heads


class UnlistedFlips(Flips):
    """The same, with chance that can only be sampled."""

    def chances(self):
        return None

    def sample_chance(self, rng):
        return int(rng.random() < 0.5)


def code_states(game, seed):
    """Every decision of one game of Da Vinci Code, played with possible guesses."""
    from gamecarlo import search

    rng, player = np.random.default_rng(seed), search.random_guesser()
    state = game.deal(rng=rng)
    while state.player != games.TERMINAL:
        if state.player == games.CHANCE:
            state = state.child(state.sample_chance(rng))
            continue
        yield state
        state = state.child(player(state.view(state.player), state.actions(), rng))


def fussy(at):
    """A mixed policy for Incan Gold that reads every field."""
    fields = [*at[:-3], *at.treasures_left, *at.shown, *at.unseen]
    return (1 + np.sin(sum(k * x for k, x in enumerate(fields, 1)))) / 2


LABELS = ["<b>bold</b>", "$1 or $2", "=1+1", "Ünï, 二", 'a "b"; c', "-1", "@x", "+", ""]
LABELS += ["'=x", "'tis", "(1, 2)", "3,2", "7", "a\\", "two\nlines", "_x", "{", "(1"]


def mutations(texts, n):
    """Seeded copies of the texts, each with a few slips of the hand."""
    rng = np.random.default_rng(0)
    slips = ["", *'{}()[]",;\t\n\r\\/.-−e09 cpt²\0', "1e400", "9" * 5_000]
    for trial in range(n):
        text = texts[trial % len(texts)]
        for _ in range(rng.integers(1, 4)):
            at, cut = rng.integers(len(text) + 1), rng.choice([0, 1, 1, 9])
            text = text[:at] + slips[rng.integers(len(slips))] + text[at + cut :]
        yield text


def nim(matches):
    """Take one to three matches in turn. Whoever takes the last one wins."""

    def mover(state):
        return state[-1] if state[0] > 0 else games.TERMINAL

    def is_legal(state, move):
        return 1 <= move <= state[0]

    def play(state, move):
        state[0] -= move
        state[1] = 1 - state[1]

    def payoff(state, player):
        return player != state[1]

    return games.IntegerGame([matches, 0], 4, mover, is_legal, play, payoff)


def dice_race(goal, players=2):
    """Step 2 on (move 0), or roll a die for 0, 1 or 5 steps (move 1). First wins."""
    turn, rolling, steps = players, players + 1, (2, 0, 1, 5)

    def leader(state):
        for player in range(players):
            if state[player] >= goal:
                return player
        return -1

    def mover(state):
        if leader(state) >= 0 or state[turn] == 2 * goal:
            return games.TERMINAL
        return games.CHANCE if state[rolling] else state[turn] % players

    def is_legal(state, move):
        return move > 0 if state[rolling] else move < 2

    def play(state, move):
        if move == 1 and not state[rolling]:
            state[rolling] = 1
        else:
            state[state[turn] % players] += steps[move]
            state[turn], state[rolling] = state[turn] + 1, 0

    def payoff(state, player):
        return players * (leader(state) == player) + (leader(state) < 0)

    rules = mover, is_legal, play, payoff
    start = [0] * (players + 2)
    return games.IntegerGame(start, 4, *rules, players=players, max_payoff=players)
