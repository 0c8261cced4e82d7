"""Tournaments: every player meets the same deals, from every seat."""

import pickle
import warnings
from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import Executor
from dataclasses import dataclass
from functools import cache, partial
from typing import Any, TypeAlias

import numpy as np

from gamecarlo._checks import Array, Seed, is_list, require_arguments, whole
from gamecarlo._progress import progress
from gamecarlo.games import CHANCE, TERMINAL, State, TreeGame
from gamecarlo.games.tree import mover
from gamecarlo.montecarlo.grid import entropy_from, require_executor
from gamecarlo.montecarlo.intervals import Estimate, estimate, z_score

Agent: TypeAlias = Callable[[Any, Sequence[Any], np.random.Generator], Any]
MAX_GAMES = 10_000_000
CHUNK = 25  # deals in one job


@dataclass(frozen=True, eq=False, repr=False)
class Tournament:
    """`payoffs[name]` has that player's mean for each deal, or NaN if none finished.

    `failures[name]` says what went wrong for a player who failed, and how often.
    """

    payoffs: dict[str, Array]
    failures: dict[str, str]
    level: float

    @property
    def estimates(self) -> dict[str, Estimate]:
        """Each player's mean payoff, best first. It takes two finished deals."""
        finished = {name: x[~np.isnan(x)] for name, x in self.payoffs.items()}
        found = {k: estimate(x, self.level) for k, x in finished.items() if len(x) > 1}
        return dict(sorted(found.items(), key=lambda item: -item[1].mean))

    def __repr__(self) -> str:
        lines = [f"{name}: {found}" for name, found in self.estimates.items()]
        return "\n".join([*lines, *self.failures.values()])


class Failure(Exception):
    """A seat, and what its player did wrong."""


def tournament(
    game: TreeGame,
    players: Mapping[str, Any],
    deals: int,
    level: float = 0.95,
    *,
    seats: Sequence[str] | None = None,
    executor: Executor | None = None,
    rng: Seed = None,
) -> Tournament:
    """Play each deal several times, so that every player has every seat once.

    A player is a function of (view, actions, rng) that returns an action, or in Incan
    Gold a policy. It should remember nothing between games. `seats` lists the players'
    names, and may repeat one. With more than the game has room for, they take turns.

    A game in which a player fails is dropped, with a warning, and the others are kept.
    The executor changes only the speed.

    >>> from gamecarlo.games import IncanGold
    >>> rules = {"shy": lambda at: at.haul >= 3, "bold": lambda at: at.haul >= 12}
    >>> list(tournament(IncanGold(), rules, 20, rng=1).estimates)
    ['bold', 'shy']
    """
    agents = as_agents(game, players)
    seats = list(agents) if seats is None else seats
    if not is_list(seats) or set(seats) != set(agents) or len(seats) < game.players:
        raise ValueError(
            f"The game has {game.players} seats. Give that many players or more, or "
            "seats=, a list that has each of their names and may repeat one."
        )
    return run_deals(
        _play_deals, game, agents, seats, deals, CHUNK, level, executor, rng
    )


def run_deals(
    work: Callable[[Any, range], tuple[Array, list[tuple[str, str]]]],
    game: TreeGame,
    agents: dict[str, Agent],
    seats: Sequence[str],
    deals: int,
    chunk: int,
    level: float,
    executor: Executor | None,
    rng: Seed,
) -> Tournament:
    """`work` through the deals in chunks, and report failures."""
    z_score(level)
    executor = require_executor(executor)
    deals = whole("deals", deals, 2, MAX_GAMES // len(seats))
    job: Any = game, agents, list(seats), entropy_from(rng)
    chunks = [range(i, min(i + chunk, deals)) for i in range(0, deals, chunk)]
    play = partial(_unpacked, work, _pack(job)) if executor else partial(work, job)
    results = (executor.map if executor else map)(play, chunks)

    rows, errors = [], dict[str, list[str]]()
    for payoffs, failures in progress(results, "Playing", len(chunks)):
        rows.append(payoffs)
        for name, reason in failures:
            errors.setdefault(name, []).append(reason)
    reports = {
        name: f"{name} failed in {len(reasons):,} games, first with {reasons[0]}"
        for name, reasons in errors.items()
    }
    for report in reports.values():
        warnings.warn(report, stacklevel=3)
    columns = dict(zip(agents, np.vstack(rows).T, strict=True))
    return Tournament(columns, reports, float(level))


def as_agents(game: TreeGame, players: Mapping[str, Any]) -> dict[str, Agent]:
    if not isinstance(game, TreeGame):
        raise ValueError("game must be a tree game. For a table, use games.as_tree.")
    if not isinstance(players, Mapping) or not players:
        raise ValueError('players must be a dict, such as {"name": function}.')
    return {name: as_agent(game, name, player) for name, player in players.items()}


def as_agent(game: TreeGame, name: str, player: Any) -> Agent:
    player = game.as_player(player)
    require_arguments(f"players[{name!r}]", player, "view", "actions", "rng")
    return player


def streams(entropy: int, deal: int) -> Callable[..., np.random.Generator]:
    """A deal's generators, each made when it is first named."""

    @cache
    def stream(*key: int) -> np.random.Generator:
        seed = np.random.SeedSequence(entropy, spawn_key=[deal, *key])
        return np.random.default_rng(seed)

    return stream


def step(state: State, agents: Sequence[Agent], stream: Callable[..., Any]) -> Any:
    """The next move. In each stage, chance and each seat have a stream of their own."""
    seat = state.player
    if seat == CHANCE:
        return state.sample_chance(stream(0, state.stage))
    actions, view = state.actions(), state.view(seat)
    try:
        action = agents[seat](view, actions, stream(1, state.stage, seat))
        if action not in actions:
            raise ValueError(f"{action!r} is not one of its actions")
    except (Exception, SystemExit) as error:
        raise Failure(seat, f"{type(error).__name__}: {error}") from error
    return action


def _play_deals(job: Any, deals: range) -> tuple[Array, list[tuple[str, str]]]:
    game, agents, seats, entropy = job
    columns, failures = {name: i for i, name in enumerate(agents)}, []
    totals, counts = np.zeros((2, len(deals), len(agents)))
    for row, deal in enumerate(deals):
        order = [seats[i] for i in streams(entropy, deal)(2).permutation(len(seats))]
        for turn in range(len(seats)):
            table = (order * 2)[turn : turn + game.players]
            state, depth, stream = game.root(), 0, streams(entropy, deal)
            try:
                while mover(state, game.players, depth := depth + 1) != TERMINAL:
                    state = state.child(step(state, [agents[k] for k in table], stream))
            except Failure as failure:
                failures.append((table[failure.args[0]], failure.args[1]))
                continue
            for name, payoff in zip(table, state.payoffs(), strict=True):
                totals[row, columns[name]] += payoff
                counts[row, columns[name]] += 1
    return totals / np.where(counts, counts, np.nan), failures


def _unpacked(work: Callable[[Any, range], Any], job: bytes, deals: range) -> Any:
    return work(pickle.loads(job), deals)


def _pack(job: Any) -> bytes:
    """By value, since a new process cannot import what a notebook defined."""
    import cloudpickle

    for name, agent in job[1].items():
        try:
            cloudpickle.dumps(agent)
        except Exception as error:
            raise ValueError(
                f"players[{name!r}] cannot be sent to another process ({error}). "
                "Leave out the executor."
            ) from None
    return cloudpickle.dumps(job)
