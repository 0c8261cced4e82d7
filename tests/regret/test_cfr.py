from itertools import islice

import numpy as np
import pytest
from support import Flips, Game, murky

from booktools.records import leduc_solvers
from gamecarlo import classroom, exact, games, learning, regret
from gamecarlo.games.sequences import sequence_form
from gamecarlo.regret import sampling

KUHN, LEDUC = games.kuhn_poker(), games.leduc_poker()


@pytest.mark.parametrize(
    ("game", "variant", "expected"),
    [
        (KUHN, "cfr", "0.458333333 0.068698794 0.008225977 0.000937617"),
        (KUHN, "cfr+", "0.458333333 0.032687091 0.001194404 0.000087365"),
        (LEDUC, "cfr", "2.373611111 0.888578983 0.095716 0.012"),
        (LEDUC, "cfr+", "2.373611111 0.610438902 0.013416 0.00026"),
    ],
)
def test_openspiels_exploitabilities(game, variant, expected):
    found = regret.cfr(game, 1_000, variant, at=[1, 10, 100]).exploitability
    for i, (ours, theirs) in enumerate(zip(found, expected.split(), strict=True)):
        if game is LEDUC and i == 3:  # by then, rounding has grown to a tenth
            assert ours == pytest.approx(float(theirs), rel=0.15)
        else:
            assert f"{ours:.{len(theirs) - 2}f}" == theirs


@pytest.mark.parametrize("seed", range(9))
def test_the_kernel_equals_the_recursion(seed):
    game = murky(seed, players=1 + seed % 3)
    form, steps = sequence_form(game), regret.cfr_steps(game)
    twin = form.flatten(next(islice(steps, 5, None)).profile)
    fast = form.flatten(regret.cfr(game, 6).profile)
    assert form.reach(fast) == pytest.approx(form.reach(twin), abs=1e-9)


def test_discounted_cfr_follows_its_definition():
    a = np.random.default_rng(2).normal(size=(3, 4))
    regrets, totals = [np.zeros(3), np.zeros(4)], [np.zeros(3), np.zeros(4)]
    for t in range(1, 31):
        for i, table in enumerate([a, -a.T]):
            mix, values = regret.match(regrets[i]), table @ regret.match(regrets[1 - i])
            totals[i] = (totals[i] + mix) * (t / (t + 1)) ** 2
            regrets[i] += values - mix @ values
            regrets[i] *= np.where(regrets[i] > 0, t**1.5 / (t**1.5 + 1), 1 / 2)
    run = regret.cfr(games.as_tree(games.NormalFormGame.zero_sum(a)), 30, "dcfr")
    for strategy, total in zip(run.profile, totals, strict=True):
        assert list(strategy[()].values()) == pytest.approx(total / total.sum())


def test_updating_at_once_on_a_table_is_regret_matching():
    table = games.NormalFormGame(np.random.default_rng(3).normal(size=(3, 2, 3, 4)))
    run = regret.cfr(games.as_tree(table), 50, alternate=False)
    plain = regret.regret_matching(table, 50)
    for strategy, mix in zip(run.profile, plain.profile, strict=True):
        assert list(strategy[()].values()) == pytest.approx(mix)
    assert run.exploitability[-1] == pytest.approx(plain.exploitability[-1])


@pytest.mark.parametrize("seed", range(12))
def test_every_solvers_limit_agrees_with_the_linear_program(seed):
    game = murky(seed)
    value = exact.solve_zero_sum(game).value
    for run, error in [
        (regret.cfr(game, 20_000), 0.1),
        (regret.cfr(game, 20_000, "cfr+"), 0.01),
        (regret.cfr(game, 20_000, "dcfr"), 0.01),
        (regret.sampled_cfr(game, 50_000, rng=seed), 1),
        (regret.sampled_cfr(game, 100_000, "outcome", rng=seed), 3),
        (learning.fictitious_play(game, 50_000, alternate=seed % 2), 0.5),
    ]:  # the payoffs' range is 200
        assert run.exploitability[-1] < error
        assert exact.expected_payoffs(game, run.profile)[0] == pytest.approx(
            value, abs=2 * run.exploitability[-1] + 1e-9
        )


