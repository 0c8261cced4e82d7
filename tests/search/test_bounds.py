"""Both searches choose by the formula on the page."""

import numpy as np

from gamecarlo import games
from gamecarlo.da_vinci import growth
from gamecarlo.da_vinci.encoding import encode, move_of
from gamecarlo.da_vinci.settings import settings
from gamecarlo.exact import hidden_hands
from gamecarlo.search.readable import Node, dice_for, select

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


def test_the_readable_search():
    board = games.tic_tac_toe().root()
    for counts, best in cases(9):
        node = Node(children={(0, a): Node(*row) for a, row in enumerate(counts)})
        assert select(node, board, C, dice_for(0))[0] == best


def test_the_integer_search():
    job = encode(hidden_hands(VIEW), settings(exploration=C))
    start, _, bonus, _ = job.arrays
    for counts, best in cases(len(job.actions)):
        tree, children = np.zeros((2 + len(counts), 8), int), []
        tree[0, growth.USED] = 2
        for action, (visits, wins, offers) in zip(job.actions, counts, strict=True):
            child = growth.add_node(tree, growth.ROOT, 4 * move_of(VIEW, action))
            tree[child, growth.VISITS :] = visits, wins, offers, wins * 65536 // visits
            children.append(child)
        chosen = growth.best_child(start.tolist(), tree, growth.ROOT, bonus)
        assert chosen == children[best]
