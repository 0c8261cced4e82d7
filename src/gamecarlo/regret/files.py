"""Profiles as JSON files.

Format 1 is {"format": "gamecarlo profile", "version": 1, "players": [...]}. Each player
is a list of {"at": set, "actions": [...], "probabilities": [...]}, with `at` null in a
normal-form game. Tuples are written as lists, and a rational probability as "1/3".
"""

import dataclasses
import json
import os
import re
from collections.abc import Hashable
from enum import Enum
from fractions import Fraction
from pathlib import Path
from typing import Any

import numpy as np

from gamecarlo._checks import probabilities
from gamecarlo._files import as_path, read_json, write_json
from gamecarlo.games import NormalFormGame
from gamecarlo.games.compiled import compile_tree
from gamecarlo.games.profiles import (
    Game,
    Profile,
    action_probabilities,
    require_game,
    strategies,
)

FORMAT, VERSION = "gamecarlo profile", 1
MAX_BYTES = 200_000_000


def save_profile(game: Game, profile: Profile, path: str | os.PathLike[str]) -> None:
    """Write a profile to a JSON file. If that fails, an older file there is kept.

    >>> from gamecarlo import games
    >>> save_profile(games.chicken(), [[0.9, 0.1], [1, 0]], "nerve.json")
    >>> load_profile(games.chicken(), "nerve.json")[0]
    array([0.9, 0.1])
    """
    profile, target = strategies(game, profile), as_path(path)
    rows: list[list[dict[str, Any]]] = [[] for _ in profile]
    for (player, _), (key, actions) in _places(game).items():
        if isinstance(game, NormalFormGame):
            mix = profile[player]
        else:
            mix = action_probabilities(profile, player, key, actions)
        chances = list(map(str, mix)) if mix.dtype == object else mix.tolist()
        entry = {
            "at": _plain(key),
            "actions": _plain(actions),
            "probabilities": chances,
        }
        rows[player].append(entry)
    write_json(target, {"format": FORMAT, "version": VERSION, "players": rows}, 3)


def load_profile(game: Game, path: str | os.PathLike[str]) -> tuple[Any, ...]:
    """Read a profile, and check that it covers exactly this game's choices."""
    require_game(game)
    source = as_path(path)
    players, places = _read(source), _places(game)
    if len(players) != game.players:
        raise ValueError(
            f"{source} is for {len(players)} players, but game has {game.players}."
        )
    profile: list[Any] = [{} for _ in players]
    for player, entries in enumerate(players):
        for entry in entries:
            at = json.dumps(entry["at"], ensure_ascii=False)
            where = f"{source}: player {player} at {at[:200]}"
            if (player, at) not in places:
                raise ValueError(f"{where} belongs to another game, or is repeated.")
            key, actions = places.pop((player, at))
            if entry["actions"] != _plain(actions):
                raise ValueError(f"{where} must have the game's actions, {actions}.")
            chances = list(map(_number, entry["probabilities"]))
            probabilities(where, chances, len(actions))
            if isinstance(game, NormalFormGame):
                profile[player] = np.array(chances)
            else:
                profile[player][key] = dict(zip(actions, chances, strict=True))
    for player, at in places:
        raise ValueError(f"{source} has no strategy for player {player} at {at}.")
    return tuple(profile)


def _read(source: Path) -> list[list[dict[str, Any]]]:
    data = read_json(source, FORMAT, VERSION, MAX_BYTES)
    players, fields = data.get("players"), {"at", "actions", "probabilities"}
    if not isinstance(players, list) or not all(
        isinstance(entries, list)
        and all(isinstance(e, dict) and fields <= set(e) for e in entries)
        and all(isinstance(e["probabilities"], list) for e in entries)
        for entries in players
    ):
        raise ValueError(
            f'{source} is damaged: "players" must hold a list for each player, of '
            'entries with "at", "actions" and a list of "probabilities".'
        )
    return players


def _places(game: Game) -> dict[tuple[int, str], tuple[Hashable, tuple[Any, ...]]]:
    """Each choice in the game, by its player and its name in a file."""
    if isinstance(game, NormalFormGame):
        return {(i, "null"): (None, names) for i, names in enumerate(game.action_names)}
    sets = compile_tree(game).information_sets
    places = {
        (player, json.dumps(_plain(key), ensure_ascii=False)): (key, actions)
        for player, key, actions in sets
    }
    if len(places) < len(sets):
        raise ValueError("game has two views that a file could not tell apart.")
    return places


def _plain(value: Any) -> Any:
    """A view or an action in JSON's own types, the same in every run of Python."""
    if isinstance(value, Enum):
        return value.name
    if isinstance(value, np.generic):
        return _plain(value.item())
    if value is None or isinstance(value, str | int | float):
        return value
    if isinstance(value, Fraction | bytes):
        return str(value)
    if isinstance(value, tuple):
        return [_plain(part) for part in value]
    if isinstance(value, frozenset):
        return sorted(map(_plain, value), key=json.dumps)
    if dataclasses.is_dataclass(value):
        fields = [field for field in dataclasses.fields(value) if field.compare]
        return [_plain(getattr(value, field.name)) for field in fields]
    raise ValueError(
        f"game has a view or an action of type {type(value).__name__}, which cannot be "
        "saved. Build them from strings, numbers, tuples and frozen dataclasses."
    )


def _number(value: Any) -> Any:
    if isinstance(value, str) and re.fullmatch(r"\d{1,999}(/[1-9]\d{0,999})?", value):
        return Fraction(value)
    return value
