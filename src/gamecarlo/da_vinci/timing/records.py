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
# Where `python tasks.py study` put a record, in a checkout of the first release.
FORMER = Path(__file__).parents[2] / "search" / "data"
EXPERIMENTS = ("budget", "threads", "warps", "weak")
MAX_BYTES = 10_000_000


class Timing(NamedTuple):
    """One point of a timing experiment.

    Attributes
    ----------
    experiment : str
        Its name, as in `Study.curves`.
    device : {"cpu", "gpu"}
        What ran the search.
    variant : str
        The kernel, or the name of a control.
    threads : int
        How many threads shared the work.
    simulations : int
        How many were run, by all the threads together.
    seconds : tuple of float
        The time that each run of the whole search took.

    Examples
    --------
    >>> from gamecarlo import search
    >>> first = search.studies()[0].timings[0]
    >>> first.device, first.threads, len(first.seconds)
    ('cpu', 1, 5)
    """

    experiment: str
    device: str
    variant: str
    threads: int
    simulations: int
    seconds: tuple[float, ...]


class Curve(NamedTuple):
    """One series of a timing experiment. Each array has shape (points,).

    Attributes
    ----------
    threads : ndarray
        How many threads shared the work.
    simulations : ndarray
        How many were run, by all the threads together.
    seconds : ndarray
        The mean time of the runs.
    rate : ndarray
        The simulations in a second.

    Examples
    --------
    >>> from gamecarlo import search
    >>> curve = search.studies()[0].curves("budget", "cpu")["plain"]
    >>> curve.simulations[:3].tolist()
    [1, 10, 100]
    """

    threads: Array
    simulations: Array
    seconds: Array
    rate: Array


@dataclass(frozen=True, repr=False)
class Study:
    """The timings of the search on one computer, from `study` or `studies`.

    Attributes
    ----------
    cpu : str
        The processor and the operating system.
    cores : int
        How many processors the study could use.
    gpu : str or None
        The name of the GPU, if one was timed.
    software : str
        The versions of what ran the search.
    timings : tuple of Timing
        Every point of every experiment.

    Examples
    --------
    >>> from gamecarlo import search
    >>> record = search.studies()[0]
    >>> record.save("study-copy.json")
    >>> search.studies("study-copy.json") == [record]
    True
    """

    cpu: str
    cores: int
    gpu: str | None
    software: str
    timings: tuple[Timing, ...]

    def curves(self, experiment: str, device: str) -> dict[str, Curve]:
        """Gather one experiment's timings into series that can be drawn.

        Parameters
        ----------
        experiment : {"budget", "threads", "warps", "weak"}
            "budget" varies the simulations. "threads" varies the threads, with fixed
            work in all on a CPU, and within two warps on a GPU. "warps" varies a GPU's
            threads by whole warps. "weak" gives every thread the same work.
        device : {"cpu", "gpu"}
            Whose timings to take.

        Returns
        -------
        dict
            A `Curve` for each kernel or control. It is empty if the experiment was not
            run.
        """
        wanted = (
            option("experiment", experiment, EXPERIMENTS),
            option("device", device, ("cpu", "gpu")),
        )
        rows: dict[str, list[Any]] = {}
        for t in self.timings:
            if (t.experiment, t.device) == wanted:
                mean = math.fsum(t.seconds) / len(t.seconds)
                row = t.threads, t.simulations, mean, t.simulations / mean
                rows.setdefault(t.variant, []).append(row)
        return {k: Curve(*map(np.array, zip(*v, strict=True))) for k, v in rows.items()}

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the study to a JSON file, which `studies` reads.

        Parameters
        ----------
        path : str or path
            The file. To be found in its folder, its name must begin with "study".
        """
        content = {"format": FORMAT, "version": VERSION, **vars(self)}
        write_json(path, content | {"timings": [t._asdict() for t in self.timings]}, 2)

    def __repr__(self) -> str:
        return f"<{len(self.timings)} timings on {self.cpu}; GPU: {self.gpu}>"


def studies(*paths: str | os.PathLike[str]) -> list[Study]:
    """Read stored timing studies.

    Parameters
    ----------
    *paths : str or path
        Files of up to 10 MB, or folders in which to read every `study*.json`. With
        none, read the studies that the book ships.

    Returns
    -------
    list of Study
        One for each file.

    Examples
    --------
    >>> from gamecarlo import search
    >>> all(record.timings for record in search.studies())
    True
    """
    files: list[Path] = []
    for path in map(as_path, paths or filter(Path.is_dir, [SHIPPED, FORMER])):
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
