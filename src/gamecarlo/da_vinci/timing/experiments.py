"""The five timing experiments of Zhang et al. (2024), and a sixth, on this machine."""

import platform
import time
from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np

from gamecarlo._checks import between
from gamecarlo._machine import cores, hardware
from gamecarlo._progress import progress
from gamecarlo.da_vinci.rules.game import DaVinciCode
from gamecarlo.da_vinci.timing.records import Study, Timing
from gamecarlo.search.devices import CPU, Device, find_device, has_gpu
from gamecarlo.search.engine.agreement import require_agreement
from gamecarlo.search.engine.forest import grow_forest, new_headers
from gamecarlo.search.engine.interface import COUNTER, STRIDE
from gamecarlo.search.engine.kernels import KERNELS
from gamecarlo.search.engine.pacing import Pace
from gamecarlo.search.problem import Problem, encode, settings

VIEW = DaVinciCode(jokers=False).view("B1 W4 B7 W9", "B? W? W? B?", drawn="W6")
RUNS = 5  # of each point, if there is time
FEWEST_RUNS = 2  # a point is left out unless there is time for these
LANES = (1, 2, 4, 8, 12, 16, 20, 24, 28, 32, 48, 64)
WARPS = (1, 2, 4, 8, 12, 16, 24, 32, 48, 64, 96, 128, 192, 256, 384, 512, 2048, 8192)


class Variant(NamedTuple):
    """How a GPU runs the search: by one of the kernels, or as a control."""

    kernel: str = "plain"
    same_seed: bool = False  # every lane plays the same games, so none diverges
    on_chip: bool = False  # the games are kept out of the GPU's main memory


VARIANTS = {name: Variant(name) for name in KERNELS} | {
    "same seed": Variant(same_seed=True),
    "on chip": Variant(on_chip=True),
}


class Point(NamedTuple):
    threads: int
    trees: int
    simulations: int


class Series(NamedTuple):
    experiment: str
    device: str
    variant: str
    share: float  # of the time, relative to the other series
    points: list[Point]
    least: int = 2  # points that are timed, however slow the device is


