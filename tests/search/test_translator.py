"""Translated functions give Python's answers, in WGSL and in JavaScript."""

import json
import re

import numpy as np
import pytest

from gamecarlo import games
from gamecarlo.search.engine import integers
from gamecarlo.search.engine.translation.languages import JAVASCRIPT, WGSL
from gamecarlo.search.engine.translation.programs import primitives
from gamecarlo.search.engine.translation.translator import Translator
from gamecarlo.search.engine.translation.values import Array

WIDTH = 6
PRIMES, LIMIT = (2, 3, 5, 7, -11), 3


def arithmetic(x):
    a, b = x[0], x[1] or 7
    x[2], x[3] = a // b, a % b
    x[4] = -a * b - ~b + (a ^ b) + (a >> (b & 63)) + ((b & 15) << (a & 15))
    x[5] = min(a, b, 3) + max(a, 0) * abs(b) + bool(a) - int(a > b) + (-7 // 2**LIMIT)


def logic(x):
    a, b, c = x[0] % 3, x[1] % 3, x[2] % 3
    x[3] = (a and b) + 4 * (b or c or 9) + 64 * (not a)
    x[4] = (a < b <= c) + 2 * (a == b != c)
    x[5] = a if b else c if a else games.TERMINAL


def bump(x, i):
    x[i] += 1
    return x[i] & 3


def order_of_effects(x):
    x[bump(x, 0)] = bump(x, 0) - 5 * bump(x, 0)
    x[1] += bump(x, 1)
    x[2], x[3] = x[3], x[2]
    a = b = x[4] + bump(x, 4)
    a, b = b + 1, a
    if bump(x, 5) > 1 and bump(x, 5) > 0 < bump(x, 2) < bump(x, 3):
        x[5] = a - 2 * b


def loops(x):
    total = i = 0
    for i in range(x[0] % 9):
        if i == 2:
            continue
        for j in range(i, x[1] % 5 - 3, -2):
            total += i * j
            i += 1
    for k in range(2, 11, 1 + x[2] % 3):
        total ^= k
    while True:
        total += 7
        if total % 5 == 0:
            break
    x[3], x[4] = total, i


def first_above(x, least):
    for i in range(len(x)):
        if x[i] > least:
            return i
    return -1


def indices_and_tables(x):
    same = x
    same[-1] = PRIMES[x[0] % len(PRIMES)] + PRIMES[-LIMIT]
    x[first_above(same, 20)] = x[-1 - (x[1] & 3)]


LINES = ((0, 1, 2), (3, 4, 5), (0, 2, 4))


def scaled(x, by=2, plus=0):
    return by * x + plus


def tuples(x):
    total: int = +(x[0] in PRIMES) + 2 * (x[1] not in (0, x[2], -LIMIT))
    for a, b, c in LINES:
        total += (x[a] > 0) + (x[b] > 0) - (x[c] > 0)
    for line in LINES:
        for cell in line:
            total += cell * len(line) + line[-1]
    for cell in x:
        total += cell & 1
    for across, up in ((1, 0), (1, -1)):
        total += across * x[2] - up
    line = LINES[x[3] % 3]
    first, _, last = LINES[-1]
    x[4] = total + line[1] + LINES[x[0] % 3][first - 1] + last + (-LIMIT) ** 2
    x[5] = scaled(x[5]) + scaled(1, plus=x[0]) + (9 // (LIMIT - 3) if LIMIT > 3 else 0)
    return None


def wide(x):
    a, b, c, d = x[0], x[1], x[2] >> 21, x[3] >> 1 | 1
    x[0] = integers.scramble(a) ^ integers.count_bits(b)
    x[1] = integers.multiply_shift(a, b, 31) ^ integers.multiply_shift(a, b >> 7, 24)
    x[2] = integers.fixed_point(min(a, b), max(a, b, 1))
    x[3] = integers.fixed_point(a & 0x1FFFF, 0x20000 + c)
    x[4] = integers.wide_remainder(a, b, c, d, True)
    x[5] = integers.wide_remainder(a, b, c, d, False)


def inputs(function):
    rng = np.random.default_rng(0)
    if function is not wide:
        return rng.integers(-40, 41, (300, WIDTH))
    edges = rng.choice([0, 1, 65_535, 65_536, 2**30, 2**31 - 1], (150, WIDTH))
    return np.vstack([edges, rng.integers(2**31, size=(150, WIDTH))])


def translate(function, language):
    translator = Translator(language)
    name = translator.function(function, (Array(f"data[row * {WIDTH} + {{}}]", WIDTH),))
    return "\n".join([primitives(language), *translator.definitions]), name


def in_python(function):
    rows = inputs(function).tolist()
    for row in rows:
        function(row)
    return rows


FUNCTIONS = [
    arithmetic,
    logic,
    order_of_effects,
    loops,
    indices_and_tables,
    tuples,
    wide,
]


@pytest.mark.parametrize("function", FUNCTIONS)
def test_wgsl_gives_pythons_answers(function, webgpu):
    from gamecarlo.search.engine.webgpu import device

    gpu, (code, name) = device(), translate(function, WGSL)
    code += f"""
        @group(0) @binding(0) var<storage, read_write> data: array<i32>;
        var<private> row: i32;
        @compute @workgroup_size(1)
        fn main(@builtin(global_invocation_id) id: vec3<u32>) {{
            row = i32(id.x);
            {name}();
        }}
    """
    stage = {"module": gpu.create_shader_module(code=code)}
    pipeline = gpu.create_compute_pipeline(layout="auto", compute=stage)
    data = inputs(function).astype(np.int32)
    buffer = gpu.create_buffer_with_data(data=data, usage="STORAGE|COPY_SRC")
    entries = [{"binding": 0, "resource": {"buffer": buffer}}]
    group = gpu.create_bind_group(
        layout=pipeline.get_bind_group_layout(0), entries=entries
    )
    compute = (commands := gpu.create_command_encoder()).begin_compute_pass()
    compute.set_pipeline(pipeline)
    compute.set_bind_group(0, group)
    compute.dispatch_workgroups(len(data))
    compute.end()
    gpu.queue.submit([commands.finish()])
    found = np.frombuffer(gpu.queue.read_buffer(buffer), np.int32).reshape(-1, WIDTH)
    assert found.tolist() == in_python(function)


@pytest.mark.parametrize("function", FUNCTIONS)
def test_javascript_gives_pythons_answers(function, blank_page):
    (code, name), data = translate(function, JAVASCRIPT), inputs(function)
    found = blank_page.evaluate(f"""() => {{
        {code}
        const data = Int32Array.from({json.dumps(data.ravel().tolist())});
        for (var row = 0; row < {len(data)}; row++) {name}();
        return [...data];
    }}""")
    assert np.reshape(found, data.shape).tolist() == in_python(function)


def halves(x):
    x[0] = 1
    x[0] = x[1] / 2


def fractional(x):
    x[0] = 0.5


def too_large(x):
    x[0] = x[1] & (1 << 40)


def listed(x):
    cells = [1, 2]
    x[0] = cells[0]


def sometimes(x):
    if x[0]:
        return 1


def ragged(x):
    for line in (1, 2), (3,):
        x[0] += line[0]


def rewrites(x):
    PRIMES[0] = x[0]


def sliced(x):
    x[0] = x[1:][0]


def member(x):
    x[0] = x[1] in x


def summed(x):
    x[0] = sum(x)


def recurs(x):
    if x[0]:
        recurs(x)


def rebinds(x):
    x = x[0]


@pytest.mark.parametrize(
    ("function", "line", "words"),
    [
        (halves, 2, "`x[1] / 2`"),
        (fractional, 1, "`0.5`"),
        (too_large, 1, "does not fit in 32 bits"),
        (listed, 1, "`[1, 2]`"),
        (sometimes, 0, "only sometimes returns"),
        (ragged, 1, "rows of one length"),
        (rewrites, 1, "no table can change"),
        (sliced, 1, "`1:`"),
        (member, 1, "`x[1] in x`"),
        (summed, 1, "`sum(x)`"),
        (recurs, 2, "may call itself"),
        (rebinds, 1, "only one array"),
    ],
)
@pytest.mark.parametrize("language", [WGSL, JAVASCRIPT], ids=["wgsl", "js"])
def test_what_cannot_be_translated_is_refused_with_its_line(
    function, line, words, language
):
    where = f"{function.__name__}, line {function.__code__.co_firstlineno + line}: "
    with pytest.raises(ValueError, match=f"^{where}.*{re.escape(words)}"):
        translate(function, language)


def test_a_lambda_and_a_function_without_source_are_refused():
    with pytest.raises(ValueError, match="Write it with def"):
        translate(lambda x: x[0], WGSL)
    exec("def typed(x): pass", names := {})
    with pytest.raises(ValueError, match="cannot find the source of typed"):
        translate(names["typed"], WGSL)
