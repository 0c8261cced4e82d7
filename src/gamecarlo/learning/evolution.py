"""The replicator dynamic, and which starting points lead where."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from gamecarlo._checks import (
    MAX_RECORD,
    Array,
    Seed,
    between,
    floats,
    generator,
    is_list,
    probabilities,
    whole,
)
from gamecarlo._progress import progress
from gamecarlo.exact.contraction import values_of
from gamecarlo.exact.responses import rounding_error
from gamecarlo.games import NormalFormGame
from gamecarlo.games.profiles import require_normal_form, strategies
from gamecarlo.montecarlo import Estimate
from gamecarlo.montecarlo.intervals import z_score

MAX_TIME = 100_000  # times the range of the payoffs
MAX_STARTS = 100_000
BATCH = 1_000  # starting points that SciPy integrates as one system
SURVIVES = 0.01  # the smallest share that counts as alive at the end
SETTLED = (
    1e-4  # the largest gain from a best response, over the range of the payoffs in use
)
UNSETTLED = "unsettled"


@dataclass(frozen=True, eq=False, repr=False)
class Basins:
    """Random starting points, where each ended, and the share that ended each way."""

    starts: tuple[Array, ...]  # for each population, a row for each start
    outcomes: Array  # (starts,) the actions that survived, by name, or "unsettled"
    shares: dict[str, Estimate]  # by outcome, largest first, with Wilson's intervals

    def __repr__(self) -> str:
        lines = [f"{name}: {share}" for name, share in self.shares.items()]
        many = f"{len(self.starts)} populations, one for each player"
        return "\n".join([many if len(self.starts) > 1 else "1 population", *lines])


def growth(payoffs: Array, shares: Sequence[Array]) -> list[Array]:
    """For each population, how much more than its average each action earns."""
    opponents = shares if len(shares) == len(payoffs) else [shares[0], shares[0]]
    values = [values_of(payoffs[i], opponents, i) for i in range(len(shares))]
    return [
        v - (x * v).sum(axis=1, keepdims=True)
        for v, x in zip(values, shares, strict=True)
    ]


def replicator(game: NormalFormGame, start: Any, times: Any) -> Any:
    """The shares of the actions at each of `times`, from `start` at time 0.

    If `start` is one mix, one population plays a symmetric game against itself, and
    the result has a row for each time. If it is a profile, each player is a population,
    and the result is a list with such an array for each.

    >>> from gamecarlo import games
    >>> replicator(games.stag_hunt(), [0.8, 0.2], [0, 50]).round(3)
    array([[0.8, 0.2],
           [1. , 0. ]])
    """
    require_normal_form(game)
    if not is_list(start) or len(start) == 0:
        raise ValueError(
            f"start must be a mix such as [0.8, 0.2], or one per player, not {start!r}."
        )
    single = not is_list(next(iter(start)))
    if single:
        _require_symmetric(game, "Give start a mix for each player.")
        mixes = [probabilities("start", start, game.shape[0])]
    else:
        mixes = strategies(game, start)
    times = floats("times", times)
    rising = times.ndim == 1 and times.size and (np.diff(times) > 0).all()
    if not rising or times[0] < 0 or times.size * sum(game.shape) > MAX_RECORD:
        raise ValueError(
            "times must be a rising list of times from 0 on, such as "
            f"np.linspace(0, 50, 200), with at most {MAX_RECORD:,} shares in all."
        )
    payoffs, spread = _unit_payoffs(game)
    if times[-1] * spread > MAX_TIME:
        raise ValueError(
            f"times runs to {times[-1]:g}, but with these payoffs the limit is "
            f"{MAX_TIME / spread:.3g}. Larger payoffs make the dynamic run faster."
        )
    starts = [mix.astype(float)[None] for mix in mixes]
    paths = [x[:, 0] for x in _flow(payoffs, starts, times * spread, 1e-10)]
    return paths[0] if single else paths


def basins(
    game: NormalFormGame,
    n: int,
    *,
    populations: int | None = None,
    horizon: float = 500,
    level: float = 0.95,
    rng: Seed = None,
) -> Basins:
    """Run the replicator dynamic from n uniformly random starts, and sort the endings.

    `populations` is 1 or the number of players; by default, 1 for a symmetric game. A
    run lasts for `horizon` over the range of the payoffs. It is named after the actions
    that keep 1% or more, or "unsettled" if it has not come close to an equilibrium: it
    may be cycling, or need a longer horizon.

    >>> from gamecarlo import games
    >>> basins(games.stag_hunt(), 400, rng=1).shares["Stag"].covers(1 / 4)
    True
    """
    require_normal_form(game)
    n, rng, z = whole("n", n, 1, MAX_STARTS), generator(rng), z_score(level)
    end = np.array([between("horizon", horizon, 0, MAX_TIME)])
    if populations is None:
        populations = 1 if _is_symmetric(game) else game.players
    if whole("populations", populations, 1, game.players) != game.players:
        _require_symmetric(game, f"Use populations={game.players}.")
    payoffs = _unit_payoffs(game)[0]
    sizes = game.shape[: int(populations)]
    starts = tuple(rng.dirichlet(np.ones(size), n) for size in sizes)
    outcomes = []
    for at in progress(range(0, n, BATCH), "Evolving"):
        batch = [x[at : at + BATCH] for x in starts]
        ends = [x[-1] for x in _flow(payoffs, batch, end, 1e-7)]
        rates = zip(*growth(payoffs, ends), strict=True)
        for mixes, rate in zip(zip(*ends, strict=True), rates, strict=True):
            outcomes.append(_outcome(game, payoffs, mixes, rate))
    ranked = Counter(outcomes).most_common()
    shares = {name: _wilson(count, n, z, level) for name, count in ranked}
    return Basins(starts, np.array(outcomes), shares)


def _flow(
    payoffs: Array, starts: list[Array], times: Array, tolerance: float
) -> list[Array]:
    """For each population, its shares with shape (times, starts, actions).

    We follow the logarithms of the shares, so that no step can leave the simplex and
    a share of 1e-300 can still recover. A share of zero stays zero.
    """
    from scipy.integrate import solve_ivp  # slow to import
    from scipy.special import softmax

    start, cuts = np.hstack(starts), np.cumsum([x.shape[1] for x in starts])[:-1]
    logs = np.log(start, out=np.full(start.shape, -np.inf), where=start > 0)

    def shares(change: Array) -> list[Array]:
        return [softmax(x, axis=-1) for x in np.split(logs + change, cuts, axis=-1)]

    def slope(time: float, change: Array) -> Array:
        return np.hstack(growth(payoffs, shares(change.reshape(logs.shape)))).ravel()

    if times[-1] == 0:
        return shares(np.zeros((len(times), 1, 1)))
    solution = solve_ivp(
        slope,
        (0, times[-1]),
        np.zeros(logs.size),
        method="DOP853",
        t_eval=times,
        rtol=tolerance,
        atol=tolerance,
        max_step=10,  # or it could stride past a rare action's sudden invasion
    )
    return shares(solution.y.T.reshape(-1, *logs.shape))


def _unit_payoffs(game: NormalFormGame) -> tuple[Array, float]:
    """The payoffs from 0 to 1, and their old range. Only the clock changes."""
    shifted = np.array([table - table.min() for table in game.payoffs])
    spread = float(shifted.max()) or 1.0
    return shifted / spread, spread


def _outcome(
    game: NormalFormGame, payoffs: Array, mixes: Sequence[Array], rates: Sequence[Array]
) -> str:
    alive = [np.flatnonzero(mix >= min(SURVIVES, mix.max())) for mix in mixes]
    for i, rate in enumerate(rates):
        # An extinct action's huge penalty must not make a slow drift look like rest.
        cells = alive * (game.players // len(alive))
        cells[i] = np.append(alive[i], rate.argmax())
        spread = np.ptp(payoffs[i][np.ix_(*cells)])
        if rate.max() - rate[alive[i]].min() > SETTLED * spread + 1e-15:
            return UNSETTLED
    return ", ".join(
        " + ".join(names[a] for a in actions)
        for names, actions in zip(game.action_names, alive, strict=False)
    )


def _wilson(count: int, n: int, z: float, level: float) -> Estimate:
    """Unlike the normal interval, this keeps some width for a tiny or full basin."""
    share = count / n
    se = (share * (1 - share) / n) ** 0.5
    centre, reach = share + z**2 / (2 * n), z * (se**2 + (z / (2 * n)) ** 2) ** 0.5
    low, high = ((centre + side) / (1 + z**2 / n) for side in (-reach, reach))
    return Estimate(share, se, low, 1.0 if count == n else high, n, float(level))


def _is_symmetric(game: NormalFormGame) -> bool:
    if game.players != 2 or game.shape[0] != game.shape[1]:
        return False
    a, b = game.payoffs
    return bool(np.abs(a - b.T).max() <= rounding_error(a))


def _require_symmetric(game: NormalFormGame, advice: str) -> None:
    if not _is_symmetric(game):
        raise ValueError(
            "game must be symmetric, with two players and B the transpose of A, for "
            f"one population to play it. {advice}"
        )
