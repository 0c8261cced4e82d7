"""A whole search in WGSL or JavaScript: its arrays, its kernel, and a way in.

Both keep a batch of trees in the flat arrays `headers`, `nodes` and `counts`, one tree
after another. `job` is the arrays of the Job end to end, as `packed` lays them out.
"""

from importlib.resources import files
from string import Template

import numpy as np

from gamecarlo import _checks
from gamecarlo.search.engine.interface import (
    HEADER_FIELDS,
    NODE_FIELDS,
    Game,
    Job,
    Tree,
)
from gamecarlo.search.engine.kernels import KERNELS
from gamecarlo.search.engine.linking import Program, link
from gamecarlo.search.engine.translation.languages import JAVASCRIPT, WGSL, Language
from gamecarlo.search.engine.translation.translator import Translator
from gamecarlo.search.engine.translation.values import Array, Code

LANES = 32  # threads in one workgroup
Shapes = tuple[int, int, int]  # a job's state size, list size and columns of its table

WGSL_ENTRY = Template("""
struct Launch { first: i32, trees: i32, limit: i32, capacity: i32, rows: i32 }
@group(0) @binding(0) var<storage, read> launch: Launch;
@group(0) @binding(1) var<storage, read> job: array<i32>;
@group(0) @binding(2) var<storage, read_write> headers: array<i32>;
@group(0) @binding(3) var<storage, read_write> nodes: array<i32>;
@group(0) @binding(4) var<storage, read_write> counts: array<i32>;
var<$space> game: array<i32, $size>;
var<private> lane: i32;
var<private> tree: i32;
var<private> capacity: i32;
var<private> rows: i32;

@compute @workgroup_size($lanes)
fn main(@builtin(global_invocation_id) thread: vec3<u32>) {
  lane = i32(thread.x % $lanes);
  tree = launch.first + i32(thread.x);
  capacity = launch.capacity;
  rows = launch.rows;
  if (i32(thread.x) < launch.trees) { $kernel(launch.limit); }
}
""")
JAVASCRIPT_ENTRY = Template("""
const game = new Int32Array($size);
let job, headers, nodes, counts, capacity, rows;
const tree = 0;

// Grows one tree to the end of its budget, and fills in its counts.
return (arrays) => {
  ({ job, headers, nodes, counts } = arrays);
  capacity = nodes.length / $node_fields;
  rows = counts.length / 2;
  $kernel(0x7fffffff);
};
""")


def shapes_of(job: Job) -> Shapes:
    """All that a translation needs to know of a job."""
    return len(job.state), len(job.moves), job.table.shape[1]


def packed(job: Job) -> _checks.Array:
    """The job as one array: where each of its arrays starts, and then the arrays."""
    starts = np.cumsum([len(job), *(array.size for array in job[:-1])])
    return np.concatenate([starts, *map(np.ravel, job)], dtype=np.int32)


def primitives(language: Language) -> str:
    return (files(__package__) / f"primitives.{language.suffix}").read_text("utf-8")


def wgsl(program: Program, kernel: str, shapes: Shapes, on_chip: bool = False) -> str:
    """A compute shader in which each thread grows one tree.

    With `on_chip`, the games are kept in the workgroup's fast memory, side by side.
    """
    element = f"game[({{}}) * {LANES} + lane]" if on_chip else "game[{}]"
    code, name, size = _translate(WGSL, program, kernel, shapes, element)
    space, size = ("workgroup", size * LANES) if on_chip else ("private", size)
    return code + WGSL_ENTRY.substitute(
        kernel=name, space=space, size=size, lanes=LANES
    )


def javascript(program: Program, shapes: Shapes) -> str:
    """The body of a function, which returns a function that grows one tree."""
    code, name, size = _translate(JAVASCRIPT, program, "plain", shapes, "game[{}]")
    return code + JAVASCRIPT_ENTRY.substitute(
        kernel=name, size=size, node_fields=NODE_FIELDS
    )


def _translate(
    language: Language, program: Program, kernel: str, shapes: Shapes, element: str
) -> tuple[str, str | None, int]:
    """The code, its kernel's name, and the size of the array that holds one Game."""
    state, moves, columns = shapes
    game = Game(
        state=Array(element.format("{}"), state),
        moves=Array(element.format(f"{state} + {{}}"), moves),
        rng=Array(element.format(f"{state + moves} + {{}}"), 2),
    )
    tree = Tree(
        header=Array(f"headers[tree * {HEADER_FIELDS} + {{}}]", HEADER_FIELDS),
        nodes=Array(
            f"nodes[tree * capacity * {NODE_FIELDS} + {{}}]",
            Code("capacity"),
            NODE_FIELDS,
        ),
        counts=Array("counts[tree * rows * 2 + {}]", Code("rows"), 2),
    )
    # No function asks for the lengths that are given as 0.
    sizes = Job(
        state=(state,),
        moves=(moves,),
        table=(0, columns),
        bonus=(0, 2),
        rows=(0,),
        settings=(0,),
    )
    job = Job._make(
        Array(f"job[job[{i}] + {{}}]", *size) for i, size in enumerate(sizes)
    )
    translator = Translator(language)
    name = translator.function(link(KERNELS[kernel], program), (game, tree, job, None))
    return (
        "\n".join([primitives(language), *translator.definitions]),
        name,
        state + moves + 2,
    )
