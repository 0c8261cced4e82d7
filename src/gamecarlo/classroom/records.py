"""Stored results of the experiments that are timed, or too long to run in class."""

import json
from importlib.resources import files
from typing import Any

from gamecarlo._checks import option


def record(name: str) -> dict[str, Any]:
    """Load the stored results of one of the book's long or timed experiments.

    The chapters draw some figures from these records, so that their notebooks run
    quickly. Each record names the command that makes it again.

    Parameters
    ----------
    name : str
        The name of the experiment, such as "incan-cfr". The error for an unknown name
        lists them all.

    Returns
    -------
    dict
        Under "results" are the measurements, whose layout depends on the experiment.
        "command" is the command that made them, "hardware" describes the machine that
        ran it, and "version" is the version of the record's format. A record of totals
        also has "first_deals", a few single results that the tests play again.

    Examples
    --------
    >>> from gamecarlo import classroom
    >>> stored = classroom.record("incan-cfr")
    >>> stored["command"]
    'python tasks.py records incan-cfr'
    >>> stored["results"]["iterations"][:3]
    [1, 2, 3]
    """
    stored = {
        f.name.removesuffix(".json"): f for f in (files(__package__) / "data").iterdir()
    }
    return json.loads(stored[option("name", name, sorted(stored))].read_bytes())
