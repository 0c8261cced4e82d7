"""The values between rounds, as files. Two ship with the package."""

import json
from collections.abc import Mapping
from importlib.resources import files
from pathlib import Path
from typing import Any

from gamecarlo._files import write_json
from gamecarlo.incan_gold.exact.starts import Start
from gamecarlo.incan_gold.rules.game import IncanGold

VERSION = 1
SHIPPED = {"incan-gold": IncanGold(), "diamant": IncanGold(artifacts=())}

Known = dict[Start, dict[int, float]]


def shipped(game: IncanGold) -> Known:
    """The chance of winning at each start and lead, if the package has the game's."""
    for name, other in SHIPPED.items():
        if _rules(game) == _rules(other):
            path = files("gamecarlo.incan_gold") / "data" / "tables" / f"{name}.json"
            return parse(path.read_text(encoding="utf-8"))
    return {}


def parse(text: str) -> Known:
    content = json.loads(text)
    if content["version"] != VERSION:
        raise ValueError(
            f"The tables have version {content['version']}, not {VERSION}."
        )
    known: Known = {}
    for (round_, piles, artifacts, claimed), values in content["starts"]:
        row = {-lead: 1 - value for lead, value in enumerate(values)}
        row |= enumerate(values)
        known[Start(round_, tuple(piles), artifacts, claimed)] = row
    return known


def write(path: Path, known: Known, about: Mapping[str, Any]) -> None:
    """Write JSON with a line for each start: the values of leads 0, 1, 2, ..."""
    starts = [
        [start, [round(row[lead], 13) for lead in range(max(row) + 1)]]
        for start, row in sorted(known.items())
    ]
    write_json(path, {"version": VERSION, **about, "starts": starts}, 2)


def _rules(game: IncanGold) -> tuple[Any, ...]:
    return game.players, game.rounds, game.treasures, game.hazards, game.artifacts
