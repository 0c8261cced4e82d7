"""When each lane of a modelled warp works, and when it waits."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from matplotlib.colors import LinearSegmentedColormap
from matplotlib.figure import Figure

from gamecarlo._checks import Array
from gamecarlo.da_vinci.timing.warp import Warp
from gamecarlo.show.theme import OKABE_ITO, canvas
from gamecarlo.show.widgets import Widget, named_cases

WINDOWS, COLUMNS = 24, 60


def _warps(cases: Any) -> list[tuple[str, Warp]]:
    if not all(isinstance(warp, Warp) for _, warp in named_cases(cases)):
        raise ValueError("Each case must be the result of search.lockstep.")
    return [(str(name), warp) for name, warp in cases.items()]


def _binned(values: Array, bins: int) -> Array:
    """Average the rows of an array of shape (steps, columns) into so many bins."""
    edges = np.linspace(0, len(values), bins + 1).astype(int)
    sums = np.add.reduceat(values, edges[:-1], dtype=float)
    return sums / np.maximum(np.diff(edges), 1)[:, None]


def busy_lanes(cases: Mapping[str, Warp]) -> Figure:
    """Draw when each lane of some modelled warps works, and when it waits.

    Parameters
    ----------
    cases : dict
        From a name to a `Warp`, as `search.lockstep` returns it.

    Returns
    -------
    matplotlib.figure.Figure
        A strip for each warp, with a row for each lane, which is dark while it works.

    Examples
    --------
    >>> from gamecarlo import games, search, show
    >>> view = games.DaVinciCode().view("B1 W4", "B? W?", drawn="W6")
    >>> warp = search.lockstep(view, 1, lanes=4, rng=1)
    >>> figure = show.busy_lanes({"plain": warp})
    """
    warps = _warps(cases)
    colours = LinearSegmentedColormap.from_list("", ["#F4F4F4", OKABE_ITO["blue"]])
    with canvas(height=0.6 + 1.3 * len(warps)) as (figure, first):
        first.remove()
        strips = figure.subplots(len(warps), sharex=True, squeeze=False)[:, 0]
        for ax, (name, warp) in zip(strips, warps, strict=True):
            steps, lanes = warp.busy.shape
            look: dict[str, Any] = {"aspect": "auto", "interpolation": "none"}
            look |= {"cmap": colours, "vmin": 0, "vmax": 1}
            ax.imshow(
                _binned(warp.busy, 400).T, extent=(0, steps / 1e3, lanes, 0), **look
            )
            ax.set_title(f"{name}: {warp.use:.0%} busy", loc="left", size=11.5)
            ax.set(ylabel="lane", yticks=[0, lanes // 2, lanes])
            ax.grid(False)
        longest = max(len(warp.busy) for _, warp in warps)
        ax.set(xlim=(0, longest / 1e3), xlabel="steps of the model, in thousands")
    return figure


def warp_explorer(cases: Mapping[str, Warp]) -> Widget:
    """Make a widget that steps through modelled warps, and shows their lanes waiting.

    Parameters
    ----------
    cases : dict
        From a name to a `Warp`, as `search.lockstep` returns it.

    Returns
    -------
    Widget
        It works on a web page, with no Python running.

    Examples
    --------
    >>> from gamecarlo import games, search, show
    >>> view = games.DaVinciCode().view("B1 W4", "B? W?", drawn="W6")
    >>> warp = search.lockstep(view, 1, lanes=4, rng=1)
    >>> widget = show.warp_explorer({"plain": warp})
    """
    listed = []
    for name, warp in _warps(cases):
        names = np.unique(warp.tasks)
        tasks = _binned(warp.tasks[:, None] == names, WINDOWS * COLUMNS).argmax(axis=1)
        tenths = (9 * _binned(warp.busy, WINDOWS * COLUMNS)).round().astype(int)
        frames = [
            [
                ["".join(map(str, lane)) for lane in part.T],
                task.tolist(),
                float(busy.mean()),
            ]
            for part, task, busy in zip(
                *(np.array_split(x, WINDOWS) for x in (tenths, tasks, warp.busy)),
                strict=True,
            )
        ]
        case = {"name": name, "slider": "Time", "steps": list(range(1, WINDOWS + 1))}
        whole = f"The whole run takes {len(warp.busy):,} steps, at {warp.use:.0%}."
        listed.append(
            {**case, "tasks": names.tolist(), "frames": frames, "whole": whole}
        )
    return Widget("warp", listed, __package__)
