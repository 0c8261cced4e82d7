"""A run of the timing experiments, and its file."""

import math
import os
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from gamecarlo._checks import Array, between, option, whole
from gamecarlo._files import as_path, read_json, write_json

FORMAT, VERSION = "gamecarlo study", 1
SHIPPED = Path(__file__).parents[1] / "data"
EXPERIMENTS = ("budget", "threads", "warps", "weak")
MAX_BYTES = 10_000_000


class Timing(NamedTuple):
    experiment: str
    device: str
    variant: str
    threads: int
    simulations: int
    seconds: tuple[float, ...]  # one for each run


class Curve(NamedTuple):
    """One series: the mean `seconds` of the runs, and the simulations a second."""

    threads: Array
    simulations: Array
    seconds: Array
    rate: Array


@dataclass(frozen=True, repr=False)
class Study:
    """Timings, with the machine that made them. `gpu` is its name, or None."""

    cpu: str
    cores: int
    gpu: str | None
    software: str
    timings: tuple[Timing, ...]

    def curves(self, experiment: str, device: str) -> dict[str, Curve]:
        """By variant, the results of "budget", "threads", "warps" or "weak"."""
        wanted = (
            option("experiment", experiment, EXPERIMENTS),
            option("device", device, ("cpu", "gpu")),
        )
        rows: dict[str, list[Any]] = {}
        for t in self.timings:
            if t[:2] == wanted:
                mean = math.fsum(t.seconds) / len(t.seconds)
                row = t.threads, t.simulations, mean, t.simulations / mean
                rows.setdefault(t.variant, []).append(row)
        return {k: Curve(*map(np.array, zip(*v, strict=True))) for k, v in rows.items()}

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write a JSON file that `studies` reads."""
        content = {"format": FORMAT, "version": VERSION, **vars(self)}
        write_json(path, content | {"timings": [t._asdict() for t in self.timings]}, 2)

    def __repr__(self) -> str:
        return f"<{len(self.timings)} timings on {self.cpu}; GPU: {self.gpu}>"


def studies(*paths: str | os.PathLike[str]) -> list[Study]:
    """The records in these files and folders. With none, those that the book ships."""
    files: list[Path] = []
    for path in map(as_path, paths or [SHIPPED]):
        files += sorted(path.glob("study*.json")) if path.is_dir() else [path]
    return [_read(path) for path in files]


def _read(path: Path) -> Study:
    content = read_json(path, FORMAT, VERSION, MAX_BYTES)
    try:
        timings = tuple(
            Timing(
                option("experiment", row["experiment"], EXPERIMENTS),
                option("device", row["device"], ("cpu", "gpu")),
                str(row["variant"]),
                whole("threads", row["threads"]),
                whole("simulations", row["simulations"], 1, 10**12),
                tuple(between("seconds", x, 1e-9) for x in row["seconds"] or [0]),
            )
            for row in content["timings"]
        )
        gpu = content["gpu"] and str(content["gpu"])
        machine = str(content["cpu"]), whole("cores", content["cores"]), gpu
        return Study(*machine, str(content["software"]), timings)
    except KeyError as error:
        raise ValueError(f"{path} is damaged: it lacks {error}.") from None
    except (TypeError, ValueError) as error:
        raise ValueError(f"{path} is damaged: {error}") from None
