"""Solve games by sampling: the package behind the book *Games by Simulation*.

Each subpackage loads on first use, so importing this one costs next to nothing.
"""

import importlib
from types import ModuleType
from typing import TYPE_CHECKING

# Before any other module is loaded, note which version of them all is on disk.
from gamecarlo import _sources  # noqa: F401

if TYPE_CHECKING:
    from gamecarlo import (
        classroom,
        da_vinci,
        deep,
        exact,
        games,
        incan_gold,
        learning,
        montecarlo,
        regret,
        search,
        show,
    )

__all__ = [
    "classroom",
    "da_vinci",
    "deep",
    "exact",
    "games",
    "incan_gold",
    "learning",
    "montecarlo",
    "regret",
    "search",
    "show",
]


def __getattr__(name: str) -> ModuleType:
    if name in __all__:
        return importlib.import_module(f"{__name__}.{name}")
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__
