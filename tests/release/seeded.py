"""Calls whose results a seed, or the mere absence of chance, must keep the same."""

import dataclasses
import json
from fractions import Fraction
from itertools import islice, product

import numpy as np

from gamecarlo import deep, exact, games, learning, montecarlo, regret, search, show

KUHN, POKER = games.kuhn_poker(), games.ThresholdPoker()
TEMPLE = games.IncanGold(2, 2, (1, 4, 7), (2, 2), (3,), lead=1)
ROUND = games.IncanGold(2, 1, (1, 4, 7), (2, 2), (3,), lead=1)
CODE = games.DaVinciCode()
VIEW = CODE.view("B1 W4 B7 W9", "B? W? W? B?", drawn="W6")
THREE = games.NormalFormGame(np.random.default_rng(0).normal(size=(3, 2, 3, 4)))
SAMPLES = np.random.default_rng(0).exponential(size=60)
PLAY = montecarlo.Simulator.from_game(POKER, POKER.profile(4, 7))
OTHER_PLAY = montecarlo.Simulator.from_game(POKER, POKER.profile(6, 7))


def plain(value):
    """A result in JSON's own types."""
    if isinstance(value, np.ndarray | np.generic):
        return plain(value.tolist())
    if dataclasses.is_dataclass(value):
        return plain({k: v for k, v in vars(value).items() if k != "game"})
    if isinstance(value, dict):
        return [[json.dumps(plain(key)), plain(item)] for key, item in value.items()]
    if isinstance(value, list | tuple):
        return [plain(item) for item in value]
    return str(value) if isinstance(value, Fraction) else value


def sampled(game, n):
    even = [lambda view, actions: [1 / len(actions)] * len(actions)] * game.players
    profile = even if isinstance(game, games.TreeGame) else exact.uniform_profile(game)
    return montecarlo.sample_payoffs(game, profile, n, rng=1)


def last(run):
    return run.profile, run.exploitability[-1]


def later_view(players, moves, **rules):
    """The mover's view after so many moves of a seeded game."""
    rng, player = np.random.default_rng(players), search.random_guesser()
    state = games.DaVinciCode(players, **rules).deal(rng=rng)
    while moves > 0 or state.player == games.CHANCE:
        if state.player == games.CHANCE:
            state = state.child(state.sample_chance(rng))
        else:
            view, moves = state.view(state.player), moves - 1
            state = state.child(player(view, state.actions(), rng))
    return state.view(state.player)


def searches():
    found = []
    for players, moves, merge, playout in product(
        (2, 3, 4), (0, 1, 12), (True, False), ("careful", "random")
    ):
        options = {"merge_samples": merge, "playout": playout, "trees": 3, "rng": 1}
        result = search.mcts(later_view(players, moves), 900, **options)
        found.append(
            [result.action, [*result.visits.values()], [*result.payoffs.values()]]
        )
    return found


def huge_view():
    """More than 2**32 hands fit this view."""
    rows = "B? W? B? W? B?", "B? W? B? W? B? W?", "B? W? B? W? B? W?"
    return games.DaVinciCode(4).view("W0", *rows)


def leave_chances(player):
    state = games.IncanGold(3).replay([7, (), "snake", (), 11])
    return [player.chance(state.view(0), np.random.default_rng(s)) for s in range(3)]


def solved():
    solution, rule = exact.solve_incan_gold(TEMPLE), lambda at: at.haul >= 3
    at = TEMPLE.position("4 snake")
    found = solution.value(), solution.advice(at), solution.matrix(at).payoffs
    graded = solution.grade(rule), solution.exploitability(rule), solution.mixing()
    return found, graded, np.nan_to_num(solution.chart(), nan=-1)


