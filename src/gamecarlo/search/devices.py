"""Find the processor that `device=` asks for, or say why it cannot be used."""

import os
from functools import cache
from typing import Any, NamedTuple

import numpy as np

from gamecarlo._checks import option

DEVICES = ("cpu", "gpu", "cuda", "webgpu")
MEMORY = 2**31  # bytes that the trees which grow together may take
WEBGPU_MEMORY = 2**29  # it cannot say how much is free, and a laptop's GPU has little
SOFTWARE_SWITCH = "GAMECARLO_SOFTWARE_GPU"


class Device(NamedTuple):
    kind: str  # "cpu", "cuda" or "webgpu": the module of the engine that runs it
    name: str
    memory: int  # bytes
    imitation: bool = False  # whether it is a CPU that pretends to be a GPU
    software: str = ""  # the library and the driver
    most_at_once: int = 2**30  # simulations of one tree, in one launch


CPU = Device("cpu", "CPU", MEMORY)


class Unusable(Exception):
    """Why a kind of device cannot be used here."""


def has_gpu() -> bool:
    """Say whether `mcts` can run with `device="gpu"` on this computer.

    If it cannot, that call's error says why.

    Returns
    -------
    bool
        True if CUDA or WebGPU finds a GPU that works. A software adapter, which
        imitates a GPU on the CPU, does not count.

    Examples
    --------
    >>> from gamecarlo import search
    >>> device = "gpu" if search.has_gpu() else "cpu"
    """
    try:
        find_device("gpu")
    except ValueError:
        return False
    return True


def find_device(device: str) -> Device:
    """The device of this name. "gpu" is CUDA if that works, or else WebGPU."""
    if option("device", device, DEVICES) == "cpu":
        return CPU
    reasons = []
    if device != "webgpu":
        try:
            return _cuda()
        except Unusable as reason:
            reasons.append(f"CUDA needs an NVIDIA GPU and the extra [gpu]: {reason}.")
    if device != "cuda":
        try:
            return _webgpu(
                device == "webgpu" and os.environ.get(SOFTWARE_SWITCH) == "1"
            )
        except Unusable as reason:
            reasons.append(f"WebGPU needs a GPU and the extra [webgpu]: {reason}.")
    raise ValueError(
        f'device="{device}" cannot run. {" ".join(reasons)} Or use device="cpu".'
    )


def _cuda() -> Device:
    try:
        from numba import cuda

        if not cuda.is_available():
            raise Unusable("no such GPU and driver were found")
        if "simulator" in cuda.jit.__module__:  # the user set NUMBA_ENABLE_CUDASIM
            return Device("cuda", "CUDA simulator", MEMORY, imitation=True)
        _compile_something()
        name, free = (
            cuda.get_current_device().name,
            cuda.current_context().get_memory_info().free,
        )
    except Unusable:
        raise
    except Exception as error:  # a missing or broken CUDA library can raise anything
        if np.lib.NumpyVersion(np.__version__) >= "2.5.0":
            raise Unusable(
                f"numba-cuda does not work with NumPy {np.__version__} ({error}), so "
                'run pip install "numpy<2.5"'
            ) from None
        raise Unusable(f"it did not start ({type(error).__name__}: {error})") from None
    name = name.decode() if isinstance(name, bytes) else str(name)
    return Device("cuda", name, min(MEMORY, free // 2), software="CUDA")


@cache
def _compile_something() -> None:
    """A driver may be present although nothing can be compiled for it."""
    from numba import cuda

    def clear(array: Any) -> None:
        array[0] = 0

    cuda.jit("void(int32[::1])")(clear)


def _webgpu(allow_software: bool) -> Device:
    try:
        from gamecarlo.search.engine import webgpu

        forked = os.getpid() != webgpu.PROCESS
        adapter = None if forked else webgpu.best_adapter()
    except Exception as error:  # wgpu is missing, or its own library does not load
        raise Unusable(f"it did not start ({type(error).__name__}: {error})") from None
    if forked:
        raise Unusable(
            "it cannot run in a process that was forked from one that has used it. "
            "Leave out the executor, since one search already fills a GPU"
        )
    if adapter is None:
        raise Unusable("no graphics driver offers an adapter")
    name, imitation = adapter.info["device"], webgpu.is_software(adapter)
    if imitation and not allow_software:
        raise Unusable(
            f"there is only {name}, which imitates a GPU on the CPU. To use it all the "
            f'same, set {SOFTWARE_SWITCH}=1 and pass device="webgpu"'
        )
    device = Device(
        kind="webgpu",
        name=name,
        memory=min(WEBGPU_MEMORY, webgpu.largest_buffer()),
        imitation=imitation,
        software=f"wgpu {webgpu.wgpu.__version__} on {adapter.info['backend_type']}",
    )
    return (
        device._replace(most_at_once=1) if webgpu.cuts_loops_short(adapter) else device
    )