@pytest.mark.parametrize("external", [True, False])
def test_a_sampled_update_is_the_full_one_on_average(external):
    form, rng = sequence_form(KUHN), np.random.default_rng(1)
    before, after = islice(regret.cfr_steps(KUHN), 2, 4)

    def flat(tables):
        return np.array(
            [0, 0] + [tables[i][key][a] for i, key, acts in form.sets for a in acts]
        )

    start, nodes, changes, totals = flat(before.regrets), sampling.nodes(form), [], []
    for _ in range(6_000):
        regrets, total = start.copy(), np.zeros(len(start))
        sampling.sampled_iterations(nodes, regrets, total, external, 0.6, rng, 0, 1)
        changes.append(regrets - start)
        totals.append(total)
    first = form.sequences(slice(*form.first_set[:2]))  # the second player moves later
    error = np.mean(changes, axis=0) - (flat(after.regrets) - start)
    assert (abs(error) <= 5 * np.std(changes, axis=0) / 6_000**0.5 + 1e-12)[first].all()
    # Each card is dealt a third of the time, and a random opponent bets half the time.
    share = np.mean(totals, axis=0)[first] / np.repeat([1 / 3, 1 / 6], 6)
    assert share == pytest.approx(
        form.reach(form.flatten(after.strategy))[first], abs=0.1
    )


def test_checkpoints_do_not_change_a_run_and_a_seed_repeats_it():
    for solve in (
        regret.cfr,
        learning.fictitious_play,
        lambda *a, **k: regret.sampled_cfr(*a, **k, rng=1),
    ):
        assert (
            solve(KUHN, 500, at=[]).profile == solve(KUHN, 500, at=range(1, 99)).profile
        )


def test_fictitious_play_on_a_table_as_a_tree_is_the_ordinary_kind():
    table = games.NormalFormGame.zero_sum(np.random.default_rng(1).normal(size=(4, 5)))
    for alternate in (False, True):
        tree = learning.fictitious_play(games.as_tree(table), 300, alternate=alternate)
        plain = learning.fictitious_play(table, 300, alternate=alternate)
        assert list(tree.profile[1][()].values()) == pytest.approx(plain.profile[1])


def test_a_shift_of_the_payoffs_adds_no_sampling_noise():
    a = np.array([[2, -1], [-1, 1]]) + 10_000
    game = games.as_tree(games.NormalFormGame.zero_sum(a))
    assert regret.sampled_cfr(game, 50_000, "outcome", rng=1).exploitability[-1] < 0.03


def test_a_game_with_no_choices():
    game = Game(Flips(2), players=1)
    for solve in (regret.cfr, regret.sampled_cfr, learning.fictitious_play):
        assert (solve(game, 3).profile, solve(game, 3).exploitability[-1]) == (({},), 0)


def test_the_stored_race_is_what_the_solvers_do():
    stored = classroom.record("leduc-race")
    assert stored["version"] == 1
    for name, (solve, _) in leduc_solvers().items():
        run, kept = solve(20), stored["results"][name]
        assert run.iterations.tolist() == kept["iterations"][: len(run.iterations)]
        assert run.exploitability == pytest.approx(
            kept["exploitability"][: len(run.iterations)]
        )


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: regret.cfr(KUHN, 0), "iterations must be"),
        (lambda: regret.cfr(KUHN, 1, "CFR++"), "'cfr', 'cfr\\+', 'dcfr'"),
        (lambda: regret.cfr(games.chicken(), 1), "as_tree"),
        (lambda: regret.cfr(games.kuhn_poker, 1), "with its brackets"),
        (lambda: regret.sampled_cfr(KUHN, 1, "chance"), "sampling must be"),
        (lambda: regret.sampled_cfr(KUHN, 1, exploration=0), "exploration must be"),
        (lambda: learning.fictitious_play(KUHN, 1, ties="last"), "for tables"),
        (lambda: classroom.record("race"), "'leduc-race'"),
    ],
)
def test_bad_input(call, message):
    with pytest.raises(ValueError, match=message):
        call()