CALLS = {
    "sample_payoffs, table": lambda: sampled(THREE, 8),
    "sample_payoffs, Leduc": lambda: sampled(games.leduc_poker(), 30),
    "sample_payoffs, Incan Gold": lambda: sampled(games.IncanGold(objective="gems"), 4),
    "sample_payoffs, Da Vinci Code": lambda: sampled(games.DaVinciCode(numbers=4), 9),
    "ThresholdPoker.deal": lambda: POKER.deal(9, rng=1),
    "bootstrap": lambda: montecarlo.bootstrap(SAMPLES, 200, method="bca", rng=1),
    "bootstrap_means": lambda: montecarlo.bootstrap_means([0, 1] * 50, 9, rng=1),
    "antithetic": lambda: montecarlo.antithetic(PLAY, 400, rng=1),
    "stratified": lambda: montecarlo.stratified(PLAY, 400, 10, rng=1),
    "importance": lambda: montecarlo.importance(PLAY, 400, [0.3, 0.7], rng=1),
    "common_random_numbers": lambda: montecarlo.common_random_numbers(
        PLAY, OTHER_PLAY, 400, rng=1
    ),
    "sweep": lambda: montecarlo.sweep(
        lambda a, rng: a * rng.random(9), {"a": [1, 2]}, rng=1
    ),
    "tournament, Incan Gold": lambda: (
        montecarlo.tournament(
            games.IncanGold(3, objective="gems"), montecarlo.baselines(3), 3, rng=1
        ).payoffs
    ),
    "tournament, Da Vinci Code": lambda: (
        montecarlo.tournament(
            CODE,
            {
                "search": search.searcher(40),
                "likeliest": search.likeliest_guesser(),
                "random": search.random_guesser(),
            },
            6,
            rng=1,
        ).payoffs
    ),
    "against_exact": lambda: (
        montecarlo.against_exact(TEMPLE, {"coin": lambda at: 0.3}, 6, rng=1).payoffs
    ),
    "fictitious_play": lambda: last(
        learning.fictitious_play(games.rock_paper_scissors(), 999, ties="random", rng=1)
    ),
    "fictitious_play, tree": lambda: last(learning.fictitious_play(KUHN, 99)),
    "repeated_play": lambda: last(
        learning.repeated_play(
            THREE,
            [learning.Fictitious(noise=0.3), learning.Reinforcement(), lambda past: 1],
            200,
            rng=1,
        )
    ),
    "joint_strategy_play": lambda: [
        learning.joint_strategy_play(game, 60, at=[5, 20], rng=1).payoffs
        for game in (games.commuters(12), THREE)
    ],
    "replicator": lambda: learning.replicator(games.stag_hunt(), [0.8, 0.2], [0, 1]),
    "basins": lambda: learning.basins(games.stag_hunt(), 20, rng=1).outcomes,
    "regret_matching": lambda: [
        last(regret.regret_matching(game, 300, sample=sample, rng=1))
        for game in (THREE, games.shapley(), games.public_goods(), games.chicken())
        for sample in (True, False)
    ],
    "cfr": lambda: [last(regret.cfr(KUHN, 50, v)) for v in ("cfr", "cfr+", "dcfr")],
    "cfr_steps": lambda: list(islice(regret.cfr_steps(KUHN, fractions=True), 2))[-1],
    "sampled_cfr": lambda: [
        last(regret.sampled_cfr(KUHN, 300, how, rng=1))
        for how in ("external", "outcome")
    ],
    "incan_gold_cfr": lambda: regret.incan_gold_cfr(ROUND, 30).exploitability,
    "solve_incan_gold": solved,
    "hidden_hands": lambda: str(exact.hidden_hands(VIEW).sample(rng=1).view(1)),
    "uct": lambda: search.uct(games.tic_tac_toe().root(), 200, rng=1),
    "uct, chance": lambda: search.uct(ROUND.root().child(4), 100, rng=1),
    "regret_search": lambda: search.regret_search(ROUND.root().child(4), 60, rng=1),
    "readable_mcts": lambda: search.readable_mcts(VIEW, 60, rng=1),
    "mcts": searches,
    "mcts, one large tree": lambda: search.mcts(VIEW, 150_000, trees=1, rng=1),
    "mcts, switches": lambda: [
        search.mcts(VIEW, 3_000, rng=1, **options)
        for options in (
            {"must_stop": True, "depth": 2},
            {"exploration": 3, "nodes": 1_000},
            {"trees": 500, "threads": 2},
        )
    ],
    "mcts, other rules": lambda: search.mcts(
        later_view(2, 3, guess_again=False, empty_pool="pass", numbers=6), 900, rng=1
    ),
    "mcts, many hands": lambda: [
        search.mcts(huge_view(), 20_000, merge_samples=merge, rng=1)
        for merge in (True, False)
    ],
    # A warp's steps are lines of today's source. The games that it plays are seeded.
    "lockstep": lambda: search.lockstep(VIEW, 2, lanes=3, rng=1).guesses,
    "learned_policy": lambda: deep.learned_policy()(
        games.IncanGold().position("7 fire")
    ),
    "searching_player": lambda: [
        leave_chances(deep.searching_player(60, prior)) for prior in (0.2, None)
    ],
    "round_explorer": lambda: (
        show.round_explorer(
            {"small": (exact.solve_incan_gold(ROUND), 1)}, 2, rng=1
        ).cases
    ),
}
# Training in float32 magnifies a processor's rounding, so these runs are very short.
TINY = {"hidden": (8,), "steps": 1, "batch": 16, "memory": 500, "rng": 1}
TRAINING = {
    "deep_cfr": lambda: deep.deep_cfr(KUHN, 1, 10, **TINY).profile,
    "train_incan_gold": lambda: deep.learned_policy(
        deep.train_incan_gold(2, 20, 2, **TINY)[2]
    )(games.IncanGold().position("7 fire")),
}
