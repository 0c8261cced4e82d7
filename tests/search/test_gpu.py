"""The CUDA code: simulated, compiled, and run on a GPU if there is one."""

import os
import subprocess
import sys
from importlib.util import find_spec

import pytest
from support import missing

from gamecarlo import games, search

SAME_COUNTS = """
from gamecarlo import games, search
for players, switches in (2, {}), (3, {"merge_samples": False, "playout": "random"}):
    view = games.DaVinciCode(players).deal(rng=players).view(0)
    cpu = search.mcts(view, SIMULATIONS, 2, trees=TREES, rng=1, **switches)
    for kernel in ("plain", "aligned", "refill"):
        options = {"trees": TREES, "kernel": kernel, "rng": 1, **switches}
        assert search.mcts(view, SIMULATIONS, device="gpu", **options) == cpu
        print(kernel)
"""
# Compiling one device function for another asks the driver which GPU it is for.
TO_PTX = """
import types
import numba.cuda.dispatcher
from numba import cuda, int32, int64, typeof
from numba.types import Tuple
from gamecarlo import games
from gamecarlo.search.engine.cuda import thread_function
from gamecarlo.search.problem import encode, settings
t4 = types.SimpleNamespace(compute_capability=(7, 5))
numba.cuda.dispatcher.get_current_device = lambda: t4
program, job, *_ = encode(games.DaVinciCode().deal(rng=1).view(0), settings())
trees = Tuple((int32[:, ::1], int32[:, :, ::1], int32[:, :, ::1]))
arguments, sizes = (trees, typeof(tuple(job)), int64), (len(job.state), len(job.moves))
kernels = [(thread_function(program, k, *sizes), arguments) for k in KERNELS]
for function, arguments in kernels:
    ptx = cuda.compile_ptx(function, arguments, cc=(7, 5), device=False)[0]
    assert ".entry" in ptx and ".f32" not in ptx and ".f64" not in ptx
    print(len(ptx))
"""


def run(code, **environment):
    done = subprocess.run(
        [sys.executable, "-c", code],
        env=os.environ | environment,
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stderr
    return done.stdout.split()


def test_the_simulator_gives_the_cpus_counts():
    code = "SIMULATIONS, TREES = 150, 67" + SAME_COUNTS
    code += """
view = games.DaVinciCode(numbers=3, hand=2).view("B1 W2", "W? B?", drawn="W0")
assert search.mcts(view, 300, device="gpu", rng=1) == search.mcts(view, 300, rng=1)
try:
    search.study(1)
except ValueError as error:
    print("simulator" in str(error))
"""
    assert run(code, NUMBA_ENABLE_CUDASIM="1")[5:] == ["refill", "True"]


def test_every_kernel_compiles_to_integer_ptx():
    if not find_spec("numba_cuda"):
        missing("numba-cuda is not installed (python tasks.py gpu)")
    sizes = run("KERNELS = 'plain', 'aligned', 'refill'" + TO_PTX)
    assert len(set(sizes)) == 3


def test_a_gpu_gives_the_cpus_counts_or_its_absence_is_an_error():
    if search.has_gpu():
        assert len(run("SIMULATIONS, TREES = 600_001, 2_000" + SAME_COUNTS)) == 6
    else:
        with pytest.raises(ValueError, match="needs an NVIDIA GPU"):
            search.mcts(games.DaVinciCode().deal(rng=1).view(0), 5, device="gpu")
        with pytest.raises(ValueError, match="needs an NVIDIA GPU"):
            search.study(1, "gpu")
