"""A model of a GPU's warp: 32 lanes that can run only one line of code at a time.

Each lane runs the real kernel as plain Python, and we note every line that it reaches.
A *step* is a line, with the calls and the passes of the loops that led to it. Lanes
that reach the same step share it, and the others wait. So lanes that part at an `if`
meet again after it, and a loop lasts as long as its slowest lane. Every line costs one
unit, and memory costs nothing.
"""

import ast
import inspect
import sys
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache
from types import FrameType
from typing import Any

import numpy as np

from gamecarlo._checks import Array, Seed, generator, option, whole
from gamecarlo._progress import progress
from gamecarlo.da_vinci import growth, playout, targets
from gamecarlo.da_vinci.encoding import Job, encode, seedlings
from gamecarlo.da_vinci.rules.state import DaVinciView
from gamecarlo.da_vinci.settings import hands_of, settings

TASKS = {
    "descend": "sample and select",
    "guess_step": "guess",
    "other_step": "draw or place",
    "back_up": "back up",
}
Step = tuple[int, ...]


@dataclass(frozen=True, eq=False, repr=False)
class Warp:
    """`busy[step, lane]`, in order of time, and the `tasks` that the steps belong to.

    `guesses[lane, simulation]` counts the guessing moves of each playout.
    """

    busy: Array
    tasks: Array
    guesses: Array

    @property
    def use(self) -> float:
        """The share of the lanes' time that does any work."""
        return float(self.busy.mean())

    def speedup(self, lanes: int) -> float:
        """How many times one lane's work the first so many do in one lane's time."""
        busy = self.busy[:, : whole("lanes", lanes, 1, self.busy.shape[1])]
        return float(busy.sum() / busy.any(axis=1).sum())

    def __repr__(self) -> str:
        steps, lanes = self.busy.shape
        return f"<model: {lanes} lanes, {steps:,} steps, {self.use:.0%} busy>"


def in_lockstep(traces: list[set[Step]]) -> tuple[list[Step], Array]:
    """The warp runs each step that any lane needs, once."""
    steps = sorted(set().union(*traces))
    busy = [[step in trace for step in steps] for trace in traces]
    return steps, np.array(busy).T


def lockstep(
    view: DaVinciView,
    simulations: int = 4,
    *,
    lanes: int = 32,
    kernel: str = "plain",
    rng: Seed = None,
    **switches: Any,
) -> Warp:
    """Model a warp. Its lanes each run so many simulations, with `mcts`'s switches."""
    option("kernel", kernel, targets.KERNELS)
    simulations = whole("simulations", simulations, 1, 32)
    job = encode(hands_of(view), settings(**switches))
    heads = seedlings(whole("lanes", lanes, 1, 64), generator(rng))
    runs = [
        _Lane(job, head, kernel, simulations) for head in progress(heads, "Tracing")
    ]
    steps, busy = in_lockstep([run.steps for run in runs])
    calls = {call: task for run in runs for call, task in run.tasks.items()}
    tasks = [
        next((calls[step[:n]] for n in (3, 5, 7) if step[:n] in calls), "loop")
        for step in steps
    ]
    return Warp(busy, np.array(tasks), np.array([run.guesses for run in runs]))


class _Lane:
    """One run of a kernel under Python's tracer."""

    def __init__(self, job: Job, head: Array, kernel: str, simulations: int) -> None:
        self.steps: set[Step] = set()
        self.tasks: dict[Step, str] = {}
        self.guesses: list[int] = []
        self._now: Step = ()
        tree = np.zeros((2 + simulations * job.nodes_each, 8), int)
        tree[0], counts = head, np.zeros((len(job.actions), 2), int)
        arrays = job.arrays[0].tolist(), *job.arrays[1:]
        before = sys.gettrace()
        sys.settrace(self._enter)
        try:
            getattr(growth, kernel)(
                [0] * playout.WIDTH, tree, arrays, simulations, counts
            )
        finally:
            sys.settrace(before)

    def _enter(self, frame: FrameType, event: str, _: Any) -> Any:
        caller, name = self._now, frame.f_code.co_name
        loops, passes = _loops(frame.f_globals["__name__"]), dict[int, int]()
        if name in TASKS:
            self.tasks[caller] = TASKS[name]
        if name == "descend":
            self.guesses.append(0)
        elif name == "guess_step":
            self.guesses[-1] += 1

        def follow(frame: FrameType, event: str, _: Any) -> Any:
            if event == "line":
                line, step = frame.f_lineno, caller
                around = loops.get(line, ())
                if around and around[-1] == line:  # the top of a loop: another pass
                    passes[line] = passes.get(line, 0) + 1
                for top in list(passes):
                    if top in around:
                        step += (top, passes[top])
                    else:
                        del passes[top]
                self._now = (*step, line)
                self.steps.add(self._now)
            elif event == "return":
                self._now = caller
            return follow

        return follow


@cache
def _loops(module: str) -> dict[int, tuple[int, ...]]:
    """For each line, the first lines of the loops around it, outermost first."""
    found: dict[int, tuple[int, ...]] = {}
    nodes: Iterable[Any] = ast.walk(ast.parse(inspect.getsource(sys.modules[module])))
    for node in nodes:
        if isinstance(node, ast.For | ast.While):
            for line in range(node.lineno, (node.end_lineno or 0) + 1):
                found[line] = (*found.get(line, ()), node.lineno)
    return found
