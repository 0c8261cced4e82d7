"""Tree search, against its readable twin and OpenSpiel (`pip install open_spiel`).

Targets: 50 times the twin, 1.7 for two threads, UCT as fast as OpenSpiel's Python
MCTS, and Connect Four 5 times as fast as its C++. On a GPU, 50 times one core.
"""

from functools import partial
from importlib.util import find_spec

import numpy as np

from benchmarks import seconds
from gamecarlo import games, search

VIEW = games.DaVinciCode().view("B1 W4 B7 W9", "B? W? W? B?", drawn="W6")


def open_spiel(simulations: int) -> None:
    import pyspiel
    from open_spiel.python.algorithms import mcts

    game, random = pyspiel.load_game("tic_tac_toe"), np.random.RandomState(1)
    playouts = mcts.RandomRolloutEvaluator(1, random)
    # Its payoffs run from -1 to 1, so twice our constant is the same search.
    bot = mcts.MCTSBot(game, 2 * 2**0.5, simulations, playouts, False, random)
    bot.step(game.new_initial_state())


def open_spiel_connect_four(simulations: int) -> None:
    import pyspiel

    game, playouts = (
        pyspiel.load_game("connect_four"),
        pyspiel.RandomRolloutEvaluator(1, 1),
    )
    # The same constant again, a gigabyte of memory, and no solver.
    bot = pyspiel.MCTSBot(game, playouts, 2 * 0.7, simulations, 1_000, False, 1, False)
    bot.step(game.new_initial_state())


def main() -> None:
    search.mcts(VIEW, 1)  # compile
    fast = partial(search.mcts, VIEW, 400_000, rng=1)
    jobs = partial(search.readable_mcts, VIEW, 300, rng=1), fast, partial(fast, 2)
    slow, one, two = np.divide([300, 400_000, 400_000], seconds(*jobs, rounds=5))
    print("Da Vinci Code, simulations a second")
    print(f"  readable {slow:,.0f}; compiled {one:,.0f}: {one / slow:,.0f} times")
    print(f"  two threads {two:,.0f}: {two / one:.2f} times one")
    if search.has_gpu():
        for kernel in ("plain", "aligned", "refill"):
            job = partial(
                search.mcts, VIEW, 2**24, 1, "gpu", trees=2**17, kernel=kernel
            )
            rate = 2**24 / seconds(job, rounds=3)[0]
            print(f"  GPU, {kernel}: {rate:,.0f}: {rate / one:.0f} times one core")

    if not find_spec("pyspiel"):
        print("OpenSpiel is not installed, so UCT has no peer.")
        return
    uct = partial(search.uct, games.tic_tac_toe().root(), 5_000, rng=1)
    ours, theirs = seconds(uct, partial(open_spiel, 5_000))
    print("Tic-tac-toe, simulations a second")
    print(
        f"  UCT {5e3 / ours:,.0f}; OpenSpiel {5e3 / theirs:,.0f}: "
        f"{theirs / ours:.1f} times"
    )
    board, budget = games.connect_four().root(), 100_000
    search.mcts(board, 1)  # compile
    one_tree = partial(search.mcts, board, budget, trees=1, rng=1)
    ours, theirs = seconds(one_tree, partial(open_spiel_connect_four, budget))
    print("Connect Four in one tree, simulations a second")
    print(
        f"  mcts {budget / ours:,.0f}; OpenSpiel's C++ {budget / theirs:,.0f}: "
        f"{theirs / ours:.1f} times"
    )


if __name__ == "__main__":
    main()
