"""Translate plain integer functions from Python, by a walk over their syntax trees.

Anything that is not a number is worked out here, and never reaches the other language.
That covers arrays, the named tuples that hold them, functions and constants. So a
function is translated once for each set of arrays that it is called with.
"""

import ast
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import count
from numbers import Integral
from types import FunctionType
from typing import Any

from gamecarlo.search.engine.integers import PRIMITIVES
from gamecarlo.search.engine.translation.expressions import Expressions
from gamecarlo.search.engine.translation.languages import Language
from gamecarlo.search.engine.translation.values import Code, Row


class Translator:
    """Gathers the translations of some functions, and of all that they call."""

    def __init__(self, language: Language) -> None:
        self.language, self.serial = language, count()
        self.definitions: list[str] = []
        self._names: dict[Any, str | None] = {}

    def function(self, function: FunctionType, arrays: tuple[Any, ...]) -> str | None:
        """Its name, given each argument's arrays or None. None if it calls itself."""
        if function.__code__ in PRIMITIVES:
            return function.__name__
        if (key := (function, arrays)) not in self._names:
            self._names[key] = None
            name = f"f{next(self.serial)}_{function.__name__}"
            self.definitions.append(_Function(self, function).translate(name, arrays))
            self._names[key] = name
        return self._names[key]

    def table(self, cells: tuple[Code, ...]) -> str:
        """A format string for the elements of a constant array."""
        if cells not in self._names:
            name = self._names[cells] = f"table{next(self.serial)}"
            self.definitions.append(
                self.language.table.format(name, len(cells), ", ".join(cells))
            )
        return f"{self._names[cells]}[{{}}]"


