"""A table as a tree: the players choose in turn, and none sees another's choice."""

from collections.abc import Sequence
from dataclasses import dataclass

from gamecarlo._checks import Number
from gamecarlo.games.normal_form import NormalFormGame, distinct
from gamecarlo.games.profiles import require_normal_form
from gamecarlo.games.tree import TERMINAL, State, TreeGame


@dataclass(frozen=True)
class _Turn(State):
    """A state of the tree: the names of the actions that have been chosen so far."""

    game: NormalFormGame
    names: tuple[tuple[str, ...], ...]
    chosen: tuple[str, ...] = ()

    @property
    def player(self) -> int:
        return len(self.chosen) if len(self.chosen) < self.game.players else TERMINAL

    def actions(self) -> tuple[str, ...]:
        return self.names[self.player]

    def child(self, action: str) -> State:
        return _Turn(self.game, self.names, (*self.chosen, action))

    def payoffs(self) -> Sequence[Number]:
        cell = tuple(map(tuple.index, self.names, self.chosen))
        return [table[cell] for table in self.game.exact_payoffs]

    def view(self, player: int) -> tuple[str, ...]:
        return self.chosen[player : player + 1]


class _Turns(TreeGame):
    def __init__(self, game: NormalFormGame) -> None:
        self._game, self.players = game, game.players

    def root(self) -> State:
        return _Turn(self._game, tuple(map(distinct, self._game.action_names)))

    @property
    def player_names(self) -> tuple[str, ...]:
        return self._game.player_names


def as_tree(game: NormalFormGame) -> TreeGame:
    """Turn a normal-form game into a tree game, for methods that need a tree.

    The players choose in turn, and none sees another's choice, which comes to the same
    as choosing at once. So each player has just one information set, the empty tuple.

    Parameters
    ----------
    game : NormalFormGame
        A game for any number of players.

    Returns
    -------
    TreeGame
        A game with the same players and payoffs, whose actions are the table's action
        names. A blank or repeated name has its position added, as in "up #3".

    Examples
    --------
    >>> from gamecarlo import exact, games
    >>> tree = games.as_tree(games.chicken())
    >>> tree.root().actions()
    ('Swerve', 'Straight')
    >>> exact.expected_payoffs(tree, [{(): {"Straight": 1}}, {(): {"Swerve": 1}}])
    (Fraction(1, 1), Fraction(-1, 1))
    """
    require_normal_form(game)
    return _Turns(game)
