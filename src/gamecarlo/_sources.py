"""Which version of the package's source this process is running."""

import hashlib
from pathlib import Path


def fingerprint() -> str:
    """A short text that changes whenever any of the package's modules does."""
    folder = Path(__file__).parent
    stats = ((path, path.stat()) for path in sorted(folder.rglob("*.py")))
    facts = [(str(path), stat.st_size, stat.st_mtime_ns) for path, stat in stats]
    return hashlib.sha256(repr(facts).encode()).hexdigest()[:16]


AT_IMPORT = fingerprint()
