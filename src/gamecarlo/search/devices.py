"""Find out whether the search can run on a GPU here."""


def has_gpu() -> bool:
    """Say whether `mcts` can run with `device="gpu"` on this computer.

    Returns
    -------
    bool
        True if there is an NVIDIA GPU, and the extra `[gpu]` is installed.

    Examples
    --------
    >>> from gamecarlo import search
    >>> device = "gpu" if search.has_gpu() else "cpu"
    """
    try:
        require_gpu()
    except ValueError:
        return False
    return True


def require_gpu() -> None:
    try:
        from numba import cuda

        reason = "" if cuda.is_available() else "no NVIDIA GPU and driver were found"
    except Exception as error:  # a missing or broken CUDA library can raise anything
        reason = f"CUDA did not load ({type(error).__name__}: {error})"
    if reason:
        raise ValueError(
            f'device="gpu" cannot run: {reason}. It needs an NVIDIA GPU and '
            'numba-cuda, which the extra [gpu] installs. Or use device="cpu".'
        )
