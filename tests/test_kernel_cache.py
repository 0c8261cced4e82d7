"""A kernel comes from today's source, whatever state its cache is in."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import gamecarlo

OUTER = """
from gamecarlo._compiled import kernel
from gamecarlo.inner import answer

@kernel
def ask():
    return answer()
"""
INNER = "from numba import njit\n@njit\ndef answer():\n    return {}\n"
ASK = """
from gamecarlo.outer import ask
print(ask(), "loaded" if ask.stats.cache_hits else "compiled")
"""


@pytest.fixture
def package(tmp_path):
    """A copy of the package, with a small kernel that calls into another file."""
    unwanted = shutil.ignore_patterns("__pycache__", "data")
    copy = tmp_path / "gamecarlo"
    shutil.copytree(Path(gamecarlo.__file__).parent, copy, ignore=unwanted)
    (copy / "outer.py").write_text(OUTER)
    (copy / "inner.py").write_text(INNER.format(1))
    return copy


def run(package, code=ASK, **environment):
    kept = {k: v for k, v in os.environ.items() if k != "NUMBA_CACHE_DIR"}
    command = [sys.executable, "-B", "-c", code]
    options = {"cwd": package.parent, "env": kept | environment, "text": True}
    done = subprocess.run(command, capture_output=True, **options)
    assert done.returncode == 0, done.stderr
    return done.stdout.strip()


def test_an_edit_to_a_called_function_reaches_the_kernel(package):
    assert [run(package), run(package)] == ["1 compiled", "1 loaded"]
    (package / "inner.py").write_text(INNER.format(2))
    assert run(package) == "2 compiled"
    assert len(list(package.rglob("*.nbc"))) == 1, "the stale file is removed"


def test_cfr_notices_a_broken_sweep(package):
    code = (
        "from gamecarlo import games, regret; print(regret.cfr(games.kuhn_poker(), 9))"
    )
    before, sweeps = run(package, code), package / "exact" / "sweeps.py"
    sweeps.write_text(sweeps.read_text().replace("] += ", "] -= "))
    assert run(package, code) != before


def test_old_code_in_memory_is_not_kept_under_the_new_sources_name(package):
    edit = f"open('gamecarlo/inner.py', 'w').write({INNER.format(22)!r})"
    assert run(package, f"import gamecarlo.inner; {edit}{ASK}") == "1 compiled"
    assert run(package) == "22 compiled"


@pytest.mark.parametrize(("ending", "kept"), [("nbi", 0), ("nbc", 0), ("nbc", 0.5)])
def test_a_truncated_file_is_replaced(package, ending, kept):
    run(package)
    [file] = package.rglob(f"*.{ending}")
    os.truncate(file, int(kept * file.stat().st_size))
    assert [run(package), run(package)] == ["1 compiled", "1 loaded"]


def test_with_nowhere_to_write_the_kernel_compiles(package):
    """A file in place of each folder stops even root."""
    (blocked := package / "__pycache__").touch()
    homes = dict.fromkeys(("HOME", "XDG_CACHE_HOME"), str(blocked))
    assert run(package, **homes) == "1 compiled"


def test_on_a_full_disk_the_kernel_compiles(package):
    pytest.importorskip("resource")
    full = "import resource; resource.setrlimit(resource.RLIMIT_FSIZE, (1_000, 1_000))"
    assert run(package, full + ASK) == "1 compiled"
    assert [run(package), run(package)] == ["1 compiled", "1 loaded"]
