"""Estimate by playing: samples, intervals, the bootstrap and variance reduction."""

from typing import TYPE_CHECKING

from gamecarlo._lazy import lazy_names
from gamecarlo.montecarlo.grid import sweep
from gamecarlo.montecarlo.intervals import Estimate, estimate, running_estimate
from gamecarlo.montecarlo.matches import Tournament, tournament
from gamecarlo.montecarlo.resampling import bootstrap, bootstrap_means
from gamecarlo.montecarlo.sampling import sample_payoffs
from gamecarlo.montecarlo.simulator import Simulator
from gamecarlo.montecarlo.variance import (
    antithetic,
    common_random_numbers,
    control_variate,
    importance,
    stratified,
)

if TYPE_CHECKING:
    from gamecarlo.incan_gold import against_exact, baselines

# These belong to the case studies, which load only when one of them is used.
__getattr__, __dir__ = lazy_names(
    __name__, {"gamecarlo.incan_gold": ["against_exact", "baselines"]}
)

__all__ = [
    "Estimate",
    "Simulator",
    "Tournament",
    "against_exact",
    "antithetic",
    "baselines",
    "bootstrap",
    "bootstrap_means",
    "common_random_numbers",
    "control_variate",
    "estimate",
    "importance",
    "running_estimate",
    "sample_payoffs",
    "stratified",
    "sweep",
    "tournament",
]
