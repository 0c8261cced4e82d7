"""Join a kernel to one game's rules, and prepare each function for a processor."""

import inspect
from collections.abc import Callable, Hashable
from dataclasses import dataclass, field
from types import CellType, FunctionType, ModuleType
from typing import Any

from gamecarlo.search.engine.interface import Unlinked


@dataclass(frozen=True)
class Program:
    """The rules that a kernel is linked with. Equal programs share compiled code."""

    name: str  # under which that code is kept on disk, or "" if it is a user's
    rules: Any  # a module with the functions of `interface.Rules`
    given: Any = field(default=None, compare=False)  # an IntegerGame, if it calls one
    fingerprint: Hashable = None  # of that game's functions


def outside_names(function: FunctionType) -> dict[str, Any]:
    """What a function reads from its module, or from a function around it."""
    found = inspect.getclosurevars(function)
    return {**found.globals, **found.nonlocals}


def link(
    function: Any, program: Program, prepare: Callable[[Any], Any] = lambda f: f
) -> Any:
    """Copy a function and all that it calls, so that the copies call one another.

    In the copies, each `Unlinked` name stands for the program's field of that name.
    `prepare` is applied to every copy: it is the compiler, if there is one.

    For example, the source of `plain` calls `descend`, which calls `rules.play`. In
    `link(plain, program, njit)`, that call goes to a compiled copy of `descend`, and
    from there to a compiled copy of `program.rules.play`. The originals are unchanged,
    and so can be linked again for another game or another processor.
    """
    copies: dict[Any, Any] = {}

    def resolve(value: Any, used: tuple[str, ...]) -> Any:
        if isinstance(value, FunctionType):
            return copy(value)
        if isinstance(value, Unlinked):
            value = getattr(program, value.name)
        elif not isinstance(value, ModuleType):
            return value
        members = {name: getattr(value, name) for name in used if name in vars(value)}
        if not any(isinstance(member, FunctionType) for member in members.values()):
            return value
        module = ModuleType("linked")  # Numba can follow `rules.play` only in a module
        vars(module).update({name: resolve(x, ()) for name, x in members.items()})
        return module

    def copy(original: FunctionType) -> Any:
        if original not in copies:
            code, names = original.__code__, {"__name__": original.__module__}
            # The copy gets globals and a closure of its own, which are filled in below.
            cells = {name: CellType() for name in code.co_freevars}
            defaults, closure = original.__defaults__, tuple(cells.values())
            copies[original] = prepare(
                FunctionType(code, names, None, defaults, closure)
            )
            for name, value in outside_names(original).items():
                if name in cells:
                    cells[name].cell_contents = resolve(value, code.co_names)
                else:
                    names[name] = resolve(value, code.co_names)
        return copies[original]

    return copy(function)
