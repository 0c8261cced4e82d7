"""Solve games by minimizing regret: regret matching on tables, and CFR on trees."""

from typing import TYPE_CHECKING

from gamecarlo._lazy import lazy_names
from gamecarlo.regret.files import load_profile, save_profile
from gamecarlo.regret.matching import Matching, match, regret_matching
from gamecarlo.regret.recursion import cfr_steps
from gamecarlo.regret.solvers import cfr, sampled_cfr

if TYPE_CHECKING:
    from gamecarlo.incan_gold import incan_gold_cfr

# These belong to the case studies, which load only when one of them is used.
__getattr__, __dir__ = lazy_names(
    __name__, {"gamecarlo.incan_gold": ["incan_gold_cfr"]}
)

__all__ = [
    "Matching",
    "cfr",
    "cfr_steps",
    "incan_gold_cfr",
    "load_profile",
    "match",
    "regret_matching",
    "sampled_cfr",
    "save_profile",
]
