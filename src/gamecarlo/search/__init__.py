"""Monte Carlo tree search: readable for any game, and compiled for Da Vinci Code."""

from typing import TYPE_CHECKING

from gamecarlo._lazy import lazy_names
from gamecarlo.search.readable import uct
from gamecarlo.search.results import Search
from gamecarlo.search.simultaneous import regret_search

if TYPE_CHECKING:
    from gamecarlo.da_vinci import (
        Study,
        Warp,
        has_gpu,
        likeliest_guesser,
        lockstep,
        mcts,
        random_guesser,
        readable_mcts,
        searcher,
        studies,
        study,
    )

# These belong to the case studies, which load only when one of them is used.
__getattr__, __dir__ = lazy_names(
    __name__,
    {
        "gamecarlo.da_vinci": [
            "Study",
            "Warp",
            "has_gpu",
            "likeliest_guesser",
            "lockstep",
            "mcts",
            "random_guesser",
            "readable_mcts",
            "searcher",
            "studies",
            "study",
        ]
    },
)

__all__ = [
    "Search",
    "Study",
    "Warp",
    "has_gpu",
    "likeliest_guesser",
    "lockstep",
    "mcts",
    "random_guesser",
    "readable_mcts",
    "regret_search",
    "searcher",
    "studies",
    "study",
    "uct",
]
