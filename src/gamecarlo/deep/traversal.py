"""Deep CFR on any tree game, by external sampling."""

import os
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache, partial
from typing import Any

import numpy as np

from gamecarlo._checks import Array, Seed, floats, whole
from gamecarlo.deep.networks import Network, softmax
from gamecarlo.deep.training import recipe, train
from gamecarlo.games import CHANCE, TERMINAL, State, TreeGame
from gamecarlo.games.compiled import compile_tree
from gamecarlo.games.profiles import require_tree
from gamecarlo.games.tree import chance_moves, mover
from gamecarlo.search.simultaneous import pick

MAX_DEPTH = 300
MAX_SAMPLES = 100_000  # from one traversal
MAX_SETS = 2_000  # information sets, in a game without features


def matched(regrets: Array) -> Array:
    """The mix that regret matching plays, given the regrets of shape (actions,).

    If no regret is positive, it plays the action with the highest, or shares equally
    among those that tie. Ordinary regret matching would play uniformly there.
    """
    weights = np.maximum(regrets, 0) if regrets.max() > 0 else regrets == regrets.max()
    return weights / weights.sum(dtype=float)


@dataclass
class Walk:
    """Traversals by external sampling, and the samples that they collect.

    A traversal tries every action of the player `me`, and samples one move of chance or
    of any other player. It returns the estimated value of the state to `me`.
    """

    inputs: Callable[[State], tuple[float, ...]]  # a state's features
    mix_for: Callable[[tuple[float, ...], int], Array]  # from features, action count
    rng: np.random.Generator
    regrets: list[Any]  # (features, regrets) at each choice of the player `me`
    mixes: list[Any]  # (features, mix) at each choice of another player

    def traverse(self, state: State, me: int) -> float:
        if state.player == TERMINAL:
            return float(state.payoffs()[me])
        if state.player == CHANCE:
            return self.traverse(state.child(state.sample_chance(self.rng)), me)
        features, actions = self.inputs(state), state.actions()
        mix = self.mix_for(features, len(actions))  # matches the network's regrets
        if state.player != me:
            self.mixes.append((features, mix))
            return self.traverse(state.child(actions[pick(mix, self.rng)]), me)
        values = np.array([self.traverse(state.child(a), me) for a in actions])
        self.regrets.append((features, values - mix @ values))
        return mix @ values


@dataclass(frozen=True, eq=False, repr=False)
class DeepRun:
    """The result of `deep_cfr`: networks that play the average strategy.

    Attributes
    ----------
    game : TreeGame
        The game that was learned.
    networks : dict from int to Network
        The network of the average strategy at each recorded iteration. It maps a
        state's features to one output for each action, in the order of
        `state.actions()`. The softmax of those outputs is the strategy.

    Examples
    --------
    >>> from gamecarlo import deep, games
    >>> tiny = {"hidden": [8], "steps": 50, "batch": 16, "memory": 500}
    >>> run = deep.deep_cfr(games.kuhn_poker(), 2, 10, at=[1], rng=1, **tiny)
    >>> list(run.networks)
    [1, 2]

    The first player's strategy with a king, after the first iteration, is a mix.

    >>> mix = run.profile_at(1)[0][("K",)]
    >>> list(mix), round(sum(mix.values()), 6)
    (['check', 'bet'], 1.0)
    """

    game: TreeGame
    networks: dict[int, Network]

    @property
    def network(self) -> Network:
        """The network of the average strategy at the last iteration."""
        return self.networks[max(self.networks)]

    @cached_property
    def profile(self) -> tuple[Any, ...]:
        """The last network's strategies, as `profile_at` lists them.

        The game can have at most 500,000 nodes. In a larger one, use `network`.
        """
        return self.profile_at(max(self.networks))

    def profile_at(self, iteration: int) -> tuple[Any, ...]:
        """List a recorded network's strategy at every information set.

        The game can have at most 500,000 nodes.

        Parameters
        ----------
        iteration : int
            A recorded iteration, which is a key of `networks`.

        Returns
        -------
        tuple of dict
            For each player, a dict from each information set to a dict from its actions
            to their probabilities. `exact.exploitability` can grade it.
        """
        if iteration not in self.networks:
            raise ValueError(f"iteration must be one of {sorted(self.networks)}.")
        compile_tree(self.game)  # refuses a game that is too large
        network, inputs = self.networks[iteration], inputs_of(self.game)[0]
        profile: list[dict[Any, Any]] = [{} for _ in range(self.game.players)]
        waiting = [self.game.root()]
        while waiting:
            state = waiting.pop()
            if state.player == CHANCE:
                waiting += map(state.child, (chance_moves(state) or [()])[0])
            elif state.player != TERMINAL:
                key, actions = state.information_set(), state.actions()
                if key not in profile[state.player]:
                    mix = softmax(network(inputs(state))[: len(actions)]).tolist()
                    profile[state.player][key] = dict(zip(actions, mix, strict=True))
                waiting += map(state.child, actions)
        return tuple(profile)

    def __repr__(self) -> str:
        return f"After {max(self.networks):,} iterations: {self.network}"


