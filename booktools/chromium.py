"""Find the browser that prints the book, and tests it."""

import os
import shutil
from pathlib import Path

NAMES = ("chromium", "chromium-browser", "google-chrome", "chrome", "msedge")
PLACES = (
    "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
    "C:/Program Files/Google/Chrome/Application/chrome.exe",
    "C:/Program Files (x86)/Microsoft/Edge/Application/msedge.exe",
)
MISSING = "Chromium or Chrome is not on PATH. Install one, or set CHROMIUM to its path."


def find() -> str | None:
    found = [os.environ.get("CHROMIUM"), *map(shutil.which, NAMES), *PLACES]
    return next((path for path in found if path and Path(path).exists()), None)


def swiftshader() -> str | None:
    """The Vulkan driver of the software GPU that comes with Chromium on Linux."""
    browser = Path(find() or "chromium").resolve()
    folders = browser.parent, browser.parent.parent / "lib" / "chromium"
    drivers = (folder / "vk_swiftshader_icd.json" for folder in folders)
    return next((str(driver) for driver in drivers if driver.exists()), None)
