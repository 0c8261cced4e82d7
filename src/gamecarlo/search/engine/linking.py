"""Join a kernel to one game's rules, and prepare each function for a processor."""

import inspect
from collections.abc import Callable
from dataclasses import dataclass
from types import FunctionType, ModuleType
from typing import Any

from gamecarlo.search.engine.interface import Unlinked


@dataclass(frozen=True)
class Program:
    """The rules that a kernel is linked with. Equal programs share compiled code."""

    rules: Any  # has the functions of `interface.Rules`


def link(
    function: Any, program: Program, prepare: Callable[[Any], Any] = lambda f: f
) -> Any:
    """Copy a function and all that it calls, so that the copies call one another.

    In the copies, each `Unlinked` name stands for the program's field of that name.
    `prepare` is applied to every copy: it is the compiler, if there is one.
    """
    copies: dict[Any, Any] = {}

    def resolve(value: Any, used: tuple[str, ...]) -> Any:
        if isinstance(value, FunctionType):
            return copy(value)
        if not isinstance(value, Unlinked):
            return value
        # Numba can follow `rules.play` if `rules` is a module.
        source, module = getattr(program, value.name), ModuleType(value.name)
        for name in used:
            if isinstance(member := getattr(source, name, None), FunctionType):
                setattr(module, name, copy(member))
        return module

    def copy(original: FunctionType) -> Any:
        if original not in copies:
            code, names = original.__code__, {"__name__": original.__module__}
            duplicate = FunctionType(code, names, closure=original.__closure__)
            copies[original] = prepare(duplicate)
            for name, value in inspect.getclosurevars(original).globals.items():
                names[name] = resolve(value, code.co_names)
        return copies[original]

    return copy(function)
