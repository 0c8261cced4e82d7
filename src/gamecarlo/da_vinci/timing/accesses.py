"""Count how often a search reads and writes each kind of memory."""

from collections import Counter
from typing import Any

from gamecarlo._checks import Seed, generator, whole
from gamecarlo.da_vinci.encoding import movers_hands
from gamecarlo.da_vinci.rules.state import DaVinciView
from gamecarlo.search.engine.forest import new_headers
from gamecarlo.search.engine.interpreter import run_kernel
from gamecarlo.search.problem import encode, settings


class _Counted:
    """An array that adds each read and each write to a count."""

    def __init__(self, array: Any, counts: Counter[str], kind: str) -> None:
        self._array, self._counts, self._kind = array, counts, kind

    def __getitem__(self, index: Any) -> Any:
        self._counts[self._kind] += 1
        return self._array[index]

    def __setitem__(self, index: Any, value: Any) -> None:
        self._counts[self._kind] += 1
        self._array[index] = value

    def __len__(self) -> int:
        return len(self._array)


def memory_accesses(
    view: DaVinciView, simulations: int = 128, *, rng: Seed = None, **switches: Any
) -> dict[str, float]:
    """Count the reads and writes of arrays in one simulation of the search.

    The kernel runs as plain Python, so these are the accesses that its source asks
    for. A compiler saves some of them, by keeping a number in a register.

    Parameters
    ----------
    view : DaVinciView
        The position to search, as the player to move sees it.
    simulations : int, default 128
        How many to run in one tree, up to 10,000.
    rng : int or numpy.random.Generator, optional
        A seed or a generator. The same seed gives the same result.
    **switches : optional
        Any of `merge_samples`, `must_stop`, `depth`, `playout` and `exploration`, which
        mean the same as in `mcts`.

    Returns
    -------
    dict
        The mean number of accesses to the "game" that the thread is playing, to its
        "tree", and to the "job", which all the threads share and none changes.

    Examples
    --------
    >>> from gamecarlo import da_vinci, games
    >>> view = games.DaVinciCode().view("B1 W4", "B? W?", drawn="W6")
    >>> counts = da_vinci.memory_accesses(view, 10, rng=1)
    >>> max(counts, key=counts.get)
    'game'
    """
    simulations = whole("simulations", simulations, 1, 10_000)
    problem = encode(movers_hands(view).view, settings(**switches))
    counts = Counter[str]()

    def watch(arrays: Any) -> Any:
        kind = type(arrays).__name__.lower()
        return arrays._make(_Counted(array, counts, kind) for array in arrays)

    run_kernel(problem, new_headers(1, simulations, generator(rng))[0], watch=watch)
    return {kind: counts[kind] / simulations for kind in ("game", "tree", "job")}
