"""Time the search on this machine's CPU and GPU, and write a record of it."""

import argparse
import re
from pathlib import Path

from gamecarlo.da_vinci.timing.experiments import study
from gamecarlo.search.devices import DEVICES


def main() -> None:
    parser = argparse.ArgumentParser("python -m gamecarlo.search", description=__doc__)
    parser.add_argument(
        "folder", nargs="?", type=Path, default=Path(), help="to write in"
    )
    parser.add_argument("--seconds", type=float, default=400, help="besides compiling")
    parser.add_argument(
        "--device", choices=DEVICES, help="the GPU to time too (default: the best)"
    )
    arguments = parser.parse_args()
    try:
        arguments.folder.mkdir(parents=True, exist_ok=True)
        record = study(arguments.seconds, arguments.device)
        name = re.sub(r"\W+", "-", record.gpu or record.cpu).strip("-").lower()
        record.save(path := arguments.folder / f"study-{name}.json")
    except (OSError, ValueError) as error:
        parser.error(str(error))
    print(f"Wrote {path}: {record}")


if __name__ == "__main__":
    main()
