"""The parts of the compiled search, run as plain Python."""

from collections import Counter

import numpy as np
import pytest
from scipy.stats import chisquare

from gamecarlo import exact, games
from gamecarlo.da_vinci.encoding import move_number
from gamecarlo.search.engine import pacing, tree
from gamecarlo.search.engine.forest import new_headers
from gamecarlo.search.engine.integers import random_below
from gamecarlo.search.engine.interface import (
    NODE_FIELDS,
    ROOT,
    SIZE,
    VISITS,
    Game,
    Job,
    Tree,
)
from gamecarlo.search.engine.interpreter import run_kernel
from gamecarlo.search.engine.kernels import KERNELS
from gamecarlo.search.engine.linking import link
from gamecarlo.search.problem import encode, settings
from gamecarlo.search.readable import Node, random_source, select

VIEW = games.DaVinciCode(jokers=False).view("B1 W4", "B? W?", drawn="W6")
C = 0.7


def cases(moves):
    """Counts for each move, and the move whose bound is clearly the highest."""
    rng = np.random.default_rng(0)
    for _ in range(400):
        visits = rng.integers(1, 6, moves) ** 2
        wins, offers = rng.integers(visits), visits + rng.integers(3, size=moves)
        bounds = wins / visits + C * np.sqrt(np.log(offers + 1) / visits)
        if np.diff(np.sort(bounds))[-1] > 1e-3:
            yield np.transpose([visits, wins, offers]).tolist(), bounds.argmax()


def test_the_readable_search_chooses_by_the_formula():
    board = games.tic_tac_toe().root()
    for counts, best in cases(9):
        node = Node(children={(0, a): Node(*row) for a, row in enumerate(counts)})
        assert select(node, board, C, random_source(0))[0] == best


def fresh(problem, nodes):
    """A game to play in, and a tree that holds only its root."""
    game = Game(
        problem.job.state.tolist(), problem.job.moves.tolist(), [5, 987_654_321]
    )
    return game, Tree({SIZE: ROOT + 1}, np.zeros((nodes, NODE_FIELDS), int), None)


def test_the_integer_search_chooses_by_the_formula():
    problem = encode(VIEW, settings(exploration=C))
    select_child = link(tree.select_child, problem.program)
    for counts, best in cases(len(problem.actions)):
        (game, grown), children = fresh(problem, 2 + len(counts)), []
        for action, (visits, wins, offers) in zip(problem.actions, counts, strict=True):
            key = tree.make_key(move_number(VIEW, action), 0)
            children.append(child := tree.add_child(grown, ROOT, key))
            grown.nodes[child, VISITS:] = visits, wins, offers, wins * 65536 // visits
        assert (
            select_child(game, grown.nodes, ROOT, problem.job.bonus) == children[best]
        )


def test_each_world_is_drawn_equally_often_and_has_its_own_subtree():
    problem = encode(VIEW, settings(merge_samples=False))
    sample_world = link(tree.sample_world, problem.program)
    (game, grown), seen = fresh(problem, 1_000), Counter()
    job = Job._make(x.astype(int) for x in problem.job)
    for _ in range(4_000):
        seen[sample_world(game, grown, job), *game.state] += 1
    assert len({x[0] for x in seen}) == len(seen) == exact.hidden_hands(VIEW).count
    assert chisquare(list(seen.values())).pvalue > 1e-4


@pytest.mark.parametrize("stride", [1, 3, 2**30 + 1, 1_234_567])
def test_random_numbers_are_uniform_in_pairs(stride):
    rng = [0, stride]
    pairs = Counter((random_below(rng, 7), random_below(rng, 6)) for _ in range(9_000))
    assert len(pairs) == 42 and chisquare(list(pairs.values())).pvalue > 1e-4


@pytest.mark.parametrize("n", [1, 2, 1023, 1024, 1025, 77_777, 10**9, 2**31 - 1])
def test_the_integer_bonus_is_the_formula(n):
    table = tree.bonus_table(C).astype(int)
    found = table[tree.bonus_row(5_000), 0] * table[tree.bonus_row(n), 1] / 2**40
    assert found == pytest.approx(C * np.sqrt(np.log(5_000) / n), rel=3e-3)


@pytest.mark.parametrize("merge", [True, False])
def test_the_three_kernels_grow_the_same_tree(merge):
    problem = encode(VIEW, settings(merge_samples=merge))
    [header] = new_headers(1, 80, np.random.default_rng(0))
    plain, *others = (run_kernel(problem, header, kernel) for kernel in KERNELS)
    assert plain.counts[:, 0].sum() == 80
    assert all((other.nodes == plain.nodes).all() for other in others)


@pytest.mark.parametrize("kernel", KERNELS)
def test_a_tree_starts_in_dirty_memory_resumes_and_goes_on_when_full(kernel):
    problem = encode(VIEW, settings())
    job, results = Job._make(x.astype(int) for x in problem.job), []
    for dirt, limits in (0, [80]), (77, [30, 30, 30]):
        [header] = new_headers(1, 80, np.random.default_rng(0)).tolist()
        counts = np.full((len(problem.actions) + 1, 2), dirt)
        grown = Tree(header, np.full((60, NODE_FIELDS), dirt), counts)
        for limit in limits:
            link(KERNELS[kernel], problem.program)(
                fresh(problem, 0)[0], grown, job, limit
            )
        assert counts[:, 0].sum() == 80 and header[SIZE] == 60
        results.append((counts.tolist(), grown.nodes[ROOT + 1 :].tolist()))
    assert results[0] == results[1]


@pytest.mark.parametrize("trees", [1, 300, 1_000_000])
@pytest.mark.parametrize(("lanes", "seconds"), [(50_000, 1e-3), (8, 1e-4), (32, 0.03)])
@pytest.mark.parametrize("latency", [0.002, 0.103])
def test_launches_are_short_and_few_on_any_device(
    trees, lanes, seconds, latency, monkeypatch
):
    """On a made-up clock, with a device whose lanes each take so long to simulate."""
    clock, done, times = [0.0], np.zeros(trees, int), []
    monkeypatch.setattr(pacing.time, "perf_counter", lambda: clock[0])

    def launch(first, some, limit):
        done[first : first + some] += limit
        times.append(latency + limit * seconds * -(-some // lanes))
        clock[0] += times[-1]

    simulations = 3 if trees > 300 else 700
    assert sum(pacing.Pace().run(launch, trees, simulations)) == simulations
    assert (done == simulations).all() and max(times) < 1
    assert len(times) * latency < 10 * latency + clock[0] / 2


def test_a_pace_that_is_kept_runs_each_later_search_in_one_launch(monkeypatch):
    clock, launches, pace = [0.0], [], pacing.Pace()
    monkeypatch.setattr(pacing.time, "perf_counter", lambda: clock[0])

    def launch(first, some, limit):
        clock[0] += 0.004 + limit * 1e-3 * -(-some // 50_000)
        launches[-1] += 1

    for trees in [32, *(32 * 2**k for k in range(12)), 32, 384]:
        launches.append(0)
        assert sum(pace.run(launch, trees, 16)) == 16
    assert set(launches[1:]) == {1}
