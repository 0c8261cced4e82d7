"""Train the networks that the package ships. An interrupted run goes on."""

import sys
import time

from booktools import BUILD
from gamecarlo import deep
from gamecarlo._machine import hardware
from gamecarlo.incan_gold.learned import SHIPPED

# For each run, the simulations at a cut-off, and the earlier iterations to keep.
RUNS = {"search": (8, (2, 5, 10, 20, 40, 80)), "no-search": (1, ())}


def main(*names: str) -> None:
    if unknown := set(names) - set(RUNS):
        sys.exit(f"There is no run {unknown.pop()!r}. Try {' or '.join(RUNS)}.")
    BUILD.mkdir(exist_ok=True)
    for name in names or RUNS:
        (simulations, at), checkpoint = RUNS[name], BUILD / f"{name}.npz"
        wall, busy = time.monotonic(), time.process_time()
        found = deep.train_incan_gold(
            simulations=simulations, at=at, checkpoint=checkpoint, rng=1
        )
        for iteration, network in found.items():
            network.save(SHIPPED / f"{name}-{iteration}.npz")
        checkpoint.unlink()
        wall, busy = time.monotonic() - wall, time.process_time() - busy
        print(f"{name}: {wall:.0f} s, or {busy:.0f} s of one core, on {hardware()}")


if __name__ == "__main__":
    main(*sys.argv[1:])
