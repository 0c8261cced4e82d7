"""The five timing experiments of Zhang et al. (2024), and a sixth, on this machine."""

import platform
import time
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from gamecarlo._checks import between, option
from gamecarlo._machine import cores, hardware
from gamecarlo._progress import progress
from gamecarlo.da_vinci.rules.game import DaVinciCode
from gamecarlo.da_vinci.timing.records import Study, Timing
from gamecarlo.search.devices import has_gpu, require_gpu
from gamecarlo.search.engine.forest import grow_forest, new_headers
from gamecarlo.search.engine.interface import COUNTER, STRIDE
from gamecarlo.search.engine.kernels import KERNELS
from gamecarlo.search.problem import encode, settings

RUNS = 5
LANES = (1, 2, 4, 8, 12, 16, 20, 24, 28, 32, 48, 64)
WARPS = (1, 2, 4, 8, 12, 16, 24, 32, 48, 64, 96, 128, 192, 256, 384, 512, 2048, 8192)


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


def plan(gpu: bool, scale: float) -> Iterator[Series]:
    """Every series. `scale`, up to 1, shrinks the work at each point."""
    n, budgets = cores(), [10**k for k in range(8)]
    counts = sorted({1, 2, 3, 4, 6, 8, 12, n // 2 or 1, n, 3 * n // 2, 2 * n})
    each, lane = max(20, round(1_000 * scale)), max(4, round(128 * scale))
    same = [Point(k, 240 * n, 240 * n * each) for k in counts]
    weak = [Point(k, 60 * k, 60 * k * each) for k in counts]
    yield Series("threads", "cpu", "plain", 6, same)
    yield Series("weak", "cpu", "plain", 4, weak)
    if gpu:
        for kernel in KERNELS:
            lanes = [Point(k, k, k * lane) for k in LANES]
            yield Series("threads", "gpu", kernel, 0.5, lanes)
        for variant in (*KERNELS, "same seed", "shallow"):
            warps = [Point(32 * k, 32 * k, 32 * k * lane) for k in WARPS]
            yield Series("warps", "gpu", variant, 1.5, warps)
        doubling = [Point(2**k, 2**k, 2**k * lane) for k in range(17)]
        yield Series("weak", "gpu", "plain", 1, doubling)
    yield Series("budget", "cpu", "plain", 8, [Point(n, n, b) for b in budgets])
    if gpu:
        yield Series("budget", "gpu", "plain", 8, [Point(32, 32, b) for b in budgets])


def measure(device: str, variant: str, point: Point, seed: int) -> float:
    """The seconds that one whole search takes, with the study's simplifications."""
    started = time.perf_counter()
    view = DaVinciCode(jokers=False).view("B1 W4 B7 W9", "B? W? W? B?", drawn="W6")
    depth = 1 if variant == "shallow" else 4
    problem = encode(view, settings(must_stop=True, depth=depth, playout="random"))
    headers = new_headers(point.trees, point.simulations, np.random.default_rng(seed))
    if variant == "same seed":  # every lane plays the same games, so none diverges
        headers[:, [COUNTER, STRIDE]] = headers[0, [COUNTER, STRIDE]]
    kernel = variant if variant in KERNELS else "plain"
    grow_forest(problem, headers, point.threads, device, kernel)
    return time.perf_counter() - started


def study(seconds: float = 400, device: str | None = None) -> Study:
    """Time the search for Da Vinci Code on this computer, as chapter 9 does.

    Each experiment varies the budget or the number of threads, and times each point
    five times. A series stops at the first point that would overrun its share of the
    time.

    Parameters
    ----------
    seconds : float, default 400
        About how long the whole study may take, besides compiling. Under 200, each
        point is also given less work.
    device : {"cpu", "gpu"}, optional
        "cpu" leaves out the GPU, and "gpu" is an error if there is none. By default the
        study times the CPU, and the GPU too if there is one.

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
    if device is not None and option("device", device, ("cpu", "gpu")) == "gpu":
        require_gpu()
    gpu = device != "cpu" and has_gpu()
    machine = hardware(), cores(), _gpu() if gpu else None, _software()
    series, timings = list(plan(gpu, min(1, seconds / 200))), []
    for one in series:
        measure(one.device, one.variant, Point(1, 1, 1), 0)  # compile
    end = time.monotonic() + seconds
    for i, one in enumerate(progress(series, "Timing")):
        share = one.share / sum(later.share for later in series[i:])
        timings += _run(one, share * (end - time.monotonic()))
    return Study(*machine, tuple(timings))


def _run(series: Series, seconds: float) -> list[Timing]:
    """The points take turns, so that a slow spell of the machine touches them all."""
    end, times = time.monotonic() + seconds, dict[Point, list[float]]()
    spent, cost = 0.0, 0.0  # in one run of all the points, and for each unit of work
    for point in series.points:
        work = point.simulations  # at worst, time is in proportion to it
        if RUNS * (spent + cost * work) > seconds and len(times) > 1:
            break
        times[point] = [measure(series.device, series.variant, point, 0)]
        spent, cost = spent + times[point][0], times[point][0] / work
    for run in range(1, RUNS):
        if time.monotonic() + spent > end + 0.1 * seconds:
            break
        for point, taken in times.items():
            taken.append(measure(series.device, series.variant, point, run))
    return [
        Timing(
            series.experiment,
            series.device,
            series.variant,
            point.threads,
            point.simulations,
            tuple(taken),
        )
        for point, taken in times.items()
    ]


def _gpu() -> str:
    from numba import cuda

    if "simulator" in cuda.jit.__module__:
        raise ValueError("The CUDA simulator is on, and its times are not a GPU's.")
    name = cuda.get_current_device().name
    return name.decode() if isinstance(name, bytes) else str(name)


def _software() -> str:
    import numba

    versions = platform.python_version(), np.__version__, numba.__version__
    return "Python {}, NumPy {}, Numba {}".format(*versions)
