import json
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

from gamecarlo import da_vinci, games, search, show
from gamecarlo.da_vinci.timing import experiments
from gamecarlo.da_vinci.timing.warp import in_lockstep
from gamecarlo.search.devices import Device
from gamecarlo.search.engine.forest import grow_forest, new_headers
from gamecarlo.search.engine.translation.programs import shapes_of, wgsl

VIEW = games.DaVinciCode(numbers=6).view("B1 W4", "B? W? W?", drawn="W0")
VERSION_1 = Path(__file__).parent / "study-v1.json"
BARE = """
import runpy, sys
for name in "scipy pandas matplotlib tqdm cloudpickle ipywidgets wgpu".split():
    sys.modules[name] = None
import gamecarlo._progress
gamecarlo._progress.PATIENCE = 0
runpy.run_module("gamecarlo.search", run_name="__main__")
"""


def test_the_command_needs_only_numpy_and_numba(tmp_path):
    command = [sys.executable, "-c", BARE, tmp_path, "--seconds=1", "--device=cpu"]
    subprocess.run(command, check=True)
    [record] = search.studies(tmp_path)
    assert record.gpu is None and record.curves("warps", "gpu") == {}
    for name in ("budget", "threads", "weak"):
        curve = record.curves(name, "cpu")["plain"]
        assert len(curve.rate) >= 2 and (curve.rate > 0).all()


@pytest.mark.parametrize("slowness", [1, 30, 100])
def test_the_whole_plan_keeps_to_its_time(monkeypatch, slowness):
    """On a made-up clock, with a made-up GPU."""
    clock = [0.0]

    def measure(device, variant, point, seed, pace):
        workers = min(point.threads, 2 if device.kind == "cpu" else 50_000)
        each = slowness * (3e-6 if device.kind == "cpu" else 3e-4)
        clock[0] += (taken := 1e-3 + point.simulations * each / workers)
        return taken

    monkeypatch.setattr(experiments, "measure", measure)
    monkeypatch.setattr(experiments, "has_gpu", lambda: True)
    monkeypatch.setattr(experiments, "find_device", lambda _: Device("cuda", "none", 0))
    monkeypatch.setattr(experiments, "cores", lambda: 2)
    monkeypatch.setattr(experiments.time, "monotonic", lambda: clock[0])
    record = search.study()
    assert clock[0] < 440 or slowness == 100
    assert all(c.threads[-1] > 32 for c in record.curves("threads", "gpu").values())
    assert record.curves("threads", "cpu")["plain"].threads[-1] > 2
    assert len({t[:2] for t in record.timings}) == 7
    if slowness == 1:
        assert np.median([len(t.seconds) for t in record.timings]) == 5
        assert min(len(t.seconds) for t in record.timings) >= 2
        assert record.curves("budget", "cpu")["plain"].simulations[-1] == 10**7
        assert record.curves("warps", "gpu")["aligned"].threads[-1] == 32 * 8192


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_version_1_record_opens_whole(tmp_path, encoding):
    [record] = search.studies(VERSION_1)
    assert record.curves("weak", "cpu")["plain"].rate.tolist() == [400, 500]
    record.save(path := tmp_path / "a.json")
    assert json.loads(path.read_text()) == json.loads(VERSION_1.read_text())
    path.write_text(path.read_text(), encoding=encoding, newline="\r\n")
    assert search.studies(path) == [record]


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('"version": 1', '"version": 2', "upgrade"),
        ("gamecarlo study", "other", "not a gamecarlo study"),
        ('"cores"', '"kernels"', "lacks 'cores'"),
        ("[0.2, 0.3]", "[]", "damaged: seconds"),
        ("]}\n]}", "", "not a readable"),
    ],
)
def test_a_damaged_record(tmp_path, old, new, message):
    (tmp_path / "study.json").write_text(VERSION_1.read_text().replace(old, new))
    with pytest.raises(ValueError, match=message):
        search.studies(tmp_path)


def test_a_record_made_in_a_checkout_of_the_first_release_is_found(monkeypatch):
    shipped = search.studies()
    monkeypatch.setattr("gamecarlo.da_vinci.timing.records.FORMER", VERSION_1.parent)
    assert search.studies() == [*shipped, *search.studies(VERSION_1)]


def test_an_imitation_of_a_gpu_is_never_recorded_as_one(webgpu):
    if not webgpu.imitation:
        pytest.skip("this computer has a real GPU")
    assert not search.has_gpu() and search.study(0.2).gpu is None
    with pytest.raises(ValueError, match="only imitates a GPU"):
        search.study(0.2, "webgpu")


def test_the_on_chip_control_moves_most_accesses_and_changes_no_count(webgpu):
    accesses = da_vinci.memory_accesses(VIEW, 30, playout="random", rng=0)
    assert accesses["game"] > 0.75 * sum(accesses.values())
    problem = experiments.study_problem()
    shader = wgsl(problem.program, "plain", shapes_of(problem.job), on_chip=True)
    assert "var<workgroup> game" in shader and "var<private> game" not in shader
    headers = new_headers(70, 900, np.random.default_rng(0))
    found = grow_forest(problem, headers, device=webgpu, kernel="plain", on_chip=True)
    assert (found == grow_forest(problem, headers)).all()


def test_lanes_share_the_steps_that_they_both_need():
    steps, busy = in_lockstep([{(1,), (2,), (4,)}, {(1,), (3,), (4,)}])
    assert steps == [(1,), (2,), (3,), (4,)]
    assert busy.T.tolist() == [[1, 1, 0, 1], [1, 0, 1, 1]]


def test_the_model_on_real_traces():
    assert search.lockstep(VIEW, lanes=1, rng=0).use == 1
    warps = {
        k: search.lockstep(VIEW, 3, lanes=8, kernel=k, rng=0)
        for k in ("plain", "aligned", "refill")
    }
    plain, aligned = warps["plain"], warps["aligned"]
    assert all((warp.guesses == plain.guesses).all() for warp in warps.values())
    assert aligned.busy.sum() == pytest.approx(plain.busy.sum(), rel=0.03)
    assert 1 / 8 < plain.use < aligned.use < 1
    assert plain.speedup(8) == pytest.approx(8 * plain.use)
    assert plain.busy[plain.tasks == "back up"].all()  # the lanes meet again
    assert len(show.warp_explorer(warps).cases) == len(show.busy_lanes(warps).axes) == 3
