"""Translate plain integer functions from Python, by a walk over their syntax trees.

Anything that is not a number is worked out here, and never reaches the other language.
That covers arrays, the named tuples that hold them, functions and constants. So a
function is translated once for each set of arrays that it is called with.

Every call and every read of an array gets a statement and a variable of its own. Side
effects therefore happen in Python's order, and `and`, `or` and a conditional expression
can all become `if` statements.
"""

import ast
import builtins
import inspect
import textwrap
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import reduce
from itertools import count
from numbers import Integral
from types import FunctionType, ModuleType
from typing import Any

from gamecarlo.search.engine.integers import PRIMITIVES
from gamecarlo.search.engine.linking import outside_names
from gamecarlo.search.engine.translation.languages import Language

COMPARISONS = {
    ast.Eq: "==",
    ast.NotEq: "!=",
    ast.Lt: "<",
    ast.LtE: "<=",
    ast.Gt: ">",
    ast.GtE: ">=",
}


class Code(str):
    """An integer expression in the other language."""


@dataclass(frozen=True)
class Array:
    """An array in the other language."""

    element: str  # a format string, which takes the index
    length: int | Code
    columns: int = 0  # if it has two axes, and is stored row after row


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
            name = f"f{next(self.serial)}_{function.__name__.strip('<>')}"
            self.definitions.append(_Function(self, function, arrays).translate(name))
            self._names[key] = name
        return self._names[key]

    def table(self, values: tuple[int, ...], spelled: list[Code]) -> Array:
        if values not in self._names:
            name = self._names[values] = f"table{next(self.serial)}"
            table = self.language.table.format(name, len(values), ", ".join(spelled))
            self.definitions.append(table)
        return Array(f"{self._names[values]}[{{}}]", len(values))


