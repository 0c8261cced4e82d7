"""Leduc poker to exploitability 1e-4, against OpenSpiel's C++ CFR+ and LiteEFG.

The peers are not in requirements.txt, since they do not install everywhere: run
`.venv/bin/pip install open_spiel LiteEFG` first. Each solver is timed twice over: its
iterations alone, and with its set-up, which for ours is listing the tree. Imports,
compiling and the measuring of exploitability are left out for all of them.
"""

import importlib
import io
import os
import tempfile
import time
from collections.abc import Callable
from contextlib import redirect_stdout
from statistics import median
from typing import Any, NamedTuple

from gamecarlo import games, regret

TARGET, EVERY, MOST = 1e-4, 10, 20_000  # all are graded every ten iterations


class Result(NamedTuple):
    iterations: int
    solving: float  # seconds
    set_up: float


def timed(job: Callable[[], Any]) -> tuple[Any, float]:
    start = time.perf_counter()
    return job(), time.perf_counter() - start


def until_solved(
    step: Callable[[], object], grade: Callable[[], float], set_up: float
) -> Result:
    total = 0.0
    for done in range(EVERY, MOST + 1, EVERY):
        total += timed(lambda: [step() for _ in range(EVERY)])[1]
        if grade() <= TARGET:
            return Result(done, total, set_up)
    return Result(MOST, float("inf"), set_up)


def ours() -> dict[str, Result]:
    compiling = timed(lambda: regret.cfr(games.kuhn_poker(), 1))[1]
    leduc = games.leduc_poker()
    print(f"gamecarlo compiles its kernel once, in {compiling:.1f} s")
    listing = timed(lambda: regret.cfr(leduc, 1))[1]
    results = {}
    for variant in ("cfr+", "dcfr"):
        run = regret.cfr(leduc, 5_000, variant, at=range(EVERY, 5_000, EVERY))
        needed = int(run.iterations[run.exploitability <= TARGET][0])
        runs = [regret.cfr(leduc, needed, variant, at=[]) for _ in range(7)]
        results[variant] = Result(
            needed, median(run.seconds[-1] for run in runs), listing
        )
    return results


def open_spiel(pyspiel: Any) -> Result:
    game = pyspiel.load_game("leduc_poker")
    solver, building = timed(lambda: pyspiel.CFRPlusSolver(game))
    return until_solved(
        solver.evaluate_and_update_policy,
        lambda: pyspiel.exploitability(game, solver.average_policy()),
        building,
    )


def lite_efg(pyspiel: Any, name: str) -> Result:
    library = importlib.import_module("LiteEFG")

    def set_up() -> tuple[Any, Any]:
        graph = importlib.import_module(f"LiteEFG.baselines.{name}").graph()
        game = library.OpenSpielEnv(pyspiel.load_game("leduc_poker"), "Enumerate")
        game.set_graph(graph)
        return graph, game

    with redirect_stdout(io.StringIO()):
        (graph, game), building = timed(set_up)
    own_average = name == "DCFR"  # the others leave the averaging to the environment
    answer = graph.current_strategy(*["average-iterate"] * own_average)
    kind = "default" if own_average else "linear-avg-iterate"

    def step() -> None:
        graph.update_graph(game)
        if not own_average:
            game.update_strategy(answer)

    return until_solved(
        step, lambda: sum(game.exploitability(answer, kind)) / 2, building
    )


def main() -> None:
    try:
        pyspiel = importlib.import_module("pyspiel")
        importlib.import_module("LiteEFG")
    except ImportError:
        print("Leduc: skipped, for want of its peers. pip install open_spiel LiteEFG")
        return
    with tempfile.TemporaryDirectory() as cache:
        os.environ["NUMBA_CACHE_DIR"] = cache
        results = {f"gamecarlo {name}": found for name, found in ours().items()}
    base = results["gamecarlo cfr+"]  # the algorithm that all three libraries have
    for name in ("CFRplus", "DCFR", "PCFR"):
        results[f"LiteEFG {name}"] = lite_efg(pyspiel, name)
    results["OpenSpiel CFR+"] = open_spiel(pyspiel)
    for name, (iterations, solving, set_up) in results.items():
        alone, whole = (
            solving / base.solving,
            (solving + set_up) / (base.solving + base.set_up),
        )
        print(
            f"  {name}: {iterations:,} iterations in {solving:.3f} s, {alone:,.1f} "
            f"times our CFR+; with {set_up:.2f} s of set-up, {whole:,.1f} times"
        )


if __name__ == "__main__":
    main()
