"""The classic small games."""

from fractions import Fraction
from typing import Any

import numpy as np

from gamecarlo._checks import Number, number, whole
from gamecarlo.games.congestion import CongestionGame
from gamecarlo.games.normal_form import NormalFormGame


def matching_pennies() -> NormalFormGame:
    """Make Matching Pennies, the simplest game with no pure equilibrium.

    Each player shows Heads or Tails. The row player wins a penny from the column player
    if the two coins match, and loses one if they differ.

    Returns
    -------
    NormalFormGame
        A 2 x 2 zero-sum game.

    Examples
    --------
    >>> from gamecarlo import games
    >>> games.matching_pennies().payoffs[0].tolist()
    [[1.0, -1.0], [-1.0, 1.0]]
    """
    return NormalFormGame.zero_sum(
        [[1, -1], [-1, 1]], **_names("Matching Pennies", "Heads", "Tails")
    )


def rock_paper_scissors() -> NormalFormGame:
    """Make rock-paper-scissors, in which each action beats one other.

    Paper beats Rock, Scissors beats Paper, and Rock beats Scissors. A win pays 1, a
    draw 0 and a loss -1.

    Returns
    -------
    NormalFormGame
        A 3 x 3 zero-sum game, with the actions Rock, Paper and Scissors.

    Examples
    --------
    >>> from gamecarlo import exact, games
    >>> exact.solve_zero_sum(games.rock_paper_scissors()).profile[0].round(3).tolist()
    [0.333, 0.333, 0.333]
    """
    return NormalFormGame.zero_sum(
        [[0, -1, 1], [1, 0, -1], [-1, 1, 0]],
        **_names("Rock-paper-scissors", "Rock", "Paper", "Scissors"),
    )


def battle_of_the_sexes() -> NormalFormGame:
    """Make the Battle of the Sexes, in which two players want to meet.

    The row player prefers the Opera, and the column player the Football. Meeting pays 3
    to the player whose favourite it is, and 2 to the other. Missing each other pays 0.

    Returns
    -------
    NormalFormGame
        A 2 x 2 game, with two pure equilibria and a mixed one.

    Examples
    --------
    >>> from gamecarlo import games
    >>> games.battle_of_the_sexes().exact_payoffs.tolist()
    [[[3, 0], [0, 2]], [[2, 0], [0, 3]]]
    """
    return NormalFormGame(
        [[[3, 0], [0, 2]], [[2, 0], [0, 3]]],
        **_names("Battle of the Sexes", "Opera", "Football"),
    )


def prisoners_dilemma() -> NormalFormGame:
    """Make the Prisoner's Dilemma, whose only equilibrium is bad for both players.

    To Defect always pays more than to Cooperate, whatever the other does. Yet two who
    defect get 1 each, and two who cooperate get 3 each. One who defects alone gets 5,
    and leaves the other 0.

    Returns
    -------
    NormalFormGame
        A symmetric 2 x 2 game, with the actions Cooperate and Defect.

    Examples
    --------
    Against a player who cooperates, defecting pays 5 instead of 3:

    >>> from gamecarlo import exact, games
    >>> exact.action_values(games.prisoners_dilemma(), [[1, 0], [1, 0]]).tolist()
    [3, 5]
    """
    return _symmetric([[3, 0], [5, 1]], "Prisoner's Dilemma", "Cooperate", "Defect")


def stag_hunt() -> NormalFormGame:
    """Make the Stag Hunt, in which the better equilibrium is the riskier one.

    Hunting the Stag pays 4 if the other player joins in, and otherwise 0. Hunting the
    Hare pays 3 whatever the other does.

    Returns
    -------
    NormalFormGame
        A symmetric 2 x 2 game, with the actions Stag and Hare.

    Examples
    --------
    >>> from gamecarlo import games
    >>> games.stag_hunt().exact_payoffs[0].tolist()
    [[4, 0], [3, 3]]
    """
    return _symmetric([[4, 0], [3, 3]], "Stag Hunt", "Stag", "Hare")


