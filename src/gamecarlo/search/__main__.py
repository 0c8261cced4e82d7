"""The command `python -m gamecarlo.search`, which runs Da Vinci Code's timing study."""

from gamecarlo._lazy import lazy_names

__getattr__, __dir__ = lazy_names(
    __name__, {"gamecarlo.da_vinci.timing.command": ["main"]}
)

if __name__ == "__main__":
    __getattr__("main")()
