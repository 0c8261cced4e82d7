"""Several rounds of Incan Gold: known values, the shipped tables, and grading."""

import json
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from multiprocessing import get_context

import numpy as np
import pytest
from support import fussy

from booktools.tables import remake
from gamecarlo import exact, montecarlo
from gamecarlo.exact import solve_incan_gold
from gamecarlo.games import IncanGold
from gamecarlo.incan_gold.exact import tables
from gamecarlo.incan_gold.exact.continuation import ContinuationValues
from gamecarlo.incan_gold.exact.starts import Start, all_starts

TWO = IncanGold(2, 2, (3,), (2,), (1, 4), lead=1)


def test_known_values_of_two_small_rounds():
    deck = 2, (2, 3, 5, 5), (3, 2), (5, 10)
    gems = solve_incan_gold(IncanGold(1, *deck), "gems").value()
    assert gems == pytest.approx(13.835312721890, abs=1e-11)
    win = solve_incan_gold(IncanGold(2, *deck)).value(3)
    assert win == pytest.approx(0.801484434819, abs=1e-11)


@pytest.mark.parametrize(
    ("name", "wins", "digits", "starts"),
    [
        ("diamant", [0.567617, 0.646778, 0.727360, 0.862917], 1e-6, 22),
        ("incan-gold", [0.55736, 0.62693, 0.70623, 0.84150], 1e-5, 226),
    ],
)
def test_the_shipped_tables(name, wins, digits, starts):
    game = tables.SHIPPED[name]
    solution, known = solve_incan_gold(game), tables.shipped(game)
    assert [solution.value(d) for d in (1, 5, 10, 20)] == pytest.approx(
        wins, abs=digits
    )
    assert set(known) == set(all_starts(game)) and len(known) == starts
    for row in known.values():
        assert (np.diff([row[lead] for lead in range(-95, 96)]) > -1e-12).all()
    continuation, rng = ContinuationValues(game, "win"), np.random.default_rng(0)
    continuation.table.update(known)
    for round_ in range(1, 6):  # one entry of each round, again from the next
        alike = [start for start in known if start.round == round_]
        start, lead = alike[rng.integers(len(alike))], int(rng.integers(-40, 40))
        assert continuation.solve(start, [lead]) == pytest.approx(
            [known[start][lead]], abs=1e-11
        )


def test_a_real_position_typed_in():
    game, deck = IncanGold(), {"removed": "Fire, fire", "artifacts": 2, "claimed": 2}
    at = game.position("7, Snakes; artifact 11", lead=-6, round=4, **deck)
    assert at == game.position([7, "snake", "artifact", 11], lead=-6, round=4, **deck)
    assert (at.artifacts, at.artifacts_left, at.unseen) == (5, 1, (1, 0, 3))
    solution = solve_incan_gold(game)
    advice = solution.advice(at)
    value = exact.solve_zero_sum(solution.matrix(at)).value
    assert max(advice.stay, advice.leave) == pytest.approx(value)
    assert solution.from_round(4, **deck)._start == Start(4, (3, 3, 3, 3, 1), 2, 2)


def test_the_last_round_is_the_one_round_game():
    last, one = (
        solve_incan_gold(IncanGold()).from_round(5),
        solve_incan_gold(IncanGold(2, 1)),
    )
    assert last.value(7) == pytest.approx(one.value(7), abs=1e-12)
    rule = montecarlo.baselines()["haul"]
    assert last.exploitability(rule) == pytest.approx(one.exploitability(rule))


def test_summed_costs_have_the_right_mean_and_less_spread():
    game = IncanGold(2, 3, (2, 5), (2,), (3,))
    solution = solve_incan_gold(game)

    def good(at):
        return 0.02 + 0.96 * solution.policy(at)

    good.takes_arrays = True
    rules = {"good": good, "fussy": fussy}
    graded = montecarlo.against_exact(game, rules, 400, 0.9999, rng=0).estimates
    for name, rule in rules.items():
        assert graded[name].covers(solution.payoff(rule))
    assert graded["good"].se < 0.15 / np.sqrt(400)  # a win or a loss would give 0.5
    with pytest.warns(UserWarning, match="broken failed in 3 games"):
        result = montecarlo.against_exact(game, {**rules, "broken": lambda at: 2}, 3)
    assert set(result.estimates) == set(rules)


@pytest.mark.parametrize("pool", [ThreadPoolExecutor, ProcessPoolExecutor])
def test_an_executor_changes_no_grade(pool, monkeypatch):
    monkeypatch.setattr("gamecarlo.incan_gold.grading.CHUNK", 4)
    players = {"coin": lambda at: 0.5}
    alone = montecarlo.against_exact(TWO, players, 12, rng=1).payoffs["coin"]
    options = (
        {"mp_context": get_context("spawn")} if pool is ProcessPoolExecutor else {}
    )
    with pool(2, **options) as executor:
        shared = montecarlo.against_exact(TWO, players, 12, executor=executor, rng=1)
    assert shared.payoffs["coin"].tolist() == alone.tolist()
    assert len(set(alone)) > 1


def test_remaking_tables_resumes_after_an_interruption(tmp_path, monkeypatch):
    game = IncanGold(2, 3, (1, 4), (2, 2), (3,))
    solved, solve = [], ContinuationValues.solve

    def counting(self, start, leads):
        if start.round == stop_at:
            raise KeyboardInterrupt
        solved.append(start.round)
        return solve(self, start, leads)

    monkeypatch.setattr(ContinuationValues, "solve", counting)
    stop_at = 2
    with pytest.raises(KeyboardInterrupt):
        remake(game, tmp_path / "a.json", "")
    stop_at, solved[:] = 0, []
    remake(game, tmp_path / "a.json", "")
    assert set(solved) == {1, 2}
    text = (tmp_path / "a.json").read_text()
    assert json.loads(text)["version"] == 1
    first = tables.parse(text)[next(all_starts(game))]
    assert first[-2] == pytest.approx(solve_incan_gold(game).value(-2), abs=1e-12)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: solve_incan_gold(IncanGold(rounds=6)), "a few minutes"),
        (lambda: solve_incan_gold(IncanGold(rounds=20, hazards=(9,) * 8)), "minutes"),
        (lambda: solve_incan_gold(IncanGold()).grade(fussy), "from_round"),
        (lambda: solve_incan_gold(TWO).from_round(3), "round must be"),
        (
            lambda: solve_incan_gold(TWO).advice(IncanGold().position("3", round=4)),
            "was",
        ),
        (lambda: IncanGold().position("7", removed="fire"), "only 0 cards"),
        (lambda: IncanGold().position("7", round=5, removed="fire " * 3), "too many"),
        (lambda: IncanGold().position("7", round=2, removed="7"), "no hazard"),
        (lambda: IncanGold().position("7", round=2, artifacts=3), "artifacts must"),
        (lambda: IncanGold().position("7", round=2, claimed=2), "claimed"),
        (lambda: IncanGold().position("7 snak"), "'snak' in place 2"),
        (lambda: IncanGold().position(" "), "one or more cards"),
        (lambda: montecarlo.against_exact(IncanGold(3), {"a": fussy}, 5), "players=2"),
        (lambda: montecarlo.baselines(9), "players"),
    ],
)
def test_bad_input(call, message):
    with pytest.raises(ValueError, match=message):
        call()