def chicken() -> NormalFormGame:
    """Make Chicken, in which each of two drivers wants the other to swerve.

    If both Swerve, each gets 0. If just one goes Straight, that driver gets 1 and the
    other -1. If both go Straight, they crash, and each gets -10.

    Returns
    -------
    NormalFormGame
        A symmetric 2 x 2 game, with the actions Swerve and Straight.

    Examples
    --------
    In the mixed equilibrium, a driver swerves nine times in ten:

    >>> from gamecarlo import exact, games
    >>> row, column = exact.equilibria(games.chicken())[-1]
    >>> row.tolist()
    [0.9, 0.1]
    """
    return _symmetric([[0, -1], [1, -10]], "Chicken", "Swerve", "Straight")


def shapley() -> NormalFormGame:
    """Make Shapley's game, in which fictitious play can cycle and never converge.

    It is rock-paper-scissors in which a win pays 1, and a loss or a draw pays 0. So it
    is not zero-sum.

    Returns
    -------
    NormalFormGame
        A symmetric 3 x 3 game, with the actions Rock, Paper and Scissors.

    Examples
    --------
    >>> from gamecarlo import games
    >>> games.shapley().exact_payoffs[0].tolist()
    [[0, 0, 1], [1, 0, 0], [0, 1, 0]]
    """
    wins = [[0, 0, 1], [1, 0, 0], [0, 1, 0]]
    return _symmetric(wins, "Shapley's game", "Rock", "Paper", "Scissors")


def public_goods(
    players: int = 3, multiplier: Number = Fraction(3, 2)
) -> NormalFormGame:
    """Make a public goods game, in which each player keeps a coin or gives it to a pot.

    The pot is multiplied, and then shared equally among all the players, whether they
    gave or not. If `multiplier` lies between 1 and `players`, each player does better
    to Keep, although all would be better off if all were to Give.

    Parameters
    ----------
    players : int, default 3
        The number of players, from 2 to 12.
    multiplier : number, default 3/2
        The factor by which the pot grows.

    Returns
    -------
    NormalFormGame
        A game in which each player has the actions Keep and Give.

    Examples
    --------
    The first player keeps the coin, and the other two give theirs:

    >>> from gamecarlo import games
    >>> games.public_goods().payoffs[:, 0, 1, 1].tolist()
    [2.0, 1.0, 1.0]
    """
    players = whole("players", players, 2, 12)
    share = number("multiplier", multiplier) * Fraction(1, players)
    gives = np.indices((2,) * players).astype(object)
    return NormalFormGame(
        1 - gives + gives.sum(axis=0) * share,
        name="Public goods",
        action_names=[("Keep", "Give")] * players,
    )


def commuters(players: int = 100) -> CongestionGame:
    """Make a congestion game in which drivers cross a town by one of three routes.

    North takes a bridge and then a road of 30.25 minutes. South takes a road of 25.12
    minutes and then a tunnel. The Shortcut takes the bridge, a link of 2 minutes, and
    the tunnel. The bridge takes 0.3 minutes for each car on it, and the tunnel 0.4.
    These numbers are chosen so that two routes never take exactly the same time.

    Parameters
    ----------
    players : int, default 100
        The number of drivers, from 1 to 10,000.

    Returns
    -------
    CongestionGame
        The game, with times in minutes.

    Examples
    --------
    The Shortcut is far the fastest for one driver, but the slowest if all take it:

    >>> from gamecarlo import games
    >>> town = games.commuters()
    >>> town.route_names
    ('North', 'South', 'Shortcut')
    >>> town.free_times().round(2).tolist()
    [30.55, 25.52, 2.7]
    >>> town.route_times([2] * 100)[0].round(2).tolist()
    [60.25, 65.12, 72.0]
    """
    routes = {
        "North": ["bridge", "north road"],
        "South": ["south road", "tunnel"],
        "Shortcut": ["bridge", "link", "tunnel"],
    }
    times = {
        "bridge": lambda cars: Fraction(3, 10) * cars,
        "tunnel": lambda cars: Fraction(4, 10) * cars,
        "north road": Fraction("30.25"),
        "south road": Fraction("25.12"),
        "link": 2,
    }
    return CongestionGame(players, routes, times)


def _symmetric(payoffs: list[list[int]], name: str, *actions: str) -> NormalFormGame:
    return NormalFormGame([payoffs, np.transpose(payoffs)], **_names(name, *actions))


def _names(name: str, *actions: str) -> dict[str, Any]:
    return {
        "name": name,
        "player_names": ("Row", "Column"),
        "action_names": (actions, actions),
    }