class _Function(Expressions):
    """The statements of one function."""

    def translate(self, name: str, arrays: tuple[Any, ...]) -> str:
        if self.python.__code__.co_name == "<lambda>":
            raise self.refusal(1, "a lambda. Write it with def")
        text = "".join(self.source)
        if text[0].isspace():  # a function inside another
            node: Any = ast.parse(f"if 1:\n{text}").body[0]
            node = ast.increment_lineno(node.body[0], -1)
        else:
            node = ast.parse(text).body[0]
        if len(node.args.args) != len(arrays) or node.args.vararg or node.args.kwarg:
            raise self.refusal(node.lineno, f"any but {len(arrays)} plain arguments")
        returns = [x for x in ast.walk(node) if isinstance(x, ast.Return)]
        if any(map(_gives_value, returns)) and not (
            all(map(_gives_value, returns)) and _always_returns(node.body)
        ):
            raise self.refusal(
                node.lineno, "a function that only sometimes returns a value"
            )
        parameters = []
        for argument, value in zip(node.args.args, arrays, strict=True):
            if value is None:
                value = Code(f"p_{argument.arg}")
                parameters.append(self.language.parameter.format(value))
            self.assign(ast.Name(argument.arg), value)
        self.block([*node.body, ast.Return()])
        head = self.language.function.format(name, ", ".join(parameters))
        declared = (f"  var {x} = {self.spell(0)};" for x in self.variables.values())
        return "\n".join([head, *declared, *self.lines, "}"])

    def block(self, statements: list[Any]) -> None:
        for statement in statements:
            self.statement(statement)
            if isinstance(statement, ast.Return | ast.Break | ast.Continue):
                break

    def statement(self, node: Any) -> None:
        match node:
            case ast.Pass() | ast.Expr(ast.Constant()):  # a docstring, say
                pass
            case ast.Break() | ast.Continue():
                self.emit(f"{ast.unparse(node)};")
            case ast.Expr(ast.Call() as call):
                self.value(call)
            case ast.Return(value):
                found = self.number(value) if _gives_value(node) else self.spell(0)
                self.emit(f"return {found};")
            case ast.Assign(targets, value):
                kept = self.kept(self.value(value), value)
                for target in targets:
                    self.assign(target, kept)
            case ast.AnnAssign(target, _, value) if value:
                self.assign(target, self.kept(self.value(value), value))
            case ast.AugAssign(target, op, value) if (
                type(op) in self.language.operators
            ):
                place = (
                    self.number(target)
                    if isinstance(target, ast.Name)
                    else self.place(target)
                )
                operands = self.keep(place), self.number(value)
                self.emit(
                    f"{place} = {self.language.operators[type(op)].format(*operands)};"
                )
            case ast.If(test, body, otherwise):
                with self.braces(f"if ({self.number(test)} != 0)"):
                    self.block(body)
                if otherwise:
                    with self.braces("else"):
                        self.block(otherwise)
            case ast.While(test, body, []):
                with self.braces("for (;;)"):
                    self.emit(f"if ({self.number(test)} == 0) {{ break; }}")
                    self.block(body)
            case ast.For(target, ast.Call(callee, limits, []), body, []) if (
                self.value(callee) is range
            ):
                with self.counting(*map(self.number, limits)) as index:
                    self.assign(target, index)
                    self.block(body)
            case ast.For(target, items, body, []):
                array = self.array(items)
                with self.counting(self.spell(array.length)) as index:
                    self.assign(target, self.item(array, [index], items))
                    self.block(body)
            case _:
                raise self.refuse(node)

    @contextmanager
    def counting(self, *limits: Code) -> Iterator[Code]:
        """A loop over `range(*limits)`, whose index is yielded."""
        limits = limits if limits[1:] else (self.spell(0), *limits)
        following, stop, step = map(self.keep, (*limits, self.spell(1))[:3])
        with self.braces("for (;;)"):
            rising = f"{step} > 0 && {following} < {stop}"
            falling = f"{step} < 0 && {following} > {stop}"
            self.emit(f"if (!(({rising}) || ({falling}))) {{ break; }}")
            index = self.keep(following)
            self.emit(
                f"{following} += {step};"
            )  # first, so that `continue` cannot skip it
            yield index

    def kept(self, value: Any, node: Any) -> Any:
        """The same value, safe from the assignments that follow, as in a, b = b, a."""
        if type(value) is tuple:
            return tuple(self.kept(item, node) for item in value)
        return self.keep(value) if isinstance(value, Code) else value

    def place(self, target: Any) -> Code:
        """The element of an array that is to be written."""
        if not isinstance(target, ast.Subscript):
            raise self.refuse(target)
        if not (array := self.array(target.value)).writable:
            why = "since only `play` may change the state, and no table can change"
            raise self.refuse(target, why)
        return self.element(array, self.index(target), target)

    def variable(self, name: str, value: Code) -> Code:
        place = self.variables.setdefault(name, Code(f"v_{name}"))
        self.emit(f"{place} = {value};")
        return place

    def assign(self, target: Any, value: Any) -> None:
        if isinstance(target, ast.Tuple):
            if isinstance(value, Row):
                row, indices = value.as_array(), range(value.array.columns)
                value = tuple(self.item(row, [self.spell(i)], target) for i in indices)
            if not isinstance(value, tuple) or len(value) != len(target.elts):
                raise self.refuse(target, "which needs one value for each name")
            for part, item in zip(target.elts, value, strict=True):
                self.assign(part, item)
        elif not isinstance(target, ast.Name):
            self.emit(f"{self.place(target)} = {self.spell(value, target)};")
        elif isinstance(value, Code | Integral) and target.id not in self.known:
            self.variable(target.id, self.spell(value, target))
        else:
            if isinstance(value, Row):  # no Python name can begin with a digit
                value = Row(value.array, self.variable(f"0{target.id}", value.index))
            if type(value) is tuple and Code in map(type, value):
                raise self.refuse(
                    target, "since a tuple with a name must hold constants"
                )
            if (
                target.id in self.variables
                or self.known.setdefault(target.id, value) != value
            ):
                raise self.refuse(
                    target, "which may name only one array, or only numbers"
                )


def _gives_value(node: ast.Return) -> bool:
    return node.value is not None and ast.unparse(node.value) != "None"


def _always_returns(block: list[Any]) -> bool:
    match block[-1:]:
        case [ast.If(_, body, otherwise)]:
            return _always_returns(body) and _always_returns(otherwise)
        case [ast.Return() | ast.While(ast.Constant(True))]:
            return True
    return False
