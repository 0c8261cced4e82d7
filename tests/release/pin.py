"""Record what a release offers and returns, for `test_release.py` to hold us to.

Run it with the release's own code first on the path, and name a new folder:

    PYTHONPATH=.:src:tests python -m release.pin tests/release/<commit>
"""

import json
import shutil
import sys
from pathlib import Path

from release import seeded, surface

from booktools import ROOT, tables
from gamecarlo import deep, games, regret, search
from gamecarlo._files import write_json


def code_cells(notebook):
    cells = json.loads(notebook.read_bytes())["cells"]
    return ["".join(cell["source"]) for cell in cells if cell["cell_type"] == "code"]


def save_files(folder):
    """A file of each stored format, and what the release reads back from it."""
    folder.mkdir()
    kuhn, temple = seeded.KUHN, games.IncanGold(2, 1, (3,), (2,), ())
    for name, game in ("kuhn", kuhn), ("temple", temple):
        regret.save_profile(game, regret.cfr(game, 9).profile, folder / f"{name}.json")
    search.study(0.5, "cpu").save(folder / "study.json")
    run = deep.deep_cfr(kuhn, 2, 10, **seeded.TINY, checkpoint=folder / "kuhn-run.npz")
    run.network.save(folder / "network.npz")
    deep.train_incan_gold(1, 20, 2, **seeded.TINY, checkpoint=folder / "incan-run.npz")
    for kind in ("csv", "nfg"):
        games.write_game(games.chicken(), folder / f"chicken.{kind}")
    shutil.copy(next(ROOT.glob("src/**/incan-cfr.json")), folder / "record.json")

    small = games.IncanGold(2, 2, (1, 4), (2,), (3,))
    tables.remake(small, folder / "tables.json", "a small deck")


def main(folder):
    folder.mkdir()
    calls = (seeded.CALLS | seeded.TRAINING).items()
    notebooks = sorted(ROOT.glob("notebooks/*.ipynb"))
    for name, entries in {
        "names": surface.names(),
        "commands": surface.commands(),
        "choices": surface.choices(),
        "results": {name: seeded.plain(call()) for name, call in calls},
        "notebooks": {path.stem: code_cells(path) for path in notebooks},
    }.items():
        write_json(folder / f"{name}.json", entries, 1)
    save_files(folder / "saved")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
