"""Translate the expressions of one function.

Every call and every read of an array gets a statement and a variable of its own. Side
effects therefore happen in Python's order, and `and`, `or` and a conditional expression
can all become `if` statements.
"""

import ast
import builtins
import inspect
import textwrap
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import reduce
from numbers import Integral
from types import FunctionType, ModuleType
from typing import Any

from gamecarlo.search.engine.linking import outside_names
from gamecarlo.search.engine.translation.values import Array, Code, NoSource, Row

COMPARISONS = {
    ast.Eq: "==",
    ast.NotEq: "!=",
    ast.Lt: "<",
    ast.LtE: "<=",
    ast.Gt: ">",
    ast.GtE: ">=",
}


class Expressions:
    """Turns expressions into Code, and appends the statements they need to `lines`."""

    def __init__(self, translator: Any, function: FunctionType) -> None:
        self.translator, self.language = translator, translator.language
        self.python, local = function, function.__code__.co_varnames
        try:
            self.source, self.first_line = inspect.getsourcelines(function.__code__)
        except OSError:
            raise NoSource(
                f"Python cannot find the source of {function.__name__}, so it cannot "
                "be translated. Define it in a file, or in a notebook's cell without "
                "%%time, and search in the process that defined it."
            ) from None
        outside = vars(builtins) | outside_names(function)
        # What each name stands for: a number that may change, or anything that may not.
        self.variables: dict[str, Code] = {}
        self.known = {name: x for name, x in outside.items() if name not in local}
        self.lines: list[str] = []
        self.depth = 1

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

    def number(self, node: Any) -> Code:
        return self.spell(self.value(node), node)

    def spell(self, value: Any, node: Any = None) -> Code:
        if isinstance(value, Code):
            return value
        if not isinstance(value, Integral):
            raise self.refuse(node, "which is not an integer")
        if not abs(int(value)) < 2**31:
            raise self.refuse(node, "which does not fit in 32 bits")
        return Code(self.language.integer.format(int(value)))

    def value(self, node: Any) -> Any:
        """Code for an expression, or its Python value if that is known already."""
        truth = self.language.truth.format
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
            case ast.Tuple(items):
                return tuple(map(self.value, items))
            case ast.Subscript(owner):
                return self.item(self.array(owner), self.index(node), node)
            case ast.UnaryOp(ast.Not(), operand):
                return Code(truth(f"{self.number(operand)} == 0"))
            case ast.UnaryOp(op, operand):
                return self.arithmetic(node, op, operand)
            case ast.BinOp(left, op, right):
                return self.arithmetic(node, op, left, right)
            case ast.BoolOp(op, [first, *others]):
                result = self.keep(self.number(first))
                undecided = "!=" if isinstance(op, ast.And) else "=="
                for other in others:
                    with self.braces(f"if ({result} {undecided} 0)"):
                        self.emit(f"{result} = {self.number(other)};")
                return result
            case ast.Compare(left, [ast.In() | ast.NotIn() as op], [right]):
                sought, among = self.number(left), self.value(right)
                if type(among) is tuple and among:
                    tests = " || ".join(
                        f"{sought} == {self.spell(x, right)}" for x in among
                    )
                    return Code(truth(f"{'!' * isinstance(op, ast.NotIn)}({tests})"))
            case ast.Compare(left, ops, rights) if {*map(type, ops)} <= {*COMPARISONS}:
                return self.compare(self.number(left), ops, rights)
            case ast.IfExp(test, body, otherwise):
                result = self.keep(self.number(test))
                for head, branch in (f"if ({result} != 0)", body), ("else", otherwise):
                    with self.braces(head):
                        self.emit(f"{result} = {self.number(branch)};")
                return result
            case ast.Call():
                return self.call(node)
        raise self.refuse(node)

    def array(self, node: Any) -> Array:
        """The array, the row or the constant table that an expression names."""
        found = self.value(node)
        if isinstance(found, Array | Row):
            return found.as_array() if isinstance(found, Row) else found
        if type(found) is not tuple or not found:
            raise self.refuse(node, "which is neither the state nor a tuple")
        rows = [row if type(row) is tuple else (row,) for row in found]
        columns = {len(row) if type(row) is tuple else 0 for row in found}
        if len(columns) > 1 or any(isinstance(x, Code) for row in rows for x in row):
            raise self.refuse(
                node, "since a table needs constants, in rows of one length"
            )
        cells = tuple(self.spell(x, node) for row in rows for x in row)
        return Array(
            self.translator.table(cells), len(rows), columns.pop(), writable=False
        )

    def index(self, node: ast.Subscript) -> list[Code]:
        axes = node.slice.elts if isinstance(node.slice, ast.Tuple) else [node.slice]
        return [self.number(axis) for axis in axes]

    def item(self, array: Array, indices: list[Code], node: Any) -> Code | Row:
        if array.columns and len(indices) == 1:
            return Row(array, self.keep(self.from_end(indices[0], array)))
        return self.keep(self.element(array, indices, node))

    def element(self, array: Array, indices: list[Code], node: Any) -> Code:
        """The place in an array that these indices name."""
        if len(indices) != 1 + bool(array.columns):
            raise self.refuse(node, "which has the wrong number of indices")
        parts = self.from_end(indices[0], array), *indices[1:]
        return Code(array.element.format(f" * {array.columns} + ".join(parts)))

    def from_end(self, index: Code, array: Array) -> str:
        """In Python a negative index counts from the end. The package uses none."""
        is_ours = str(self.python.__module__).startswith("gamecarlo.")
        return index if is_ours else f"from_end({index}, {array.length})"

    def arithmetic(self, node: Any, op: Any, *operands: Any) -> Any:
        values = [self.value(operand) for operand in operands]
        if all(isinstance(value, Integral) for value in values):  # let Python do it
            a, *b = (ast.Constant(int(value)) for value in values)
            same = ast.Expression(ast.BinOp(a, op, *b) if b else ast.UnaryOp(op, a))
            with suppress(ArithmeticError, ValueError):  # an `if` may guard against it
                return eval(compile(ast.fix_missing_locations(same), "", "eval"))
        inverts_truth = isinstance(op, ast.Invert) and isinstance(
            operands[0], ast.Compare
        )
        if type(op) not in self.language.operators or inverts_truth:
            raise self.refuse(node)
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

    def call(self, node: ast.Call) -> Any:
        callee = self.value(node.func)
        if callee is len and len(node.args) == 1:
            return self.array(node.args[0]).length
        values = [self.value(argument) for argument in node.args]
        if isinstance(callee, FunctionType):
            named = {str(word.arg): self.value(word.value) for word in node.keywords}
            return self.call_function(node, callee, values, named)
        if callee not in (min, max, int, bool, abs) or node.keywords:
            raise self.refuse(node)
        numbers: list[str] = [self.spell(value, node) for value in values]
        if callee in (min, max) and len(numbers) > 1:
            return Code(reduce(f"{callee.__name__}({{}}, {{}})".format, numbers))
        forms = {int: "{}", bool: self.language.truth.format("{} != 0"), abs: "abs({})"}
        if callee not in forms or len(numbers) != 1:
            raise self.refuse(node)
        return Code(forms[callee].format(*numbers))

    def call_function(
        self, node: Any, callee: FunctionType, given: list[Any], named: dict[str, Any]
    ) -> Code:
        try:
            bound = inspect.signature(callee, follow_wrapped=False).bind(
                *given, **named
            )
        except TypeError as error:
            raise self.refuse(node, str(error)) from None
        bound.apply_defaults()
        values = list(bound.arguments.values())
        for value in values:  # these hold variables that the callee could not see
            if isinstance(value, Row) or (
                type(value) is tuple and Code in map(type, value)
            ):
                raise self.refuse(node, "so pass the numbers one by one")
        arrays = tuple(None if isinstance(x, Code | Integral) else x for x in values)
        if (name := self.translator.function(callee, arrays)) is None:
            raise self.refuse(node, "since no function may call itself")
        numbers = (
            self.spell(x, node) for x in values if isinstance(x, Code | Integral)
        )
        return self.keep(f"{name}({', '.join(numbers)})")
