"""The CUDA code: simulated, compiled, and run on a GPU if there is one."""

import os
import subprocess
import sys
from importlib.util import find_spec
from types import SimpleNamespace

import pytest
from support import missing

from gamecarlo import games, search
from gamecarlo.search import devices

SAME_COUNTS = """
import numpy as np
from gamecarlo import games, search
from gamecarlo.search.devices import find_device
from gamecarlo.search.engine.forest import grow_forest, new_headers
from gamecarlo.search.problem import encode, settings
from release.seeded import huge_view
for view, switches in [
    (games.DaVinciCode().deal(rng=2).view(0), {}),
    (huge_view(), {"merge_samples": False, "playout": "random"}),
    (games.connect_four().root(), {}),
]:
    cpu = search.mcts(view, SIMULATIONS, 2, trees=TREES, rng=1, **switches)
    for kernel in ("plain", "aligned", "refill"):
        options = {"trees": TREES, "kernel": kernel, "rng": 1, **switches}
        assert search.mcts(view, SIMULATIONS, device="cuda", **options) == cpu
        print(kernel)
problem = encode(view, settings())
headers = new_headers(TREES, SIMULATIONS, np.random.default_rng(0))
on_chip = grow_forest(problem, headers, device=find_device("cuda"), on_chip=True)
assert (on_chip == grow_forest(problem, headers)).all()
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
trees = Tuple((int32[:, ::1], int32[:, :, ::1], int32[:, :, ::1]))
code, four = games.DaVinciCode().deal(rng=1).view(0), games.connect_four().root()
for view, kernel, on_chip in [
    (code, "plain", False), (code, "aligned", False), (code, "refill", False),
    (code, "plain", True), (four, "aligned", False),
]:
    program, job, *_ = encode(view, settings())
    function = thread_function(program, kernel, len(job.state), len(job.moves), on_chip)
    arguments = trees, typeof(tuple(job)), int64, int64, int64
    ptx = cuda.compile_ptx(function, arguments, cc=(7, 5), device=False)[0]
    assert ".entry" in ptx and ".f32" not in ptx and ".f64" not in ptx
    assert ("ld.shared" in ptx) == on_chip != ("ld.local" in ptx)
    assert "popc" in ptx or view is four
    print(len(ptx))
"""


def run(code, **environment):
    done = subprocess.run(
        [sys.executable, "-c", code],
        env=os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)} | environment,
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
    assert run(code, NUMBA_ENABLE_CUDASIM="1")[8:] == ["refill", "True"]


def test_every_kernel_compiles_to_integer_ptx():
    if not find_spec("numba_cuda"):
        missing("numba-cuda is not installed (python tasks.py gpu)")
    sizes = run(TO_PTX)
    assert len(set(sizes)) == 5


def test_a_gpu_gives_the_cpus_counts_or_its_absence_is_an_error():
    try:
        search.mcts(games.connect_four().root(), 5, device="cuda")
    except ValueError as error:
        assert "needs an NVIDIA GPU" in str(error)
        with pytest.raises(ValueError, match="needs an NVIDIA GPU"):
            search.study(1, "cuda")
    else:
        assert len(run("SIMULATIONS, TREES = 600_001, 2_000" + SAME_COUNTS)) == 9


def test_a_driver_with_a_numpy_that_is_too_new_is_no_gpu(monkeypatch):
    def fails(signature):
        raise AttributeError("module 'numpy' has no attribute 'row_stack'")

    fake = SimpleNamespace(is_available=lambda: True, jit=fails)
    monkeypatch.setattr("numba.cuda", fake, raising=False)
    monkeypatch.setattr("numpy.__version__", "2.5.0")
    devices._compile_something.cache_clear()
    with pytest.raises(
        ValueError, match="not work with NumPy 2.5.0.*row_stack.*numpy<2.5"
    ):
        devices.find_device("cuda")
