"""Continuation values as files. Those of two games ship with the package."""

import json
from collections.abc import Mapping
from importlib.resources import files
from pathlib import Path
from typing import Any, TypeAlias

from gamecarlo._files import write_json
from gamecarlo.incan_gold.exact.starts import Start
from gamecarlo.incan_gold.rules.game import IncanGold

VERSION = 1
SHIPPED = {"incan-gold": IncanGold(), "diamant": IncanGold(artifacts=())}

ValueTable: TypeAlias = dict[Start, dict[int, float]]  # table[start][lead] is a value


def shipped(game: IncanGold) -> ValueTable:
    """The game's chances of winning, or an empty table if the package lacks them."""
    for name, other in SHIPPED.items():
        if _rules(game) == _rules(other):
            path = files("gamecarlo.incan_gold") / "data" / "tables" / f"{name}.json"
            return parse(path.read_text(encoding="utf-8"))
    return {}


def parse(text: str) -> ValueTable:
    """Read what `write` wrote. The values of negative leads follow by symmetry."""
    content = json.loads(text)
    if content["version"] != VERSION:
        raise ValueError(
            f"The tables have version {content['version']}, not {VERSION}."
        )
    table: ValueTable = {}
    for (round_, piles, artifacts, claimed), values in content["starts"]:
        row = {-lead: 1 - value for lead, value in enumerate(values)}
        row |= enumerate(values)
        table[Start(round_, tuple(piles), artifacts, claimed)] = row
    return table


def write(path: Path, table: ValueTable, about: Mapping[str, Any]) -> None:
    """Write JSON with a line for each start: the values of leads 0, 1, 2, ..."""
    starts = [
        [start, [round(row[lead], 13) for lead in range(max(row) + 1)]]
        for start, row in sorted(table.items())
    ]
    write_json(path, {"version": VERSION, **about, "starts": starts}, 2)


def _rules(game: IncanGold) -> tuple[Any, ...]:
    """All that a table depends on. The game's own lead and objective do not matter."""
    return game.players, game.rounds, game.treasures, game.hazards, game.artifacts
