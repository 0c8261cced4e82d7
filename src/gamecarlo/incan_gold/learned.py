"""One network for Incan Gold with 2 to 8 players: train it, and play it."""

import os
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from itertools import pairwise
from pathlib import Path
from typing import Any

import numpy as np

from gamecarlo._checks import Array, Seed, between, option, whole
from gamecarlo._interrupts import interruptible
from gamecarlo._machine import cores
from gamecarlo.deep.networks import Network, load_network, softmax
from gamecarlo.deep.training import recipe, train
from gamecarlo.incan_gold.rules.features import FEATURES, position_features
from gamecarlo.incan_gold.rules.game import IncanGold
from gamecarlo.incan_gold.rules.state import IncanGoldView, Position

SHIPPED = Path(__file__).parent / "data" / "networks"
TABLES = (2,) * 12 + (3, 3, 4, 4, 5, 6, 7, 8)  # in each 20 games
JOB = 100  # games
EXPLORATION = 0.2
SCALE = 5  # brings the regrets to about size 1


def shipped(run: str = "search") -> dict[int, Network]:
    """The networks of the book's runs, by iteration: "search" or "no search"."""
    name = option("run", run, ("search", "no search")).replace(" ", "-")
    found = {int(p.stem.split("-")[-1]): p for p in SHIPPED.glob(f"{name}-*.npz")}
    return {t: load_network(found[t]) for t in sorted(found)}


def train_incan_gold(
    iterations: int = 200,
    games: int = 800,
    simulations: int = 8,
    *,
    hidden: Sequence[int] = (64, 32),
    steps: int = 300,
    batch: int = 1_024,
    memory: int = 6_000_000,
    at: Sequence[int] = (),
    checkpoint: str | os.PathLike[str] | None = None,
    rng: Seed = None,
) -> dict[int, Network]:
    """Deep CFR by self-play, on all cores. It needs the extra [deep].

    Each iteration plays so many `games`, at tables of every size, and traverses each of
    their rounds. A search of so many `simulations` values the end of a round; with 1,
    that is a single playout. The other arguments are those of `deep_cfr`. The result is
    the average strategy's network at each recorded iteration.
    """
    games = whole("games", games, 1, 1_000_000)
    settings = whole("simulations", simulations, 1, 10_000), EXPLORATION, 10.0
    name = f"Incan Gold, {games} games, {simulations} simulations"
    how = recipe(name, (FEATURES, 2), hidden, steps, batch, memory)

    def collect(network: Network, random: np.random.Generator) -> tuple[Array, Array]:
        from gamecarlo.incan_gold.compiled import traversal as incan_kernel
        from gamecarlo.incan_gold.compiled.rules import encode, rules_of

        def play(players: int, seeds: Array) -> tuple[Array, Array]:
            game, net = IncanGold(players), packed(network, regrets=True)
            root, rules = encode(game.root()), rules_of(game)
            return incan_kernel.collect(root, rules, net, seeds, settings)

        seeds = random.integers(2**63, size=games, dtype=np.uint64)
        jobs = np.array_split(seeds, min(games, len(TABLES) * -(-games // 20 // JOB)))
        with ThreadPoolExecutor(cores()) as pool:
            found = list(pool.map(play, np.resize(TABLES, len(jobs)).tolist(), jobs))
        regrets, mixes = map(np.concatenate, zip(*found, strict=True))
        regrets[:, FEATURES:] *= SCALE
        return regrets, mixes

    return train(how, [collect], iterations, at, checkpoint, rng)


def packed(network: Network, regrets: bool = False) -> tuple[Any, ...]:
    """A network as the kernels take it. Each thread needs its own."""
    widths = np.array([*(n + -n % 8 for n in network.widths[:-1]), 2], np.int64)
    padded = [
        np.pad(layer, [(0, n + 1 - len(layer)), (0, m - layer.shape[1])]).ravel()
        for layer, (n, m) in zip(network.layers, pairwise(widths), strict=True)
    ]
    weights = np.concatenate(padded)
    return weights, widths, np.zeros((len(widths), widths.max()), np.float32), regrets


@dataclass(frozen=True)
class NetworkPolicy:
    network: Network
    rounds: int
    takes_arrays = True

    def __call__(self, position: Position) -> Any:
        outputs = self.network(position_features(position, self.rounds))
        return softmax(outputs)[..., 1][()]


def learned_policy(network: Network | None = None) -> NetworkPolicy:
    """A network as a policy for five rounds. The default is the book's own.

    >>> from gamecarlo import games
    >>> bool(learned_policy()(games.IncanGold().position("17")) < 0.5)
    True
    """
    if network is None:
        network = shipped()[max(shipped())]
    ends = isinstance(network, Network) and (network.widths[0], network.widths[-1])
    if ends != (FEATURES, 2):
        raise ValueError(f"network must be one for Incan Gold, not {network!r}.")
    return NetworkPolicy(network, IncanGold().rounds)


@dataclass(frozen=True)
class Searcher:
    game: IncanGold
    network: Network
    settings: tuple[int, float, float]

    def chance(self, view: IncanGoldView, rng: np.random.Generator) -> float:
        """The search's chance of leaving, for the player whose view this is."""
        from gamecarlo.incan_gold.compiled.rules import encode, rules_of
        from gamecarlo.incan_gold.compiled.search import results_of

        state = replace(self.game, players=view.position.players).replay(view.history)
        # Players with the same position are alike, so any of them will do.
        me = next(i for i in state.inside if state.position(i) == view.position)
        net, seed = packed(self.network), int(rng.integers(2**63))
        job = encode(state), rules_of(self.game), net, seed, self.settings
        quick = self.settings[0] <= 10_000  # simulations
        found = results_of(*job) if quick else interruptible(results_of, *job)
        return min(float(found[1, me]), 1.0)

    def __call__(
        self, view: IncanGoldView, actions: Any, rng: np.random.Generator
    ) -> str:
        return "leave" if rng.random() < self.chance(view, rng) else "stay"


def searching_player(
    simulations: int = 500,
    prior: Network | float | None = None,
    *,
    trust: float | None = None,
    game: IncanGold | None = None,
) -> Searcher:
    """A player who runs `search.regret_search`, compiled, before each choice.

    The `prior` is a network, by default the shipped one, or a fixed chance of leaving.
    `trust` is by default twice the root of the simulations for a network, and 1 for a
    number. `game` gives the deck and the lead, if they are not the usual ones.
    """
    simulations = whole("simulations", simulations, 1, 1_000_000)
    game = IncanGold() if game is None else game
    if not isinstance(game, IncanGold) or game.objective != "win" or game.tiebreak:
        raise ValueError('game must be an IncanGold for "win", with no tiebreak.')
    if prior is None or isinstance(prior, Network):
        network, usual = learned_policy(prior).network, 2 * simulations**0.5
    else:
        chance = between("prior", prior, 1e-6, 1 - 1e-6)
        layer = np.zeros((FEATURES + 1, 2))
        layer[0] = np.log([1 - chance, chance])
        network, usual = Network((layer.astype(np.float32),)), 1.0
    trust = between("trust", usual if trust is None else trust, 1e-9)
    return Searcher(game, network, (simulations, EXPLORATION, trust))
