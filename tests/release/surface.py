"""Describe all that a user's program or command line can depend on."""

import argparse
import dataclasses
import importlib
import inspect
import sys
from contextlib import suppress
from unittest.mock import patch

import gamecarlo
from gamecarlo import classroom, deep, exact, games, learning, regret, search, show

# Results are made by the package alone, so their constructors are not public.
RESULTS = {
    *("Basins", "DeepRun", "Diagnosis", "Distribution", "Feedback", "HiddenHands"),
    *("History", "IncanGoldSolution", "Matching", "Maximin", "Run", "Search"),
    *("Solution", "Study", "Tournament", "Warp"),
}
COMMANDS = {
    "book": "booktools.build",
    "pdf": "booktools.pdf",
    "wheels": "booktools.course.pack",
    "mark": "booktools.course.marking",
    "league": "booktools.course.league",
    "python -m gamecarlo.search": "gamecarlo.search.__main__",
}


def parameters(function):
    """Each parameter's name, its kind, and its default as text."""
    return [
        [p.name, p.kind.name, None if p.default is p.empty else repr(p.default)]
        for p in inspect.signature(function).parameters.values()
        if p.name != "self"
    ]


def members(thing):
    """The parameters of each public method, and None for each other public member."""
    kind = thing if isinstance(thing, type) else type(thing)
    names = {name for name in dir(thing) if not name.startswith("_")}
    if dataclasses.is_dataclass(kind):
        names |= {field.name for field in dataclasses.fields(kind)}
    found = dict.fromkeys(sorted(names))
    for name in [*found, "__call__", "__getitem__", "__len__"]:
        if inspect.isfunction(inspect.getattr_static(kind, name, None)):
            found[name] = (
                None if name.startswith("_") else parameters(getattr(kind, name))
            )
        elif isinstance(inspect.getattr_static(kind, name, None), classmethod):
            found[name] = parameters(getattr(kind, name))
    if issubclass(kind, tuple):  # a program may unpack it
        found["fields in order"] = list(kind._fields)
    return found


def returned_objects():
    """One object of each type that users get from a call but cannot import."""
    temple = games.IncanGold(2, 1, (1, 4, 7), (2, 2))
    solution, state = exact.solve_incan_gold(temple), temple.root().child(4)
    table = games.DaVinciCode().deal(rng=1)
    study = search.studies()[0]
    return {
        "a table": games.chicken(),
        "a congestion game": games.commuters(2),
        "a state of Incan Gold": state,
        "a view of Incan Gold": state.view(0),
        "a solution of Incan Gold": solution,
        "advice": solution.advice(state.position(0)),
        "a grade": solution.grade(lambda at: at.haul > 3),
        "a learned policy": deep.learned_policy(),
        "a searching player": deep.searching_player(),
        "a state of Da Vinci Code": table,
        "a view of Da Vinci Code": table.view(0),
        "a tile": table.rows[0][0],
        "hidden hands": exact.hidden_hands(table.view(0)),
        "a board of tic-tac-toe": games.tic_tac_toe().root(),
        "a hand of Kuhn poker": games.kuhn_poker().root(),
        "a round": next(learning.fictitious_steps(games.chicken())),
        "a step": next(regret.cfr_steps(games.kuhn_poker())),
        "a timing": study.timings[0],
        "a curve": study.curves("weak", "cpu")["plain"],
        "a widget": show.puzzles({"one": [table.view(0)]}),
    }


def names():
    found = {}
    for package in gamecarlo.__all__:
        module = getattr(gamecarlo, package)
        for name in module.__all__:
            thing, entry = getattr(module, name), {}
            if isinstance(thing, type):
                entry["members"] = members(thing)
            if not callable(thing):
                entry["value"] = thing
            elif name not in RESULTS:
                entry["parameters"] = parameters(thing)
            found[f"{package}.{name}"] = entry
    objects = returned_objects().items()
    return found | {name: {"members": members(thing)} for name, thing in objects}


class Parsed(Exception):
    """Carries a command's parser out of its `main`, before any work is done."""


def options(module):
    """For each argument of a command, whether it is required, and its choices."""

    def stop(parser, *_):
        raise Parsed(parser)

    try:
        with patch.object(argparse.ArgumentParser, "parse_args", stop):
            importlib.import_module(module).main()
    except Parsed as parsed:
        actions = parsed.args[0]._actions
    places = [action for action in actions if not action.option_strings]
    return {
        name: {"required": action.required, "choices": list(action.choices or ())}
        for action in actions
        for name in action.option_strings or [f"argument {places.index(action) + 1}"]
    }


def commands():
    return {command: options(module) for command, module in COMMANDS.items()}


def choices():
    """The names that commands and functions take as arguments."""
    import tasks
    from booktools import ROOT, export, networks, records, tables
    from booktools.course.homework import EXERCISES

    with patch.object(sys, "stdout") as stdout:
        tasks.main("--help")
    usage = "".join(call.args[0] for call in stdout.write.call_args_list)
    return {
        "tasks": [line.split()[0] for line in usage.split("\n\n")[-1].splitlines()],
        "bench": [path.stem for path in sorted(ROOT.glob("benchmarks/[a-z]*.py"))],
        "records": list(records.EXPERIMENTS),
        "tables": list(tables.tables.SHIPPED),
        "train": list(networks.RUNS),
        # The closing chapter has no exercises, and its number is no argument.
        "notebooks": [n for n in export.notebook_names().values() if "which" not in n],
        "homework": [
            f"{x.chapter} {name} {x.function}" for name, x in EXERCISES.items()
        ],
        "exercises": list(exercises()),
    }


def exercises():
    """Each exercise's name, with the number of answers that its check takes."""
    try:
        classroom.check("")
    except ValueError as error:
        listed = str(error).partition("one of ")[2].rpartition(", not")[0]
    for name in listed.split(", "):
        for count in range(1, 9):
            with suppress(ValueError):
                classroom.check(name, *[...] * count)
                yield f"{name} {count}"