def inputs_of(game: TreeGame) -> tuple[Callable[[State], Any], int, int, float]:
    """Work out how to feed the game to a network, from 200 random plays.

    Returns a function from a state to its features, the number of features, the largest
    number of actions, and the standard deviation of the payoffs, by which regrets are
    divided. A game without features gets one input for each information set, which is 1
    in that set and 0 elsewhere.
    """
    rng, seen, payoffs = np.random.default_rng(0), list[State](), list[Any]()
    for _ in range(200):
        state = game.root()
        for depth in range(MAX_DEPTH + 1):
            if (player := mover(state, game.players, depth)) == TERMINAL:
                break
            if player == CHANCE:
                state = state.child(state.sample_chance(rng))
                continue
            actions = state.actions()
            seen.append(state)
            state = state.child(actions[int(rng.integers(len(actions)))])
        else:
            raise ValueError(f"game has plays of over {MAX_DEPTH} moves, the limit.")
        payoffs += state.payoffs()
    if not seen:
        raise ValueError("game has no choices to learn.")
    scale = float(np.std(np.array(payoffs, float))) or 1.0
    if (first := seen[0].features(seen[0].player)) is not None:
        width, most = (
            floats("features", first).size,
            max(len(s.actions()) for s in seen),
        )
        return lambda s: tuple(s.features(s.player) or ()), width, most, scale
    sets = compile_tree(game).information_sets
    if len(sets) > MAX_SETS:
        raise ValueError(f"With over {MAX_SETS:,} information sets, write features().")
    rows = map(tuple, np.eye(len(sets)).tolist())
    table = dict(zip((at[:2] for at in sets), rows, strict=True))
    most = max(len(at.actions) for at in sets)
    return lambda s: table[s.player, s.information_set()], len(sets), most, scale


