"""The arrays of the compiled search, and the functions that it needs from a game.

Every array holds 32-bit integers. The functions allocate nothing and use no floats,
so every processor computes exactly the same numbers.
"""

from typing import Any, NamedTuple, Protocol

# The entries of `Job.settings`. A number that may pass 32 bits is held in two parts,
# as HIGH * 2**30 + LOW.
ROOT_PLAYER = 0  # whose move is being chosen
MAX_PAYOFF = 1  # payoffs are whole numbers from 0 to this
MAX_DEPTH = 2  # no node is added below so many moves
WORLDS_HIGH, WORLDS_LOW = 3, 4  # in how many ways the hidden facts can be filled in
WORLD_DIGITS = 5  # octal digits in a world's number, or 0 if all worlds share a subtree

# The entries of `Game.rng`: a counter, and the odd number that each draw adds to it.
COUNTER, STRIDE = 0, 1

# The entries of `Tree.header`. The first two keep `Game.rng` between calls.
SIZE = 2  # the rows of `Tree.nodes` in use, or 0 before the tree's first call
BUDGET = 3  # the simulations still to run
FIRST_MOVE = 4  # of the simulation in progress
HEADER_FIELDS = 5

# The columns of `Tree.nodes`. Row 0 stands for "no node", and row 1 is the root.
KEY = 0  # the move that leads here, and who made it
PARENT, FIRST_CHILD, NEXT_SIBLING = 1, 2, 3
VISITS = 4
TOTAL = 5  # the sum of the payoffs to the player who made the move
AVAILABILITY = 6  # how often the move was legal when its parent was visited
MEAN = 7  # the mean payoff, on a scale from 0 to 65,536
NODE_FIELDS = 8
NONE, ROOT = 0, 1


class Job(NamedTuple):
    """The position to search. All the threads read it, and none changes it."""

    state: Any  # (state size,) the root, with any hidden facts left blank
    moves: Any  # (list size,) the moves at the root, as `Rules.list_moves` writes them
    table: Any  # (rows, columns) whatever `Rules.determinize` needs
    bonus: Any  # (rows, 2) the two factors of the exploration bonus, by count
    rows: Any  # (move numbers,) for each move at the root, its row in `Tree.counts`
    settings: Any  # (6,)


class Game(NamedTuple):
    """The game that one thread is playing. Each simulation overwrites it."""

    state: Any  # (state size,) in whatever layout the rules choose
    moves: Any  # (list size,) the list of legal moves, likewise
    rng: Any  # (2,) the random number generator


class Tree(NamedTuple):
    """One search tree. It lasts from one call of a kernel to the next."""

    header: Any  # (HEADER_FIELDS,)
    nodes: Any  # (capacity, NODE_FIELDS)
    # (moves at the root + 1, 2) The visits and the total payoff of each move. The last
    # row counts the simulations in which the rules went wrong.
    counts: Any


class Rules(Protocol):
    """What the search needs from a game: a module with these functions.

    A move is a whole number from 0 to 2**26.
    """

    def determinize(self, game: Game, table: Any, high: int, low: int) -> None:
        """Fill in the hidden facts as in the world numbered high * 2**30 + low."""

    def mover(self, game: Game) -> int:
        """Who moves next: a player from 0 to 7, CHANCE or TERMINAL."""

    def list_moves(self, game: Game) -> None:
        """Write the list of the moves that are legal now."""

    def count_moves(self, game: Game) -> int:
        """How many moves are on the list."""

    def cross_off(self, game: Game, move: int) -> bool:
        """Take a move off the list, and say whether it was there."""

    def random_move(self, game: Game) -> int:
        """One of the moves on the list, each as likely as any other."""

    def play(self, game: Game, move: int) -> None:
        """Make a move."""

    def next_is_cheap(self, game: Game) -> bool:
        """Whether the game goes on with a move that takes little work to choose."""

    def cheap_step(self, game: Game) -> None:
        """Choose and make such a move in a playout."""

    def costly_step(self, game: Game) -> None:
        """Choose and make any other move in a playout."""

    def payoff(self, game: Game, player: int) -> int:
        """What a player gets once the game is over, from 0 to MAX_PAYOFF."""

    def is_broken(self, game: Game) -> bool:
        """Whether the rules went wrong in this simulation, and ended it early."""


class Unlinked(NamedTuple):
    """Stands in a module for rules that `linking.link` will supply under this name."""

    name: str


rules: Rules = Unlinked("rules")  # type: ignore[assignment]
