"""The experiments of chapter 9 that need no GPU: small trees, and vector lanes."""

import json
import os
import subprocess
import sys
import time
from pathlib import Path
from typing import Any

import numpy as np

from booktools import chromium
from gamecarlo import games, montecarlo, search
from gamecarlo.da_vinci.timing.experiments import VIEW
from gamecarlo.search.devices import SOFTWARE_SWITCH, find_device
from gamecarlo.search.engine.forest import grow_forest, new_headers
from gamecarlo.search.engine.interface import BUDGET
from gamecarlo.search.engine.kernels import KERNELS
from gamecarlo.search.problem import encode, settings

RULES: dict[str, dict[str, Any]] = {
    "full rules": {},
    "must stop": {"must_stop": True, "depth": 4},
}
SPACINGS = (1, 2, 4, 8, 16, 32)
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


def time_lanes(width: int, trees: int = 1_024, simulations: int = 16) -> dict[str, Any]:
    """The CPU's seconds for one search, on an adapter with so many lanes.

    Every case runs the same number of trees. With a spacing of k, only one lane in k is
    given one. Under "same seed", the lanes of a vector all play the same games.
    """
    device = find_device("webgpu")

    def seconds(rules: str, variant: str, spacing: int, seed: int) -> float:
        working = new_headers(trees, trees * simulations, np.random.default_rng(seed))
        if variant == "same seed":
            working = working[::width].repeat(width, axis=0)
        headers = working.repeat(spacing, axis=0)
        headers[np.arange(len(headers)) % spacing > 0, BUDGET] = 0
        problem = encode(VIEW, settings(playout="random", **RULES[rules]))
        kernel = variant if variant in KERNELS else "plain"
        started = time.process_time()
        grow_forest(problem, headers, device=device, kernel=kernel)
        return time.process_time() - started

    cases = [(r, variant, 1) for r in RULES for variant in (*KERNELS, "same seed")]
    cases += [("full rules", "plain", spacing) for spacing in SPACINGS[1:]]
    runs = [[seconds(*case, seed) for case in cases] for seed in range(12)]
    medians = np.median(runs[1:], axis=0).round(4)  # the first run also compiles
    times = dict(zip(cases, medians.tolist(), strict=True))
    return {
        "adapter": device.name,
        "lanes": width,
        "by spacing": {k: times["full rules", "plain", k] for k in SPACINGS},
        **{r: {v: times[r, v, 1] for v in (*KERNELS, "same seed")} for r in RULES},
    }


if __name__ == "__main__":
    print(json.dumps(time_lanes(int(sys.argv[1]))))
