"""The package's source as the chapters and the notebooks show it."""

import ast
import textwrap
from pathlib import Path
from typing import Any


def included(path: Path, options: dict[str, str]) -> str:
    """What a `literalinclude` shows: a definition, or the lines between two texts."""
    if "pyobject" in options:
        return definition(path, options["pyobject"])
    source = path.read_text(encoding="utf-8")
    start = source.index(options["start-at"])
    return shortened(source[start : source.index(options["end-before"], start)]).strip()


def definition(path: Path, name: str) -> str:
    """The source of a function, a class, or a method written Class.method."""
    source = path.read_text(encoding="utf-8")
    node: Any = ast.parse(source)
    for part in name.split("."):
        children = ast.iter_child_nodes(node)
        node = next(child for child in children if getattr(child, "name", "") == part)
    first = min(part.lineno for part in [node, *getattr(node, "decorator_list", [])])
    return shortened("\n".join(source.split("\n")[first - 1 : node.end_lineno]))


def shortened(source: str) -> str:
    """The source with each public docstring cut to its summary.

    The arguments and examples are in the reference, and would bury the algorithm.
    """
    source = textwrap.dedent(source)
    lines, kinds = source.split("\n"), (ast.FunctionDef, ast.ClassDef)
    nodes = [node for node in ast.walk(ast.parse(source)) if isinstance(node, kinds)]
    for node in sorted(nodes, key=lambda node: -node.lineno):
        if "\n---" in (ast.get_docstring(node) or ""):  # it has sections
            first, last = node.body[0].lineno, node.body[0].end_lineno
            lines[first - 1 : last] = [lines[first - 1] + '"""']
    return "\n".join(lines)
