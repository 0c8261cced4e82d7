"""Self-checks for the exercises, and the stored results of long experiments.

The checks test properties, and hold no worked solution.
"""

from gamecarlo.classroom.exercises import check
from gamecarlo.classroom.feedback import Feedback
from gamecarlo.classroom.records import record

__all__ = ["Feedback", "check", "record"]
