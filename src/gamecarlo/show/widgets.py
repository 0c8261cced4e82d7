"""Widgets that need no kernel: a script in the page replays a table made here."""

import html
import json
from collections.abc import Mapping
from dataclasses import dataclass
from importlib.resources import files
from typing import Any

import numpy as np

from gamecarlo._checks import floats
from gamecarlo._markup import NO_MATH
from gamecarlo.exact import Distribution
from gamecarlo.montecarlo import Estimate, running_estimate
from gamecarlo.montecarlo.intervals import one_column

INTERVALS_DRAWN = 100


@dataclass(frozen=True, repr=False)
class Widget:
    """The element <gamecarlo-NAME>, defined in web/NAME.js, and the table it shows."""

    name: str
    cases: list[dict[str, Any]]
    package: str = "gamecarlo.show"  # whose folder `web` holds the script

    def _repr_html_(self) -> str:
        style, base, script = (
            (files(package) / "web" / file).read_text(encoding="utf-8")
            for package, file in [
                ("gamecarlo.show", "explorer.css"),
                ("gamecarlo.show", "explorer.js"),
                (self.package, f"{self.name}.js"),
            ]
        )
        tag = f"gamecarlo-{self.name}"
        cases = html.escape(json.dumps(self.cases, separators=(",", ":")))
        return (
            f'<style>{style}</style><{tag} class="gamecarlo-widget {NO_MATH}" '
            f'data-cases="{cases}">This widget needs JavaScript. In a notebook, run '
            f"its cell again.</{tag}>"
            f"<script>(() => {{\n{base}\n{script}\n}})();</script>"
        )

    def __repr__(self) -> str:
        return f"<{self.name} widget: display it in a notebook>"


def sample_size_explorer(cases: Mapping[str, tuple[Any, Distribution]]) -> Widget:
    """Drag the sample size, and watch the ribbon and the histogram.

    Each named case is one player's sampled payoffs and their exact distribution.
    """
    return Widget(
        "sample-size", [_run(name, *case) for name, case in named_cases(cases)]
    )


def coverage_explorer(cases: Mapping[str, tuple[Estimate, Any]]) -> Widget:
    """Drag the sample size, and see which of 100 intervals miss the exact value.

    Each named case is an Estimate of shape (sample sizes, repeats) and the exact value.
    """
    return Widget(
        "coverage", [_repeats(name, *case) for name, case in named_cases(cases)]
    )


def curve_explorer(
    cases: Mapping[str, Mapping[Any, tuple[Mapping[str, Any], str]]],
    x: Any,
    *,
    slider: str,
    title: str = "",
    xlabel: str = "",
) -> Widget:
    """Drag a setting, and watch up to four named series change.

    Each named case maps every setting to its series over `x`, and a sentence on them.
    """
    x, table = floats("x", x), []
    if x.ndim != 1 or len(np.unique(x)) < 2:
        raise ValueError("x must be a list of two or more different numbers.")
    for name, settings in named_cases(cases):
        frames = []
        for _, (series, sentence) in named_cases(settings):
            lines = {str(k): floats(str(k), y) for k, y in named_cases(series)}
            if len(lines) > 4 or any(y.shape != x.shape for y in lines.values()):
                raise ValueError(
                    f"cases[{name!r}] needs up to four series, each of {len(x)} values."
                )
            frames.append([[[k, short(y)] for k, y in lines.items()], str(sentence)])
        steps = [str(setting) for setting in settings]
        shared = {"x": short(x), "slider": slider, "title": title, "xlabel": xlabel}
        table.append({"name": str(name), "steps": steps, "frames": frames, **shared})
    return Widget("curves", table)


def chart_explorer(
    cases: Mapping[str, Mapping[Any, tuple[Any, str]]],
    *,
    slider: str,
    title: str = "",
    xlabel: str = "",
    ylabel: str = "",
    dial: str = "",
) -> Widget:
    """Drag a setting, and watch a matrix of probabilities change. NaN stays blank.

    Each named case maps every setting to its matrix, and a sentence on it. Rows and
    columns are numbered from 0. With a name for `dial`, the cases get a slider too.
    """
    table = []
    for name, settings in named_cases(cases):
        frames = []
        for _, (values, sentence) in named_cases(settings):
            shares = np.asarray(values, float)
            if (
                shares.ndim != 2
                or not 0 < shares.size <= 2_000
                or (abs(shares - 0.5) > 0.501).any()
            ):
                raise ValueError(
                    f"cases[{name!r}] needs matrices of up to 2,000 probabilities."
                )
            percent = np.where(np.isnan(shares), -1, 100 * shares).round().astype(int)
            frames.append([percent.tolist(), str(sentence)])
        shared = {"slider": slider, "title": title, "xlabel": xlabel, "ylabel": ylabel}
        shared["dial"] = dial
        steps = [str(setting).replace("-", "−") for setting in settings]
        table.append({"name": str(name), "steps": steps, "frames": frames, **shared})
    return Widget("chart", table)


def named_cases(cases: Any) -> Any:
    if not isinstance(cases, Mapping) or not cases:
        raise ValueError("cases must be a dict with at least one named case.")
    return cases.items()


def _run(name: str, samples: Any, exact: Distribution) -> dict[str, Any]:
    x, values = one_column(samples), np.array(exact.values, dtype=float)
    if len(x) < 20 or not np.isin(x, values).all():
        raise ValueError(
            f"cases[{name!r}] needs 20 or more samples, each of them a payoff "
            "that its distribution lists."
        )
    steps = [10, 12, 15, 20, 25, 30, 40, 50, 60, 80]
    sizes = [n for e in range(8) for step in steps if (n := step * 10**e) < len(x)]
    running = running_estimate(x, [*sizes, len(x)])
    counts = [(x == value).cumsum()[running.n - 1] for value in values]
    return {
        "name": str(name),
        "exact": float(exact.mean),
        "values": [f"{value:g}" for value in values],
        "probabilities": short(exact.probabilities),
        "steps": running.n.tolist(),
        "counts": np.transpose(counts).tolist(),
        **{field: short(getattr(running, field)) for field in ("mean", "low", "high")},
    }


def _repeats(name: str, estimates: Estimate, exact: Any) -> dict[str, Any]:
    if np.ndim(estimates.mean) != 2 or not np.isfinite(estimates.width).all():
        raise ValueError(
            f"cases[{name!r}] needs estimates of shape (sample sizes, repeats), "
            "each from two or more plays."
        )
    drawn = estimates[:, :INTERVALS_DRAWN]
    return {
        "name": str(name),
        "exact": float(exact),
        "steps": drawn.n[:, 0].tolist(),
        "low": short(drawn.low),
        "high": short(drawn.high),
        "mean": short(drawn.mean),
        "covers": drawn.covers(exact).astype(int).tolist(),
        "repeats": estimates.mean.shape[1],
        "below": short((estimates.high < float(exact)).mean(axis=1)),
        "above": short((estimates.low > float(exact)).mean(axis=1)),
        "coverage": short(estimates.covers(exact).mean(axis=1)),
    }


def short(values: Any, digits: int = 6) -> Any:
    """The values to a few significant digits, which is all that a picture needs."""
    text = np.char.mod(f"%.{digits}g", np.asarray(values, dtype=float))
    return text.astype(float).tolist()
