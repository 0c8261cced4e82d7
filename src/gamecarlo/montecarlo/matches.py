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
CHUNK = 25  # deals sent to a worker at once


@dataclass(frozen=True, eq=False, repr=False)
class Tournament:
    """The results of a tournament, as `tournament` returns them.

    Attributes
    ----------
    payoffs : dict of str to ndarray of shape (deals,)
        For each name, that player's mean payoff in each deal. It is NaN for a deal in
        which none of their games finished.
    failures : dict of str to str
        For each player who raised an error or made an illegal move, a message that says
        how often, and what went wrong the first time. It is empty if all went well.
    level : float
        The confidence level of the intervals in `estimates`.

    Examples
    --------
    In Kuhn poker, a player who always bets or calls takes the ante of one who never
    does:

    >>> from gamecarlo import games, montecarlo
    >>> players = {
    ...     "timid": lambda view, actions, rng: actions[0],
    ...     "bold": lambda view, actions, rng: actions[-1],
    ... }
    >>> result = montecarlo.tournament(games.kuhn_poker(), players, 3, rng=1)
    >>> result.payoffs["bold"].tolist(), result.failures
    ([1.0, 1.0, 1.0], {})
    >>> list(result.estimates)
    ['bold', 'timid']
    """

    payoffs: dict[str, Array]
    failures: dict[str, str]
    level: float

    @property
    def estimates(self) -> dict[str, Estimate]:
        """A dict from each name to the `Estimate` of its mean payoff, best first.

        Each deal counts as one sample. A player who finished games in fewer than two
        deals is left out.
        """
        finished = {name: x[~np.isnan(x)] for name, x in self.payoffs.items()}
        found = {k: estimate(x, self.level) for k, x in finished.items() if len(x) > 1}
        return dict(sorted(found.items(), key=lambda item: -item[1].mean))

    def __repr__(self) -> str:
        lines = [f"{name}: {found}" for name, found in self.estimates.items()]
        return "\n".join([*lines, *self.failures.values()])


class Failure(Exception):
    """A player raised an error or moved illegally. Its args are (seat, reason)."""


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
    """Compare players by having them play the same deals from every seat.

    A deal is one draw of a game's luck, such as a shuffle of the cards. Each deal is
    played several times, with the players moved round by one seat each time, so that
    every player has every seat once. Much of the luck then cancels out.

    If a player raises an error or makes an illegal move, that game is dropped and the
    others are kept. A warning names the player. A player who never returns is not
    stopped here, although the command `python tasks.py league` does stop one.

    Parameters
    ----------
    game : TreeGame
        The game. For a normal-form game, pass `games.as_tree(game)`.
    players : dict of str to callable
        The players, by name. A player is a function of `(view, actions, rng)` that
        returns one of the actions, or in Incan Gold it may be a policy. It should
        remember nothing between games, and draw any random numbers from its `rng`.
    deals : int
        The number of deals, 2 or more. Each is played once for each entry of `seats`,
        and there may be up to 10,000,000 games in all.
    level : float, default 0.95
        The confidence level of the interval, strictly between 0 and 1.
    seats : list of str, optional
        The names to seat, by default each of `players` once. It must hold every name,
        and may repeat one to fill the game's seats. If it is longer than the game has
        seats, the players take turns to sit out. Its order is shuffled for each deal.
    executor : concurrent.futures.Executor or Dask client, optional
        Workers on which to play the deals in parallel. This changes only the speed,
        never the result. Functions that a notebook defines work in any pool. Dask needs
        the extra `gamecarlo[dask]`.
    rng : int or numpy.random.Generator, optional
        A seed or a generator. The same seed gives the same result.

    Returns
    -------
    Tournament
        By name, the players' `estimates`, their `payoffs` in each deal, and `failures`.

    Examples
    --------
    In Kuhn poker the last action is to bet or call, and the first is to check or fold.
    A view begins with the player's card. Giving up with the jack wins 1/3 a hand from a
    player who never gives up:

    >>> from gamecarlo import games, montecarlo
    >>> def bold(view, actions, rng):
    ...     return actions[-1]
    >>> def careful(view, actions, rng):
    ...     return actions[0] if view[0] == "J" else actions[-1]
    >>> players = {"bold": bold, "careful": careful}
    >>> result = montecarlo.tournament(games.kuhn_poker(), players, 200, rng=1)
    >>> list(result.estimates)
    ['careful', 'bold']
    >>> result.estimates["careful"].covers(1 / 3)
    True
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
    """Play the deals, `chunk` at a time, gather the results, and warn of any failures.

    `work(job, deals)` plays a range of deals, where `job` is (game, agents, seats,
    entropy). It returns the payoffs, of shape (deals, agents), and a (name, reason) for
    each game that failed.
    """
    z_score(level)
    executor = require_executor(executor)
    deals = whole("deals", deals, 2, MAX_GAMES // len(seats))
    job: Any = game, agents, list(seats), entropy_from(rng)
    chunks = [range(i, min(i + chunk, deals)) for i in range(0, deals, chunk)]
    play = partial(_unpickled, work, _pickled(job)) if executor else partial(work, job)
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
    """Check the game and the players, and turn each player into an `Agent`."""
    if not isinstance(game, TreeGame):
        raise ValueError("game must be a tree game. For a table, use games.as_tree.")
    if not isinstance(players, Mapping) or not players:
        raise ValueError('players must be a dict, such as {"name": function}.')
    return {name: as_agent(game, name, player) for name, player in players.items()}


def as_agent(game: TreeGame, name: str, player: Any) -> Agent:
    """Turn a player into a function of (view, actions, rng), or refuse it."""
    player = game.as_player(player)
    require_arguments(f"players[{name!r}]", player, "view", "actions", "rng")
    return player


def streams(entropy: int, deal: int) -> Callable[..., np.random.Generator]:
    """Return a function that gives one deal's random generator for each key.

    A key is a few whole numbers. Each generator is made on first use, and depends only
    on the entropy, the deal and the key. So calling `streams` again replays the deal.
    """

    @cache
    def stream(*key: int) -> np.random.Generator:
        seed = np.random.SeedSequence(entropy, spawn_key=[deal, *key])
        return np.random.default_rng(seed)

    return stream


def step(state: State, agents: Sequence[Agent], stream: Callable[..., Any]) -> Any:
    """Choose the next move, by chance or by asking the agent in the seat to move.

    In each stage, chance and each seat draw from separate streams. So the random
    numbers that one player uses cannot change the cards, or another player's choices.
    """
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
    """Play each deal once for every rotation of the seats. See `run_deals`."""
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


def _unpickled(work: Callable[[Any, range], Any], job: bytes, deals: range) -> Any:
    """Do `work` in another process, on a job that `_pickled` sent there."""
    return work(pickle.loads(job), deals)


def _pickled(job: Any) -> bytes:
    """Pickle a job for other processes, with the code of its functions.

    Ordinary pickling stores only a function's name, and a new process could not import
    one that a notebook defined.
    """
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
