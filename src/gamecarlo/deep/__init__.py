"""Deep CFR, and its union with tree search. Only training needs JAX."""

from typing import TYPE_CHECKING

from gamecarlo._lazy import lazy_names
from gamecarlo.deep.networks import Network, load_network
from gamecarlo.deep.traversal import DeepRun, deep_cfr

if TYPE_CHECKING:
    from gamecarlo.incan_gold import (
        learned_policy,
        searching_player,
        shipped,
        train_incan_gold,
    )

# These belong to the case studies, which load only when one of them is used.
__getattr__, __dir__ = lazy_names(
    __name__,
    {
        "gamecarlo.incan_gold": [
            "learned_policy",
            "searching_player",
            "shipped",
            "train_incan_gold",
        ]
    },
)

__all__ = [
    "DeepRun",
    "Network",
    "deep_cfr",
    "learned_policy",
    "load_network",
    "searching_player",
    "shipped",
    "train_incan_gold",
]
