"""Backward induction, for games in which nothing is hidden."""

from typing import Any

from gamecarlo._checks import Number
from gamecarlo.games import CHANCE, TERMINAL, State
from gamecarlo.games.tree import chance_moves, require_decision

MAX_STATES = 500_000
MAX_MOVES = 250


def minimax(state: State) -> dict[Any, Number]:
    """Find the value of each action at a state, by backward induction.

    Every player is taken to see the whole state, and to choose the action that is best
    for themselves. Chance moves are averaged over. So in a game with hidden cards, the
    values are those of playing with all the cards face up.

    A player with equally good actions takes the first. In a two-player constant-sum
    game that makes no difference to the values, but in other games it can.

    Parameters
    ----------
    state : State
        A state at which a player is to move. The game must list its `chances`, and its
        states must be hashable. Equal states are solved only once. There may be up to
        500,000 different states below this one, and up to 250 more moves in a play.

    Returns
    -------
    dict
        For each action, the expected payoff of the player to move, if they take that
        action and everyone plays best afterwards.

    Examples
    --------
    After X takes a corner in tic-tac-toe, O can draw only by taking the centre, cell 4:

    >>> from gamecarlo import exact, games
    >>> exact.minimax(games.tic_tac_toe().root().child(0))
    {1: 0, 2: 0, 3: 0, 4: 0.5, 5: 0, 6: 0, 7: 0, 8: 0}
    """
    require_decision(state)
    known: dict[State, Any] = {}

    def values(at: State, depth: int) -> Any:
        if at in known:
            return known[at]
        if len(known) > MAX_STATES or depth > MAX_MOVES:
            raise ValueError(
                f"The game is too large: the limits are {MAX_STATES:,} states and "
                f"{MAX_MOVES} moves. Use search.uct."
            )
        if at.player == TERMINAL:
            known[at] = tuple(at.payoffs())
        elif at.player == CHANCE:
            if (listed := chance_moves(at)) is None:
                raise ValueError("The game must list its chances().")
            after = [values(at.child(outcome), depth + 1) for outcome in listed[0]]
            known[at] = tuple(listed[1] @ column for column in zip(*after, strict=True))
        else:
            after = [values(at.child(action), depth + 1) for action in at.actions()]
            known[at] = max(after, key=lambda payoffs: payoffs[at.player])
        return known[at]

    return {a: values(state.child(a), 1)[state.player] for a in state.actions()}
