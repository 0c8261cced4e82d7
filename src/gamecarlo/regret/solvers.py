"""The fast forms of CFR, which run compiled kernels over a tree stored as arrays."""

from collections.abc import Sequence
from functools import partial

import numpy as np

from gamecarlo._checks import Seed, between, flag, generator, option
from gamecarlo.exact.grading import Run, follow, iterations_to_record
from gamecarlo.games import TreeGame
from gamecarlo.games.sequences import sequence_form

VARIANTS = ("cfr", "cfr+", "dcfr")
SAMPLING = ("external", "outcome")


def cfr(
    game: TreeGame,
    iterations: int,
    variant: str = "cfr",
    *,
    alternate: bool = True,
    at: Sequence[int] | None = None,
) -> Run:
    """Solve a tree game by counterfactual regret minimization (CFR).

    CFR runs regret matching at every information set, and each iteration covers the
    whole tree. Its answer is the average of the strategies that it played. In a
    two-player zero-sum game, that average approaches a Nash equilibrium. It runs on
    other games too, but with no such guarantee, so look at the exploitability.

    Parameters
    ----------
    game : TreeGame
        A game with perfect recall, which lists its chances and has at most 500,000
        nodes. For a normal-form game, pass `games.as_tree(game)`.
    iterations : int
        The number of iterations, from 1 to 1,000,000,000.
    variant : {"cfr", "cfr+", "dcfr"}, default "cfr"
        How past iterations are weighted. The last two usually converge much faster.

        - "cfr" keeps all regrets, and weights all iterations equally in the average.
        - "cfr+" sets negative regrets to 0, and weights iteration t by t.
        - "dcfr", discounted CFR, halves negative regrets after iteration t, multiplies
          positive ones by `t**1.5 / (t**1.5 + 1)`, and weights it by `t**2`.
    alternate : bool, default True
        Whether the players update in turn, first player first, so that each faces the
        newest strategies of the others. If False they all update at once, which
        usually converges more slowly.
    at : list of int, optional
        Up to 100,000 iterations at which to record the exploitability. The last is
        always recorded. By default there are about ten in each power of ten.

    Returns
    -------
    Run
        The average `profile`, with the `exploitability` and the `seconds` at the
        recorded `iterations`. The class is `exact.Run`.

    See Also
    --------
    cfr_steps : Plain CFR one iteration at a time, to study.
    sampled_cfr : Iterations that visit only a random part of the tree.

    Notes
    -----
    The average takes each player's strategy from before that player's update. The
    solver is compiled on first use, which takes some seconds, and then cached on disk.

    Examples
    --------
    >>> from gamecarlo import exact, games, regret
    >>> kuhn = games.kuhn_poker()
    >>> run = regret.cfr(kuhn, 1_000, "cfr+")
    >>> run
    After 1,000 iterations: exploitability 8.74e-05

    The first player's payoff is close to the game's value, -1/18:

    >>> round(exact.expected_payoffs(kuhn, run.profile)[0], 4)
    -0.0556
    """
    rule = VARIANTS.index(option("variant", variant, VARIANTS))
    recorded, form = iterations_to_record(iterations, at), sequence_form(game)

    from gamecarlo.exact.sweeps import arrays  # Numba is slow to import
    from gamecarlo.regret.kernel import full_width

    regrets, totals = np.zeros((2, form.first[-1]))
    moves = form.normalised(regrets)
    state = regrets, totals, moves, form.reach(moves)
    advance = partial(
        full_width, arrays(form), *state, rule, flag("alternate", alternate)
    )
    return follow(
        form, advance, totals, recorded, cost=form.last.size + 4 * len(totals)
    )


def sampled_cfr(
    game: TreeGame,
    iterations: int,
    sampling: str = "external",
    *,
    exploration: float = 0.6,
    at: Sequence[int] | None = None,
    rng: Seed = None,
) -> Run:
    """Solve a tree game by Monte Carlo CFR, which samples a part of the tree at a time.

    In each iteration, each player in turn walks a random part of the tree, and updates
    their regrets there. An iteration is much cheaper than one of `cfr` on a large tree,
    but many more are needed. In a two-player zero-sum game, the average strategies
    approach a Nash equilibrium.

    Parameters
    ----------
    game : TreeGame
        A game with perfect recall, which lists its chances and has at most 500,000
        nodes. The whole tree is listed first, as for `cfr`.
    iterations : int
        The number of iterations, from 1 to 1,000,000,000.
    sampling : {"external", "outcome"}, default "external"
        "external" draws the moves of chance and of the other players, and tries all of
        the player's own. "outcome" draws a single play, which is cheaper but noisier.
    exploration : float, default 0.6
        In outcome sampling, the probability that the player being updated picks an
        action uniformly at random, from 0.001 to 1. It ensures that every action keeps
        being tried. External sampling does not use it.
    at : list of int, optional
        Up to 100,000 iterations at which to record the exploitability. The last is
        always recorded. By default there are about ten in each power of ten.
    rng : int or numpy.random.Generator, optional
        A seed or a generator. The same seed gives the same result.

    Returns
    -------
    Run
        The average `profile`, with the `exploitability` and the `seconds` at the
        recorded `iterations`. The class is `exact.Run`.

    Notes
    -----
    Each player's average strategy is gathered along one more sampled play, against
    uniformly random opponents, so that it is unbiased for any number of players. The
    solver is compiled on first use, which takes some seconds, and then cached on disk.

    Examples
    --------
    >>> from gamecarlo import games, regret
    >>> run = regret.sampled_cfr(games.kuhn_poker(), 20_000, rng=1)
    >>> bool(run.exploitability[-1] < 0.02)
    True
    """
    external = option("sampling", sampling, SAMPLING) == "external"
    exploration, rng = between("exploration", exploration, 0.001, 1), generator(rng)
    recorded, form = iterations_to_record(iterations, at), sequence_form(game)

    from gamecarlo.regret.sampling import nodes, sampled_iterations  # loads Numba

    regrets, totals = np.zeros((2, form.first[-1]))
    advance = partial(
        sampled_iterations, nodes(form), regrets, totals, external, exploration, rng
    )
    # A walk seldom visits more than about the square root of the number of nodes.
    cost = 20 * len(form.tree.levels) + 10 * int(len(form.node_set) ** 0.5)
    return follow(form, advance, totals, recorded, cost)