def cpu_series(cores: int, scale: float) -> Iterator[Series]:
    """What the CPU runs. `scale`, up to 1, shrinks the work at each point."""
    near_cores = {cores // 2 or 1, cores, 3 * cores // 2, 2 * cores}
    counts = sorted({1, 2, 3, 4, 6, 8, 12} | near_cores)
    each = max(20, round(1_000 * scale))  # simulations in a tree
    trees, past_cores = max(480, 30 * cores), counts.index(cores) + 2
    same_work = [Point(k, trees, trees * each) for k in counts]
    yield Series("threads", "cpu", "plain", 6, same_work, least=past_cores)
    same_each = [Point(k, 60 * k, 60 * k * each) for k in counts]
    yield Series("weak", "cpu", "plain", 4, same_each, least=past_cores)
    yield Series(
        "budget", "cpu", "plain", 8, [Point(cores, cores, 10**k) for k in range(8)]
    )


def gpu_series(scale: float) -> Iterator[Series]:
    """What a GPU runs, with a tree for each thread."""
    each = max(4, round(128 * scale))

    def points(threads: Iterable[int]) -> list[Point]:
        return [Point(k, k, k * each) for k in threads]

    for kernel in KERNELS:  # the question is what happens at 32 lanes, so pass that
        yield Series("threads", "gpu", kernel, 1, points(LANES), least=len(LANES))
    for variant in VARIANTS:
        yield Series("warps", "gpu", variant, 4, points(32 * k for k in WARPS))
    yield Series("weak", "gpu", "plain", 3, points(2**k for k in range(17)))
    yield Series("budget", "gpu", "plain", 4, [Point(32, 32, 10**k) for k in range(8)])


def study_problem() -> Problem:
    """The position that every experiment searches, with the study's simplifications."""
    return encode(VIEW, settings(must_stop=True, depth=4, playout="random"))


def measure(
    device: Device, variant: str, point: Point, seed: int, pace: Pace | None
) -> float:
    """The seconds that one whole search takes, its set-up included."""
    started = time.perf_counter()
    problem, (kernel, same_seed, on_chip) = study_problem(), VARIANTS[variant]
    headers = new_headers(point.trees, point.simulations, np.random.default_rng(seed))
    if same_seed:
        headers[:, [COUNTER, STRIDE]] = headers[0, [COUNTER, STRIDE]]
    grow_forest(
        problem, headers, point.threads, device, kernel, on_chip=on_chip, pace=pace
    )
    return time.perf_counter() - started


def study(seconds: float = 400, device: str | None = None) -> Study:
    """Time the search for Da Vinci Code on this computer, as chapter 9 does.

    Each experiment varies the budget or the number of threads, and times each point up
    to five times. A series stops at the first point that would overrun its share of the
    time. But the CPU's threads always go past its cores, and a warp's lanes past 32.

    Parameters
    ----------
    seconds : float, default 400
        About how long the whole study may take, besides compiling. Under 200, each
        point is also given less work.
    device : {"cpu", "gpu", "cuda", "webgpu"}, optional
        The GPU to time after the CPU, as in `mcts`, or "cpu" for none. By default it is
        the best that there is, if any. An imitation of a GPU is never timed as one.

    Returns
    -------
    Study
        The timings, with a description of the machine.

    Examples
    --------
    >>> from gamecarlo import search
    >>> mine = search.study(seconds=0.5, device="cpu")
    >>> list(mine.curves("threads", "cpu"))
    ['plain']
    """
    seconds = between("seconds", seconds, 0.1, 86_400)
    gpu = find_device(("gpu" if has_gpu() else "cpu") if device is None else device)
    if gpu.imitation:
        raise ValueError(
            f"The {gpu.name} only imitates a GPU, so its times cannot be recorded as a "
            'GPU\'s. Use device="cpu".'
        )
    scale, devices = min(1, seconds / 200), {"cpu": CPU, "gpu": gpu}
    plan = [*cpu_series(cores(), scale), *(gpu_series(scale) if gpu != CPU else ())]
    for series in plan:  # compile, and check, before any clock runs
        kernel, _, on_chip = VARIANTS[series.variant]
        require_agreement(study_problem(), devices[series.device], kernel, on_chip)
        measure(devices[series.device], series.variant, Point(1, 1, 1), 0, None)
    end, timings = time.monotonic() + seconds, []
    for i, series in enumerate(progress(plan, "Timing")):
        share = series.share / sum(later.share for later in plan[i:])
        timings += _run(
            series, devices[series.device], share * (end - time.monotonic())
        )
    name = None if gpu == CPU else gpu.name
    return Study(hardware(), cores(), name, _software(gpu), tuple(timings))


def _run(series: Series, device: Device, seconds: float) -> list[Timing]:
    """The points take turns, so that a slow spell of the machine touches them all."""
    end, times = time.monotonic() + seconds, dict[Point, list[float]]()
    pace = None if device == CPU else Pace()  # a CPU's threads each keep their own
    if pace:
        measure(device, series.variant, series.points[0], 0, pace)  # to learn it
    spent, cost = 0.0, 0.0  # seconds in one run of all the points, and per simulation
    for point in series.points:
        worst = cost * point.simulations  # if more threads do not help at all
        if FEWEST_RUNS * (spent + worst) > seconds and len(times) >= series.least:
            break
        times[point] = [taken := measure(device, series.variant, point, 0, pace)]
        spent, cost = spent + taken, taken / point.simulations
    for run in range(1, RUNS):
        if time.monotonic() + spent > end + 0.1 * seconds:
            break
        for point, runs in times.items():
            runs.append(measure(device, series.variant, point, run, pace))
    names = series.experiment, series.device, series.variant
    return [
        Timing(*names, point.threads, point.simulations, tuple(runs))
        for point, runs in times.items()
    ]


def _software(gpu: Device) -> str:
    import numba

    python = f"Python {platform.python_version()}, NumPy {np.__version__}"
    return ", ".join(filter(None, [python, f"Numba {numba.__version__}", gpu.software]))
