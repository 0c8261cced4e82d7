"""Marking: honest answers pass on any seed, copied ones fail, and faults stay put."""

import csv
import json
from collections import Counter
from itertools import cycle

import numpy as np
import pytest
from answers import solutions

from booktools import export
from booktools.course import homework, marking, processes
from gamecarlo import classroom

CALLED_BACK = {"bandit", "blindfolded"}  # these have no outputs to copy
RIGHT = """import numpy as np
def standard_error(results):
    return results.mean(axis=1).std(ddof=1) / np.sqrt(len(results))
"""
COLAB = "from google.colab import files\n"
CHAIN = """def mine(lead, rounds, changes):
    if not rounds:
        return (lead > 0) + (lead == 0) / 2
    return sum(p * mine(lead + d, rounds - 1, changes) for d, p in changes.items())
"""


def notebook(*cells):
    return json.dumps({"cells": [{"cell_type": "code", "source": c} for c in cells]})


def gradebook(folder, chapter, *options):
    path = folder.parent / "marks.csv"
    marking.main([str(chapter), str(folder), str(path), "--seed=a b", *options])
    with open(path, encoding="utf-8-sig", newline="") as file:
        return {row["file"]: row for row in csv.DictReader(file)}


def test_every_chapter_has_two_marked_functions_under_their_names():
    counts = Counter(exercise.chapter for exercise in homework.EXERCISES.values())
    chapters = [number for number in export.pages().values() if number]
    assert sorted(counts) == chapters[:-1] and min(counts.values()) >= 2
    texts = {name[:2]: text for name, text in export.notebooks().items()}
    for name, (chapter, function, _) in homework.EXERCISES.items():
        assert f'check(\\"{name}\\", {function})' in texts[f"{chapter:02}"]


@pytest.mark.parametrize("seeds", [1, pytest.param(8, marks=pytest.mark.slow)])
@pytest.mark.parametrize("name", homework.EXERCISES)
def test_the_books_solution_passes_on_other_seeds(name, seeds):
    for key in range(seeds, 2 * seeds):
        assert homework.mark(name, solutions()[name][0], key).message == "Correct."


@pytest.mark.parametrize("name", sorted(set(homework.EXERCISES) - CALLED_BACK))
def test_the_outputs_that_passed_the_self_check_earn_nothing(name):
    right, outputs = solutions()[name][0], []

    def noting(*arguments):
        outputs.append(right(*arguments))
        return outputs[-1]

    assert classroom.check(name, noting)
    replay = cycle(outputs)
    assert not homework.mark(name, lambda *_: next(replay), 1)


def test_rounding_does_not_fail_a_right_answer_and_noise_does_not_pass_a_wrong_one():
    wilson = solutions()["wilson-interval"][0]
    for key in range(100):
        assert homework.mark("wilson-interval", lambda *x: np.round(wilson(*x), 4), key)
    assert not homework.mark("tilted-deals", lambda n, *_: np.resize([9, -9], n), 1)


def test_each_secret_draws_its_own_inputs():
    keys = [*homework.keys("a", 1).values(), *homework.keys("b", 1).values()]
    assert len(set(keys)) == 6 and homework.keys("a", 1) == homework.keys("a", 1)


def test_a_bad_notebook_costs_only_its_own_row(tmp_path):
    check = 'from gamecarlo import classroom\nclassroom.check("chain-rounds", mine)'
    files = {
        "Zoë/work.ipynb": notebook(
            "%time 1 / 0", "input()", COLAB + RIGHT, CHAIN, check, "mine = len", check
        ),
        "=1+1.ipynb": notebook(RIGHT.replace("mean(axis=1)", "ravel()")),
        "hangs.ipynb": notebook(CHAIN, check, "del mine", "while True: print('x')"),
        "crashes.ipynb": notebook("import os; os._exit(3)"),
        "quits.ipynb": notebook(RIGHT, "def chance_of_winning(*_): raise SystemExit"),
        "essay.docx": "PK\3\4",
        "cut.ipynb": notebook(RIGHT)[:-9],
        ".ipynb_checkpoints/old.ipynb": notebook(RIGHT),
    }
    for name, text in files.items():
        (path := tmp_path / "week 9" / name).parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text, "utf-16" if "quits" in name else "utf-8")
    rows = gradebook(tmp_path / "week 9", 10, "--seconds=12")
    expected = {
        "Zoë/work.ipynb": ("2", "Code cell 1 raised ZeroDivisionError"),
        "'=1+1.ipynb": ("0", "There is no function chance_of_winning"),
        "hangs.ipynb": ("1", "ran out of time in code cell 4"),
        "crashes.ipynb": ("0", "crashed (exit code 3) in code cell 1"),
        "quits.ipynb": ("1", "chain-rounds: SystemExit"),
        "essay.docx": ("0", "not a Jupyter notebook"),
        "cut.ipynb": ("0", "not a Jupyter notebook"),
    }
    assert rows.keys() == expected.keys()
    for name, (total, reason) in expected.items():
        assert rows[name]["total"] == total and reason in rows[name]["notes"], name
    with pytest.raises(SystemExit):  # a gradebook may have been edited since
        gradebook(tmp_path / "week 9", 10)


def test_an_interruption_keeps_the_finished_rows(tmp_path, monkeypatch):
    def interrupt(*_, **__):
        raise KeyboardInterrupt

    (folder := tmp_path / "in").mkdir()
    (folder / "a.ipynb").write_text(notebook("import time; time.sleep(3_600)"))
    (folder / "b.ipynb").write_text(notebook(RIGHT))
    monkeypatch.setattr(marking, "cores", lambda: 2)
    monkeypatch.setattr(marking, "print", interrupt, raising=False)
    with pytest.raises(SystemExit, match="Interrupted"):
        gradebook(folder, 10, "--seconds=3600")
    saved = (tmp_path / "marks.csv").read_text("utf-8")
    assert "a.ipynb,,,,Not marked yet." in saved and "b.ipynb,0,1,1," in saved


def test_a_notebook_that_checks_for_ever_is_stopped(tmp_path):
    loop = "from gamecarlo import classroom as c\nwhile True: c.check('reservoir', 1)"
    (path := tmp_path / "a.ipynb").write_text(notebook(loop))
    row = marking.mark_notebook(path, {"reservoir": 1}, 4)
    assert "ran out of time" in row.notes["file"]


def test_a_notebook_that_hoards_memory_is_stopped(tmp_path, monkeypatch):
    monkeypatch.setattr(processes, "MAX_MEMORY", 2**28)
    (path := tmp_path / "a.ipynb").write_text(
        notebook("x = b'1' * 2**28\nwhile x: pass")
    )
    assert "of memory" in marking.mark_notebook(path, {}, 60).notes["file"]


@pytest.mark.slow
def test_the_chapters_own_notebook_is_marked_filled_in_or_blank(tmp_path):
    blank = export.notebooks()["10-whole-game.ipynb"]
    filled = json.loads(blank)
    for cell in filled["cells"]:
        if "def standard_error" in "".join(cell["source"]):
            cell["source"] = [RIGHT, cell["source"][-1]]
    (folder := tmp_path / "in").mkdir()
    (folder / "a.ipynb").write_text(blank, "utf-8")
    (folder / "b.ipynb").write_text(json.dumps(filled), "utf-8")
    rows = gradebook(folder, 10)
    assert [row["total"] for row in rows.values()] == ["0", "1"]
    assert rows["b.ipynb"]["notes"] == "chain-rounds: Not answered."
