"""Lint the package's JavaScript with Biome, which npm fetches on first use."""

import os
import shutil
import subprocess
import sys

from booktools import ROOT

BIOME = "@biomejs/biome@2.6.11"


def main() -> None:
    if npx := shutil.which("npx"):
        command = [npx, "--yes", BIOME, "lint", "--error-on-warnings"]
        sys.exit(subprocess.call(command, cwd=ROOT))
    print("npm is not installed, so the JavaScript was not linted.")
    sys.exit(bool(os.environ.get("GAMECARLO_REQUIRE_ALL")))


if __name__ == "__main__":
    main()
