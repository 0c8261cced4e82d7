"""What an expression can stand for in a translation, besides a Python constant."""

from dataclasses import dataclass


class Code(str):
    """An integer expression in the other language."""


@dataclass(frozen=True)
class Array:
    """An array in the other language."""

    element: str  # a format string, which takes the index
    length: int | Code
    columns: int = 0  # if it has two axes, and is stored row after row
    writable: bool = True


@dataclass(frozen=True)
class Row:
    """One row of an array that has two axes."""

    array: Array
    index: Code

    def as_array(self) -> Array:
        start = f"{self.index} * {self.array.columns} + {{}}"
        return Array(
            self.array.element.format(start), self.array.columns, writable=False
        )


class NoSource(ValueError):
    """Python has a function, but not the text that it was made from."""
