"""The experiments of chapter 9 that need no GPU: small trees, and vector lanes."""

import json
import os
import subprocess
import sys
import time
from pathlib import Path
from statistics import median
from typing import Any

import numpy as np

from booktools import chromium
from gamecarlo import games, montecarlo, search
from gamecarlo.da_vinci.timing.experiments import study_problem
from gamecarlo.search.devices import SOFTWARE_SWITCH, find_device
from gamecarlo.search.engine.forest import grow_forest, new_headers
from gamecarlo.search.engine.interface import BUDGET, COUNTER, STRIDE
from gamecarlo.search.engine.kernels import KERNELS

DEEP = 2_048  # simulations in the one tree that every forest plays against


def four_match(simulations: int, trees: int, deals: int) -> dict[str, Any]:
    """A forest's score at Connect Four. `first` lets a test replay the first deals."""
    players = {
        "forest": search.searcher(simulations, trees=trees),
        "one tree": search.searcher(DEEP, trees=1),
    }
    result = montecarlo.tournament(games.connect_four(), players, deals, rng=2)
    found, first = result.estimates["forest"], result.payoffs["forest"][:4].tolist()
    played = {"simulations": simulations, "trees": trees, "deals": deals}
    return {"match": played, "mean": found.mean, "se": found.se, "first": first}


def four_trees() -> dict[str, Any]:
    return {
        "2,048 simulations in all": [four_match(DEEP, k, 300) for k in (1, 8, 64, 512)],
        "32 in each tree": [four_match(32 * k, k, 300) for k in (1, 8, 64, 256, 2_048)],
    }


def vector_lanes() -> dict[str, Any]:
    """Time the GPU's kernels on two programs that run them on a CPU's vector lanes."""
    mesa = next(Path("/usr/share/vulkan/icd.d").glob("lvp_icd*.json"), None)
    if not (mesa and (chromiums := chromium.swiftshader())):
        sys.exit("This needs Linux, with Chromium and Mesa's Vulkan drivers.")
    results = {}
    for name, driver, width in ("SwiftShader", chromiums, 4), ("lavapipe", mesa, 8):
        environment = os.environ | {
            "VK_ICD_FILENAMES": str(driver),
            SOFTWARE_SWITCH: "1",
        }
        command = [sys.executable, "-m", __name__, str(width)]  # one driver a process
        results[name] = json.loads(subprocess.check_output(command, env=environment))
    return results


def time_lanes(width: int, groups: int = 256, simulations: int = 16) -> dict[str, Any]:
    """The CPU's seconds for many groups of lanes, with 1, 2, ... of each at work.

    Every lane at work has the same budget. Under "same seed", all of a group's lanes
    play the same games.
    """
    problem, device, trees = study_problem(), find_device("webgpu"), groups * width

    def seconds(variant: str, working: int, seed: int) -> float:
        headers = new_headers(trees, trees * simulations, np.random.default_rng(seed))
        by_group = headers.reshape(groups, width, -1)
        by_group[:, working:, BUDGET] = 0
        if variant == "same seed":
            by_group[..., [COUNTER, STRIDE]] = by_group[:, :1, [COUNTER, STRIDE]]
        kernel, started = (
            variant if variant in KERNELS else "plain",
            time.process_time(),
        )
        grow_forest(problem, headers, device=device, kernel=kernel)
        return time.process_time() - started

    cases = [
        (v, k) for v in ("plain", "aligned", "same seed") for k in range(1, width + 1)
    ]
    runs = [[seconds(*case, seed) for case in cases] for seed in range(10)][
        1:
    ]  # compiled
    times: dict[str, list[float]] = {}
    for (variant, _), taken in zip(cases, zip(*runs, strict=True), strict=True):
        times.setdefault(variant, []).append(round(median(taken), 4))
    return {"adapter": device.name, "lanes": width, "seconds": times}


if __name__ == "__main__":
    print(json.dumps(time_lanes(int(sys.argv[1]))))
