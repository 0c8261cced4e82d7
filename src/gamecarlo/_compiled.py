"""How the package compiles its Numba kernels, and keeps them on disk.

Numba's own cache watches only the file that holds a kernel, so it misses an edit to a
function that the kernel calls. It also raises an error if its files are damaged or
cannot be written. Ours is tied to the whole package, and on any trouble it compiles.
"""

from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

from numba import njit
from numba.core.caching import FunctionCache, IndexDataCacheFile

from gamecarlo import _sources

# Options for the functions that kernels call. These make no arrays, and counting
# references to those passed in would cost up to five times as much as their work.
HELPER: dict[str, Any] = {"_nrt": False, "forceinline": True, "error_model": "numpy"}


class _Cache(FunctionCache):
    """One kernel's files, whose names hold the fingerprint of the package's source."""

    def __init__(self, function: Callable[..., Any]) -> None:
        super().__init__(function)
        self._kernel = f"{function.__module__}.{function.__name__}"
        python = self._impl.filename_base.rpartition(".")[2]  # such as py311
        name = f"{self._kernel}-{_sources.AT_IMPORT}.{python}"
        self._cache_file = IndexDataCacheFile(self.cache_path, name, 0)

    def load_overload(self, signature: Any, context: Any) -> Any:
        try:
            return super().load_overload(signature, context) if _unedited() else None
        except Exception:  # a damaged file can raise anything as it is unpickled
            with suppress(OSError):
                self.flush()
            return None

    def save_overload(self, signature: Any, compiled: Any) -> None:
        with suppress(Exception):  # a full disk, or an index that could not be mended
            if _unedited():
                for file in Path(self.cache_path).glob(f"{self._kernel}-*"):
                    if _sources.AT_IMPORT not in file.name:
                        file.unlink()
                super().save_overload(signature, compiled)


def _unedited() -> bool:
    """After an edit, we cannot tell which modules in memory are old and which new."""
    return _sources.fingerprint() == _sources.AT_IMPORT


def kernel(function: Callable[..., Any], *, cache: bool = True) -> Any:
    """Compile a function on its first call, and let other threads run beside it."""
    compiled: Any = njit(nogil=True, error_model="numpy")(function)
    if cache:
        with suppress(RuntimeError, OSError):  # there is no folder that we may write in
            compiled._cache = _Cache(function)
    return compiled
