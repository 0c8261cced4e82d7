"""The package as a whole: its start-up and its examples."""

import doctest
import importlib
import math
import os
import pkgutil
import re
import subprocess
import sys
from importlib.util import find_spec

import pytest
from support import missing

import gamecarlo
from booktools import ROOT

MODULES = [m.name for m in pkgutil.walk_packages(gamecarlo.__path__, "gamecarlo.")]
NEED_EXTRAS = {
    "gamecarlo.deep.fitting": ("jax", "optax"),
    "gamecarlo.deep.traversal": ("jax", "optax"),
    "gamecarlo.incan_gold.training": ("jax", "optax"),
}


def run(*command, cwd=None):
    environment = {k: v for k, v in os.environ.items() if k != "PYTHONPATH"}
    done = subprocess.run(
        command, cwd=cwd, env=environment, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def test_heavy_libraries_load_only_when_needed():
    code = """
import sys, gamecarlo
assert "numpy" not in sys.modules
gamecarlo.games, gamecarlo.exact, gamecarlo.montecarlo, gamecarlo.learning
gamecarlo.regret, gamecarlo.search, gamecarlo.deep, gamecarlo.classroom
gamecarlo.incan_gold.solve_incan_gold, gamecarlo.da_vinci.hidden_hands
print(sorted({"jax", "numba", "matplotlib", "pandas", "scipy"} & set(sys.modules)))
"""
    assert run(sys.executable, "-c", code).strip() == "[]"


@pytest.mark.parametrize("module", MODULES)
def test_the_examples_in_docstrings(module, tmp_path, monkeypatch):
    for extra in NEED_EXTRAS.get(module, ()):
        if not find_spec(extra):
            missing(f"{extra} is not installed (python tasks.py deep, or gpu)")
    monkeypatch.chdir(tmp_path)  # some write files
    monkeypatch.setattr("gamecarlo._progress.PATIENCE", math.inf)
    assert doctest.testmod(importlib.import_module(module)).failed == 0


def test_the_readme_example_prints_what_it_says(capsys):
    readme = (ROOT / "README.md").read_text(encoding="utf-8")
    found = re.search(r"```python\n(.*?)```\s+```text\n(.*?)```", readme, re.S)
    exec(found[1], {})
    assert capsys.readouterr().out == found[2]
