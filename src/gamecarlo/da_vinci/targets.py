"""Turn the plain functions of `playout` and `growth` into code for a processor."""

import hashlib
import inspect
from collections.abc import Callable
from functools import cache
from types import FunctionType
from typing import Any

import numpy as np

from gamecarlo._compiled import HELPER
from gamecarlo.da_vinci import growth, playout
from gamecarlo.da_vinci.playout import WIDTH

KERNELS = ("plain", "aligned", "refill")


def bind(compiler: Callable[[Any], Any]) -> dict[str, Any]:
    """A copy of every function, each compiled and calling the other copies."""
    names = vars(playout) | vars(growth)
    for name, source in list(names.items()):
        if isinstance(source, FunctionType):
            names[name] = compiler(FunctionType(source.__code__, names, name))
    return names


@cache
def cpu() -> Callable[..., None]:
    """A function that grows some trees in turn, and lets other threads run."""
    from numba import njit

    global _grow  # Numba cannot cache a function that holds another in its closure
    _grow = bind(njit(**HELPER))["plain"]
    # Numba's cache watches this file and the closure, but not the other two files.
    text = inspect.getsource(playout) + inspect.getsource(growth)
    version = int(hashlib.sha256(text.encode()).hexdigest()[:8], 16)

    @njit(cache=True, nogil=True)
    def grow_all(forest: Any, job: Any, simulations: Any, counts: Any) -> None:
        g = np.full(WIDTH, version & 0, np.int32)
        for i in range(len(forest)):
            _grow(g, forest[i], job, simulations[i], counts[i])

    return grow_all


_grow: Any = None
