"""The little in which WGSL and JavaScript differ, for integer code like ours."""

import ast
from typing import NamedTuple


class Language(NamedTuple):
    """Format strings for the pieces of a program. Every value is a 32-bit integer."""

    suffix: str  # of its files
    integer: str
    truth: str  # turns a comparison into 0 or 1
    parameter: str
    function: str
    table: str  # a constant array, from its name, its length and its values
    operators: dict[type, str]


_SHARED: dict[type, str] = {
    ast.BitAnd: "({} & {})",
    ast.BitOr: "({} | {})",
    ast.BitXor: "({} ^ {})",
    ast.UAdd: "{}",
    ast.Invert: "(~{})",
    ast.FloorDiv: "floor_divide({}, {})",  # both languages would round towards zero
    ast.Mod: "floor_modulo({}, {})",
}
WGSL = Language(
    suffix="wgsl",
    integer="({}i)",
    truth="i32({})",
    parameter="{}: i32",
    function="fn {}({}) -> i32 {{",
    table="var<private> {} = array<i32, {}>({});",
    operators=_SHARED
    | {
        ast.Add: "({} + {})",
        ast.Sub: "({} - {})",
        ast.Mult: "({} * {})",
        ast.USub: "(-{})",
        ast.LShift: "({} << (u32({}) & 31u))",
        ast.RShift: "({} >> min(u32({}), 31u))",
    },
)
JAVASCRIPT = Language(
    suffix="js",
    integer="({})",
    truth="(({}) | 0)",
    parameter="{}",
    function="function {}({}) {{",
    table="const {0} = Int32Array.of({2});",
    operators=_SHARED
    | {
        ast.Add: "({} + {} | 0)",  # `| 0` keeps a number to 32 bits
        ast.Sub: "({} - {} | 0)",
        ast.Mult: "Math.imul({}, {})",
        ast.USub: "(-{} | 0)",
        ast.LShift: "({} << {})",
        ast.RShift: "({} >> min({}, 31))",
    },
)
