"""Find the table in a spreadsheet's text: its separator, its header and its cells."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple

from gamecarlo.games.formats.numerals import fault, require_size

# Anything that looks like a payoff. The strict parser later says what is wrong with it.
PAYOFF = re.compile(r"(?=\D*\d)[(\[]?[-+−–—\d\s.,;/eE]+[)\]]?")


class Row(NamedTuple):
    line: int
    cells: list[str]  # up to the last that holds anything


class Grid(NamedTuple):
    separator: str
    rows: list[Row]  # all of one length
    labelled: bool  # whether the first row and column hold labels


def is_payoff(cell: str) -> bool:
    return len(cell) < 1_000 and PAYOFF.fullmatch(cell) is not None


def find(text: str) -> Grid:
    separators = [mark for mark in "\t;," if mark in text] or [","]
    if named := re.match(r'"?sep=(.)"?.*', text):  # Excel's way to say so
        separators, text = [named[1]], text[named.end() :]
    readings = [(mark, _rows(text, mark)) for mark in separators]
    # The right separator gives the most rows that have payoffs, and are equally long.
    separator, rows = max(readings, key=lambda reading: _fit(reading[1]))
    paying = [row for row in rows if any(map(is_payoff, row.cells))]
    if not paying:
        raise fault(
            rows[min(1, len(rows) - 1)].line if rows else 1,
            "there are no payoffs. A cell holds a number or a pair, such as (3, 2), "
            "with no % or currency sign. Commas, semicolons or tabs part the cells.",
        )
    width, _ = _commonest_width(paying)
    left = min(_indent(row) for row in paying if len(row.cells) == width)

    above = 0  # a title is neither a full row of labels nor a row with payoffs
    while rows[above] is not paying[0] and not _is_header(rows[above], left, width):
        above += 1
    table = [Row(line, cells[left:]) for line, cells in rows[above:]]
    for row, whole in zip(table, rows[above:], strict=True):
        if _indent(whole) < left:
            raise fault(row.line, "this row begins left of the others.")
        if len(row.cells) != len(table[0].cells):
            raise fault(
                row.line,
                f"this row ends at cell {len(whole.cells)}, and line {table[0].line} "
                f"at {len(rows[above].cells)}. Fill every cell, put each pair in "
                "brackets as in (3, 2), and remove any notes, and numbers in a title.",
            )
    labelled = _has_labels(table)
    corner, *columns = table[0].cells
    if labelled and above and corner and all(map(is_payoff, columns)):
        # Skipping a faulty header would make a row of payoffs pass for the header.
        line, cells = rows[above - 1]
        if len(cells) > left + 1:
            raise fault(
                line,
                f"if this is the header, it needs a corner cell and {len(columns)} "
                "labels, or else the pairs below need brackets, as in (3, 2). If it is "
                "a title, keep it in the table's first column.",
            )
    return Grid(separator, table, labelled)


def _rows(text: str, separator: str) -> list[Row]:
    reader = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True)
    rows, line, count = [], 1, 0
    try:
        for fields in reader:
            cells: list[str] = []
            for field in map(str.strip, fields):
                if cells and _is_split_pair(cells[-1], field):
                    cells[-1] += f"{separator} {field}"  # a pair typed without quotes
                else:
                    cells.append(field)
            while cells and not cells[-1]:
                cells.pop()
            if cells:
                rows.append(Row(line, cells))
            line, count = reader.line_num + 1, count + len(cells)
            require_size(count // 2, line - 1)  # roughly; the exact count comes later
    except csv.Error:
        raise fault(line, "a cell is too long. Is a quote left open?") from None
    return rows


def _is_split_pair(first: str, second: str) -> bool:
    return first[:1] + second[-1:] in ("()", "[]") and is_payoff(f"{first},{second}")


def _fit(rows: list[Row]) -> tuple[int, bool]:
    """How many rows look like a table's, and whether that has several columns."""
    rows = rows[:200]
    width, count = _commonest_width(r for r in rows if any(map(is_payoff, r.cells)))
    alike = sum(len(row.cells) == width for row in rows)
    return (alike if width > 1 else count), width > 1


def _commonest_width(rows: Iterable[Row]) -> tuple[int, int]:
    """The commonest number of cells, the larger in a tie, and how many rows have it."""
    counts = Counter(len(row.cells) for row in rows)
    width = max(counts, key=lambda w: (counts[w], w), default=0)
    return width, counts[width]


def _indent(row: Row) -> int:
    return next(i for i, cell in enumerate(row.cells) if cell)


def _is_header(row: Row, left: int, width: int) -> bool:
    if width == left + 1:  # one column has no labels
        return False
    labels = row.cells[left + 1 :]
    return (
        len(row.cells) >= width
        and all(labels)
        and (len(row.cells) == width or not row.cells[left])
    )


def _has_labels(table: list[Row]) -> bool:
    corner, *columns = table[0].cells
    edge = [*columns, *(row.cells[0] for row in table[1:])]
    return not is_payoff(corner) or (bool(edge) and not any(map(is_payoff, edge)))
