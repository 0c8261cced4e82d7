"""Hand a position of a `games.IntegerGame` to the compiled engine."""

import random
from collections.abc import Hashable
from functools import lru_cache
from numbers import Integral
from types import FunctionType, ModuleType
from typing import Any

from gamecarlo.games import TERMINAL, IntegerGame
from gamecarlo.games.integer_game import ARGUMENTS, IntegerState
from gamecarlo.games.tree import mover, require_decision
from gamecarlo.search.engine import simple_rules
from gamecarlo.search.engine.linking import Program, outside_names
from gamecarlo.search.problem import Problem, Settings, encode, make_problem

TRIAL_GAMES = 10


@encode.register
def encode_state(state: IntegerState, switches: Settings) -> Problem:
    require_decision(state)
    if switches.must_stop:
        raise ValueError("must_stop is a switch for Da Vinci Code alone.")
    game, actions = state.game, state.actions()
    functions = [getattr(game, name) for name in ARGUMENTS]
    modules = {function.__module__ for function in functions}
    ours = len(modules) == 1 and str(*modules).startswith("gamecarlo.")
    program = Program(
        str(*modules) if ours else "", simple_rules, game, _fingerprint(functions)
    )
    if not ours:
        _try_in_python(game, program.fingerprint)
    moves = [0] * simple_rules.LISTED + [int(m in actions) for m in range(game.moves)]
    moves[simple_rules.COUNT] = len(actions)
    moves[simple_rules.PLAYERS] = game.players
    moves[simple_rules.MAX_PAYOFF] = game.max_payoff
    return make_problem(
        program,
        switches,
        player=state.player,
        state=state.numbers,
        moves=moves,
        numbers={action: action for action in actions},
        max_payoff=game.max_payoff,
    )


def _fingerprint(functions: list[FunctionType]) -> Hashable:
    """The code and the constants of these functions, and of all that they call.

    In a notebook any of them can be defined again, and must then be compiled again.
    """
    facts: list[Hashable] = []
    for function in (functions := list(functions)):  # the list grows as we go
        facts += function.__code__, function.__defaults__
        for name, value in outside_names(function).items():
            if isinstance(value, FunctionType):
                functions += [value] * (value not in functions)
                facts.append(functions.index(value))
            elif isinstance(value, ModuleType):
                used = (vars(value).get(x) for x in function.__code__.co_names)
                facts += filter(_is_constant, used)
            elif _is_constant(value):
                facts.append(value)
            else:
                raise ValueError(
                    f"{function.__name__} reads {name}, which is a "
                    f"{type(value).__name__}. Compiled rules can read only functions, "
                    "integers, and tuples of integers."
                )
    return tuple(facts)


def _is_constant(value: Any) -> bool:
    values = value if isinstance(value, tuple) else (value,)
    return all(isinstance(x, Integral) for x in values)


@lru_cache(32)
def _try_in_python(game: IntegerGame, fingerprint: Hashable) -> None:
    """Play a few random games, since Python reports a slip far better than a kernel."""
    rng = random.Random(0)
    for _ in range(TRIAL_GAMES):
        state = game.root()
        while mover(state, game.players, len(state.history)) != TERMINAL:
            state = state.child(rng.choice(state.actions()))
        state.payoffs()