class _Function:
    """The translation of one function. Its methods append statements to `lines`."""

    def __init__(self, translator: Translator, function: Any, arrays: Any) -> None:
        self.translator, self.language = translator, translator.language
        self.python, self.arrays = function, arrays
        self.known = vars(builtins) | outside_names(function)  # all but the numbers
        self.variables: dict[str, Code] = {}
        self.lines: list[str] = []
        self.depth = 1

    def translate(self, name: str) -> str:
        try:
            lines, self.first_line = inspect.getsourcelines(self.python)
        except OSError:
            raise ValueError(
                f"Python cannot find the source of {self.python.__name__}, so it "
                "cannot be translated. Define it in a file, or in a notebook's cell."
            ) from None
        self.source = lines
        if self.python.__name__ == "<lambda>":
            raise self.refusal(1, "a lambda. Write it with def")
        node: Any = ast.parse(textwrap.dedent("".join(lines))).body[0]
        if len(node.args.args) != len(self.arrays):
            raise self.refusal(node.lineno, "a call that leaves out an argument")
        local = self.python.__code__.co_varnames
        self.known = {k: v for k, v in self.known.items() if k not in local}
        parameters = []
        for argument, value in zip(node.args.args, self.arrays, strict=True):
            if value is None:
                parameters.append(self.language.parameter.format(f"p_{argument.arg}"))
                value = Code(f"p_{argument.arg}")
            self.assign(ast.Name(argument.arg), value)
        self.block([*node.body, ast.Return()])
        head = self.language.function.format(name, ", ".join(parameters))
        zero = self.language.integer.format(0)
        declared = (f"  var {name} = {zero};" for name in self.variables.values())
        return "\n".join([head, *declared, *self.lines, "}"])

    def refusal(self, line: int, what: str) -> ValueError:
        return ValueError(
            f"{self.python.__name__}, line {self.first_line + line - 1}: cannot "
            f"translate {what}.\n    {self.source[line - 1].strip()}\n"
            "help(games.IntegerGame) says what compiled rules may use."
        )

    def refuse(self, node: Any, why: str = "") -> ValueError:
        text = textwrap.shorten(ast.unparse(node).partition("\n")[0], 60)
        return self.refusal(node.lineno, f"`{text}`{why and ', ' + why}")

    def emit(self, line: str) -> None:
        self.lines.append("  " * self.depth + line)

    @contextmanager
    def braces(self, head: str) -> Iterator[None]:
        self.emit(head + " {")
        self.depth += 1
        yield
        self.depth -= 1
        self.emit("}")

    def keep(self, code: str) -> Code:
        """Evaluate an expression now, into a new variable."""
        name = Code(f"t{next(self.translator.serial)}")
        self.emit(f"var {name} = {code};")
        return name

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
                found = self.number(value) if value else self.language.integer.format(0)
                self.emit(f"return {found};")
            case ast.Assign([ast.Tuple(targets)], ast.Tuple(values)):
                kept = [self.kept(value) for value in values]
                for target, each in zip(targets, kept, strict=True):
                    self.assign(target, each)
            case ast.Assign(targets, value):
                found = self.kept(value)
                for target in targets:
                    self.assign(target, found)
            case ast.AugAssign(target, op, value) if (
                type(op) in self.language.operators
            ):
                is_name = isinstance(target, ast.Name)
                place = self.number(target) if is_name else self.element(target)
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
            case ast.For(
                ast.Name() as name, ast.Call(callee, limits, []), body, []
            ) if self.value(callee) is range:
                self.loop(name, limits, body)
            case _:
                raise self.refuse(node)

    def loop(self, name: ast.Name, limits: list[Any], body: list[Any]) -> None:
        zero, one = (Code(self.language.integer.format(n)) for n in (0, 1))
        found = [self.keep(self.number(limit)) for limit in limits]
        start, stop, step = (
            [zero, *found, one] if len(found) == 1 else [*found, one][:3]
        )
        index = self.keep(start)
        with self.braces("for (;;)"):
            going = (
                f"({step} > 0 && {index} < {stop}) || ({step} < 0 && {index} > {stop})"
            )
            self.emit(f"if (!({going})) {{ break; }}")
            self.assign(name, index)
            self.emit(f"{index} += {step};")  # first, so that `continue` cannot skip it
            self.block(body)

    def kept(self, node: Any) -> Any:
        """A value that no later assignment can change."""
        found = self.value(node)
        is_number = isinstance(found, Code | Integral)
        return self.keep(self.spell(found, node)) if is_number else found

    def assign(self, target: Any, value: Any) -> None:
        if not isinstance(target, ast.Name):
            self.emit(f"{self.element(target)} = {self.spell(value, target)};")
        elif isinstance(value, Code) and target.id not in self.known:
            place = self.variables.setdefault(target.id, Code(f"v_{target.id}"))
            self.emit(f"{place} = {value};")
        elif (
            target.id in self.variables
            or self.known.setdefault(target.id, value) != value
        ):
            raise self.refuse(target, "which may name only one array, or only numbers")

    def element(self, node: Any) -> Code:
        """The place in an array that a subscript names."""
        array = self.value(node.value) if isinstance(node, ast.Subscript) else None
        if type(array) is tuple:
            array = self.translator.table(array, [self.spell(x, node) for x in array])
        if not isinstance(array, Array):
            raise self.refuse(node)
        axes = node.slice.elts if isinstance(node.slice, ast.Tuple) else [node.slice]
        if len(axes) != 1 + bool(array.columns):
            raise self.refuse(node, "which has the wrong number of indices")
        index = f" * {array.columns} + ".join(self.number(axis) for axis in axes)
        if not self.python.__module__.startswith(
            "gamecarlo."
        ):  # ours are never negative
            index = f"from_end({index}, {array.length})"
        return Code(array.element.format(index))

    def number(self, node: Any) -> Code:
        return self.spell(self.value(node), node)

    def spell(self, value: Any, node: Any) -> Code:
        if isinstance(value, Code):
            return value
        if not isinstance(value, Integral):
            raise self.refuse(node, "which is not an integer")
        if not abs(int(value)) < 2**31:
            raise self.refuse(node, "which does not fit in 32 bits")
        return Code(self.language.integer.format(int(value)))

    def value(self, node: Any) -> Any:
        """Code for an expression, or its Python value if that is known already."""
        match node:
            case ast.Constant(int() as constant):
                return constant
            case ast.Name(name) if name in self.variables or name in self.known:
                return self.variables.get(name) or self.known[name]
            case ast.Attribute(owner, name):
                found = self.value(owner)
                if isinstance(found, ModuleType) or name in getattr(
                    found, "_fields", ()
                ):
                    return getattr(found, name)
            case ast.Subscript():
                return self.keep(self.element(node))
            case ast.UnaryOp(ast.Not(), operand):
                return Code(self.language.truth.format(f"{self.number(operand)} == 0"))
            case ast.UnaryOp(op, operand) if type(op) in self.language.operators:
                return self.arithmetic(node, op, operand)
            case ast.BinOp(left, op, right) if type(op) in (
                *self.language.operators,
                ast.Pow,
            ):
                return self.arithmetic(node, op, left, right)
            case ast.BoolOp(op, [first, *others]):
                result = self.keep(self.number(first))
                for other in others:
                    undecided = "!=" if isinstance(op, ast.And) else "=="
                    with self.braces(f"if ({result} {undecided} 0)"):
                        self.emit(f"{result} = {self.number(other)};")
                return result
            case ast.Compare(left, ops, rights) if {*map(type, ops)} <= {*COMPARISONS}:
                return self.compare(self.number(left), ops, rights)
            case ast.IfExp(test, body, otherwise):
                result = self.keep(self.number(test))
                for head, branch in (f"if ({result} != 0)", body), ("else", otherwise):
                    with self.braces(head):
                        self.emit(f"{result} = {self.number(branch)};")
                return result
            case ast.Call(callee, arguments, []):
                return self.call(node, self.value(callee), arguments)
        raise self.refuse(node)

    def arithmetic(self, node: Any, op: Any, *operands: Any) -> Any:
        values = [self.value(operand) for operand in operands]
        if all(isinstance(value, Integral) for value in values):  # let Python do it
            constants = [ast.Constant(int(value)) for value in values]
            same = (
                ast.BinOp(constants[0], op, constants[1])
                if values[1:]
                else ast.UnaryOp(op, *constants)
            )
            return eval(ast.unparse(same))
        if isinstance(op, ast.Pow):
            raise self.refuse(node, "since only constants can be raised to a power")
        spelled = map(self.spell, values, operands)
        return Code(self.language.operators[type(op)].format(*spelled))

    def compare(self, left: Code, ops: list[Any], rights: list[Any]) -> Code:
        right, sign = self.number(rights[0]), COMPARISONS[type(ops[0])]
        result = Code(self.language.truth.format(f"{left} {sign} {right}"))
        if ops[1:]:  # a chain, such as a < b < c
            result = self.keep(result)
            with self.braces(f"if ({result} != 0)"):
                self.emit(f"{result} = {self.compare(right, ops[1:], rights[1:])};")
        return result

    def call(self, node: Any, callee: Any, arguments: list[Any]) -> Any:
        values = [self.value(argument) for argument in arguments]
        if callee is len and isinstance(values[0], Array | tuple):
            return values[0].length if isinstance(values[0], Array) else len(values[0])
        if isinstance(callee, FunctionType):
            arrays = tuple(
                None if isinstance(x, Code | Integral) else x for x in values
            )
            if (name := self.translator.function(callee, arrays)) is None:
                raise self.refuse(node, "since no function may call itself")
            numbers: list[str] = [
                self.spell(x, node)
                for x, a in zip(values, arrays, strict=True)
                if a is None
            ]
            return self.keep(f"{name}({', '.join(numbers)})")
        numbers = [self.spell(value, node) for value in values]
        if callee in (min, max) and len(numbers) > 1:
            return Code(reduce(f"{callee.__name__}({{}}, {{}})".format, numbers))
        if callee in (int, bool, abs) and len(numbers) == 1:
            forms = {
                int: "{}",
                bool: self.language.truth.format("{} != 0"),
                abs: "abs({})",
            }
            return Code(forms[callee].format(*numbers))
        raise self.refuse(node)
