"""The timing study as a widget, which runs on the computer of the page's reader."""

import base64
import gzip
import json
from importlib.resources import files
from typing import Any

import numpy as np

from gamecarlo._checks import between
from gamecarlo.da_vinci.timing import experiments, records
from gamecarlo.search.engine import interface, pacing
from gamecarlo.search.engine.forest import NODES, grow_forest, new_headers
from gamecarlo.search.engine.translation import programs
from gamecarlo.show.widgets import Widget

MOST_CORES = 32  # that the page will use


def measure_this_computer(seconds: float = 50) -> Widget:
    """Make a button that runs chapter 9's timing study in the reader's browser.

    The search is translated to JavaScript for the CPU's cores, and to WGSL for the GPU.
    The page first checks that both give the counts that Python gives. It then draws
    each curve as it is measured, and offers a record that `search.studies` reads.

    Parameters
    ----------
    seconds : float, default 50
        About how long the timings take, besides compiling, from 1 to 600.

    Returns
    -------
    Widget
        It works on a web page, with no Python running, and in a notebook.

    Examples
    --------
    >>> from gamecarlo import da_vinci
    >>> widget = da_vinci.measure_this_computer()
    """
    content = json.dumps(page_study(between("seconds", seconds, 1, 600)))
    compressed = gzip.compress(content.encode(), mtime=0)  # to a fifth of its size
    return Widget(
        "measure", [{"study": base64.b64encode(compressed).decode()}], __package__
    )


def page_study(seconds: float) -> dict[str, Any]:
    """All that web/measure.js and web/worker.js need: the programs, and the plan."""
    problem, scale = experiments.study_problem(), seconds / 400
    program, shapes = problem.program, programs.shapes_of(problem.job)
    headers = new_headers(70, 70 * 12, np.random.default_rng(0))
    variants = experiments.VARIANTS.items()
    shaders = {name: f"{v.kernel} {v.on_chip}" for name, v in variants}
    return {
        "worker": (files(__package__) / "web" / "worker.js").read_text("utf-8"),
        "engine": {
            "javascript": programs.javascript(program, shapes),
            "wgsl": {
                shaders[name]: programs.wgsl(program, v.kernel, shapes, v.on_chip)
                for name, v in variants
            },
            "job": programs.packed(problem.job).tolist(),
            "rows": len(problem.actions) + 1,
            "mostNodes": NODES,
            "lanes": programs.LANES,
            "layout": {
                name: getattr(interface, name)
                for name in (
                    "COUNTER",
                    "STRIDE",
                    "BUDGET",
                    "HEADER_FIELDS",
                    "NODE_FIELDS",
                )
            },
            "pacing": [
                pacing.TARGET,
                pacing.LONGEST,
                pacing.FIRST_TREES,
                pacing.MOST_GROWTH,
            ],
        },
        "variants": {
            name: {"shader": shaders[name], "sameSeed": v.same_seed}
            for name, v in variants
        },
        "check": {
            "headers": headers.ravel().tolist(),
            "counts": grow_forest(problem, headers).ravel().tolist(),
        },
        "cpuPlans": [  # by the number of cores, from 1
            [series._asdict() for series in experiments.cpu_series(cores, scale)]
            for cores in range(1, MOST_CORES + 1)
        ],
        "gpuPlan": [series._asdict() for series in experiments.gpu_series(scale)],
        "seconds": seconds,
        "runs": [experiments.FEWEST_RUNS, experiments.RUNS],
        "record": {"format": records.FORMAT, "version": records.VERSION},
    }
