"""Hold a translated kernel to the Python that it came from, before it is trusted.

WGSL silently drops whatever passes 32 bits, and every graphics driver brings a compiler
of its own, with faults of its own.
"""

import numpy as np

from gamecarlo.search.devices import Device
from gamecarlo.search.engine.forest import grow_forest, new_headers
from gamecarlo.search.engine.interpreter import run_kernel
from gamecarlo.search.engine.translation.programs import shapes_of
from gamecarlo.search.problem import Problem

_agreed: set[object] = set()


def require_agreement(
    problem: Problem, device: Device, kernel: str, on_chip: bool = False
) -> None:
    """Run a small search both ways, once for each shader."""
    shader = problem.program, kernel, shapes_of(problem.job), on_chip
    if device.kind != "webgpu" or shader in _agreed:
        return
    headers = new_headers(4, 64, np.random.default_rng(0))
    found = grow_forest(problem, headers, device=device, kernel=kernel, on_chip=on_chip)
    if (found != sum(run_kernel(problem, row).counts[:-1] for row in headers)).any():
        advice = "Its graphics driver is at fault. Update that, or"
        if not problem.program.name:
            advice = (
                "Check that every number in the rules, even halfway through a sum, "
                "fits in 32 bits. If all do, the graphics driver is at fault, so"
            )
        raise ValueError(
            f"{device.name} ({device.software}) and Python give different counts for "
            f'this game. {advice} use device="cpu".'
        )
    _agreed.add(shader)
