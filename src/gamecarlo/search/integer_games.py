"""Hand a position of a `games.IntegerGame` to the compiled engine."""

import random
import reprlib
from collections.abc import Hashable, Iterator
from contextlib import suppress
from dataclasses import replace
from functools import lru_cache
from numbers import Integral
from types import FunctionType, ModuleType
from typing import Any

from gamecarlo.games import TERMINAL, IntegerGame
from gamecarlo.games.integer_game import ARGUMENTS, IntegerState
from gamecarlo.games.tree import mover, require_decision
from gamecarlo.search.engine import simple_rules
from gamecarlo.search.engine.linking import Program, outside_names
from gamecarlo.search.engine.translation.languages import JAVASCRIPT
from gamecarlo.search.engine.translation.translator import Translator
from gamecarlo.search.engine.translation.values import Array, NoSource
from gamecarlo.search.problem import Problem, Settings, encode, make_problem

TRIAL_GAMES = 10


@encode.register
def encode_state(state: IntegerState, switches: Settings) -> Problem:
    state = replace(state)  # forget its legal moves, in case the rules have changed
    if switches.must_stop:
        raise ValueError("must_stop is a switch for Da Vinci Code alone.")
    game = state.game
    functions = [getattr(game, name) for name in ARGUMENTS]
    modules = {function.__module__ for function in functions}
    ours = len(modules) == 1 and str(*modules).startswith("gamecarlo.")
    program = Program(
        str(*modules) if ours else "", simple_rules, game, _fingerprint(functions)
    )
    if not ours:
        _check_rules(game, program.fingerprint)
    require_decision(state)
    actions = state.actions()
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
        for name, value in _outside_values(function):
            if isinstance(value, FunctionType):
                functions += [value] * (value not in functions)
                facts.append(functions.index(value))
            elif _is_constant(value):
                facts.append(value)
            else:
                raise ValueError(
                    f"{function.__name__} reads {name}, which is "
                    f"{reprlib.repr(value)}. Compiled rules can read only plain "
                    "functions, integers, and tuples of integers or of such tuples."
                )
    return tuple(facts)


def _outside_values(function: FunctionType) -> Iterator[tuple[str, Any]]:
    """Each value that a function reads from outside, by name or through a module."""
    for name, value in outside_names(function).items():
        if isinstance(value, ModuleType):
            used = (
                x for x in function.__code__.co_names if x != name and x in vars(value)
            )
            yield from ((f"{name}.{x}", vars(value)[x]) for x in used)
        else:
            yield name, value


def _is_constant(value: Any) -> bool:
    return (
        all(map(_is_constant, value))
        if type(value) is tuple
        else isinstance(value, Integral)
    )


@lru_cache(32)
def _check_rules(game: IntegerGame, fingerprint: Hashable) -> None:
    """Refuse on every device what could not run on one, and try the rules in Python.

    Python reports a slip far better than a kernel does.
    """
    translator = Translator(JAVASCRIPT)
    for name, arguments in ARGUMENTS.items():
        state = Array("state[{}]", len(game.start), writable=name == "play")
        with suppress(NoSource):  # Numba needs no source, so the CPU can do without
            translator.function(getattr(game, name), (state, None)[: len(arguments)])
    rng = random.Random(0)
    for _ in range(TRIAL_GAMES):
        now = game.root()
        while mover(now, game.players, len(now.history)) != TERMINAL:
            now = now.child(rng.choice(now.actions()))
        now.payoffs()