def deep_cfr(
    game: TreeGame,
    iterations: int = 100,
    traversals: int = 400,
    *,
    hidden: Sequence[int] = (64, 64),
    steps: int = 100,
    batch: int = 256,
    memory: int = 200_000,
    at: Sequence[int] = (),
    checkpoint: str | os.PathLike[str] | None = None,
    rng: Seed = None,
) -> DeepRun:
    """Approximate an equilibrium of a tree game by Deep CFR.

    Deep CFR is Monte Carlo CFR with neural networks in place of its tables. In each
    iteration, each player in turn traverses the game by external sampling, and stores
    the regrets found. The advantage network is then fitted to the stored regrets, and
    the next traversals play by regret matching on its outputs. A second network is
    fitted to the strategies that were played, and is the answer. In both fits, a
    sample's weight is the number of its iteration.

    Training needs JAX and optax, which the extra `[deep]` installs.

    Parameters
    ----------
    game : TreeGame
        A game whose plays last at most 300 moves. All the players share the networks,
        so a state's `features` should tell apart all that matters, the mover's seat
        included. A game without features gets one input for each information set, and
        can have at most 2,000 of them.
    iterations : int, default 100
        The number of iterations, from 1 to 100,000.
    traversals : int, default 400
        The traversals for each player in each iteration, from 1 to 1,000,000. More of
        them make the regrets less noisy. One traversal can meet at most 100,000 of its
        player's choices.
    hidden : list of int, default (64, 64)
        The widths of the networks' hidden layers: 1 to 8 layers, of 1 to 1,024 units.
    steps : int, default 100
        The gradient steps in each fit of the advantage network, from 1 to 1,000,000. A
        fit of the average strategy takes 25 times as many. Both numbers are rounded up
        to a multiple of 50.
    batch : int, default 256
        The samples in each gradient step, from 1 to 16,384.
    memory : int, default 200000
        The samples that each of the two memories holds. A full memory keeps a uniform
        sample of all that it was given. Each can hold 500,000,000 numbers, and a sample
        takes one for each feature, one for each action, and one more.
    at : list of int, default ()
        The iterations, besides the last, at which to fit and keep a network of the
        average strategy.
    checkpoint : str or os.PathLike, optional
        An .npz file in which the run is saved about every two minutes, and at the end.
        If the file exists, the run goes on from it, to the same result as an unbroken
        run. The game and the settings must be the same, and so must `rng` unless it is
        left out. `iterations` may be raised.
    rng : int or numpy.random.Generator, optional
        A seed or a generator. The same seed gives the same result.

    Returns
    -------
    DeepRun
        The networks of the average strategy, and for a small game their profiles.

    Raises
    ------
    ImportError
        If JAX or optax is not installed.

    Notes
    -----
    With two players, a zero sum and perfect recall, the exploitability falls towards a
    floor that the networks' errors set. With more players nothing is guaranteed. A game
    that fits in tables is solved better and faster by `regret.cfr`.

    In a game with features, the number of outputs is the most actions seen in 200
    random plays. Training raises ValueError if it meets a state with more.

    Examples
    --------
    This run is far too short to play well. Its network has an input for each of Kuhn
    poker's five features, and an output for each of two actions.

    >>> from gamecarlo import deep, games
    >>> tiny = {"hidden": [8], "steps": 50, "batch": 16, "memory": 500}
    >>> run = deep.deep_cfr(games.kuhn_poker(), 2, 10, rng=1, **tiny)
    >>> run
    After 2 iterations: <network 5 > 8 > 2: 66 weights>
    """
    require_tree(game)
    traversals = whole("traversals", traversals, 1, 1_000_000)
    inputs, width, most, scale = inputs_of(game)
    name = f"{type(game).__name__}, scale {scale:.6g}, {traversals} traversals"
    settings = recipe(name, (width, most), hidden, steps, batch, memory)

    def collect(
        me: int, network: Network, random: np.random.Generator
    ) -> tuple[Array, Array]:
        @lru_cache(100_000)
        def regrets_at(features: tuple[float, ...], actions: int) -> Array:
            if actions > most:
                raise ValueError(f"game has {actions} actions, but mostly just {most}.")
            return matched(network(floats("features", features))[:actions])

        def mix_for(features: tuple[float, ...], actions: int) -> Array:
            if len(walk.regrets) - before > MAX_SAMPLES:
                raise ValueError(
                    f"One traversal met over {MAX_SAMPLES:,} choices, the limit. For "
                    "five rounds of Incan Gold, use deep.train_incan_gold."
                )
            return regrets_at(features, actions)

        walk = Walk(inputs, mix_for, random, [], [])
        for _ in range(traversals):
            before = len(walk.regrets)
            walk.traverse(game.root(), me)
        mixes = walk.mixes
        # A player's mixes are stored during the others' traversals, if there are any.
        if game.players == 1:
            mixes = [(x, regrets_at(x, len(r))) for x, r in walk.regrets]
        return _rows(walk.regrets, width, most, scale), _rows(mixes, width, most, 1)

    turns = [partial(collect, me) for me in range(game.players)]
    return DeepRun(game, train(settings, turns, iterations, at, checkpoint, rng))


def _rows(samples: list[Any], width: int, actions: int, scale: float) -> Array:
    """The samples as an array of shape (samples, width + actions), for a Reservoir.

    The targets are divided by `scale`, and padded with NaN where actions are fewer.
    """
    rows = np.full((len(samples), width + actions), np.nan, np.float32)
    for row, (features, targets) in zip(rows, samples, strict=True):
        row[:width], row[width : width + len(targets)] = features, targets / scale
    return rows
