"""The search on any GPU, through WebGPU. Each thread grows one tree."""

import os
import re
from functools import cache, lru_cache
from typing import Any

import numpy as np
import wgpu

from gamecarlo._checks import Array
from gamecarlo.search.engine.interface import NODE_FIELDS, Job
from gamecarlo.search.engine.linking import Program
from gamecarlo.search.engine.translation import programs

SOFTWARE = re.compile("llvmpipe|lavapipe|swiftshader|basic render", re.IGNORECASE)
BEST_FIRST = ["DiscreteGPU", "IntegratedGPU", "Unknown", "CPU"]
PROCESS = os.getpid()  # a forked copy of this process would hang if it used wgpu
LIMITS = ("max-buffer-size", "max-storage-buffer-binding-size")


def is_software(adapter: Any) -> bool:
    """Whether the adapter is a program on the CPU that imitates a GPU."""
    info = adapter.info
    return info["adapter_type"] == "CPU" or bool(SOFTWARE.search(info["device"]))


def cuts_loops_short(adapter: Any) -> bool:
    """Mesa's imitation silently ends a thread's loops after 65,535 passes in all."""
    return "llvmpipe" in adapter.info["device"]


@cache
def best_adapter() -> Any:
    """A graphics card, or else a GPU in the processor, or else software, or None."""

    def rank(adapter: Any) -> tuple[int, ...]:
        kind = adapter.info["adapter_type"]
        place = BEST_FIRST.index(kind if kind in BEST_FIRST else "Unknown")
        is_opengl = adapter.info["backend_type"] == "OpenGL"  # wgpu's last resort
        return is_software(adapter), is_opengl, place, cuts_loops_short(adapter)

    return min(wgpu.gpu.enumerate_adapters_sync(), key=rank, default=None)


@cache
def device() -> Any:
    limits = best_adapter().limits
    return best_adapter().request_device_sync(
        required_limits={name: limits[name] for name in LIMITS}
    )


def largest_buffer() -> int:
    return min(best_adapter().limits[name] for name in LIMITS)


@lru_cache(32)
def compiled(
    program: Program, kernel: str, shapes: programs.Shapes, on_chip: bool
) -> Any:
    code = programs.wgsl(program, kernel, shapes, on_chip)
    stage = {"module": device().create_shader_module(code=code), "entry_point": "main"}
    return device().create_compute_pipeline(layout="auto", compute=stage)


class Batch:
    """Some trees in the GPU's memory."""

    def __init__(
        self,
        program: Program,
        job: Job,
        headers: Array,
        nodes: int,
        rows: int,
        kernel: str,
        on_chip: bool,
    ) -> None:
        gpu, trees = device(), len(headers)
        self._pipeline = compiled(program, kernel, programs.shapes_of(job), on_chip)
        self._sizes, usage = (nodes, rows), "STORAGE|COPY_SRC|COPY_DST"
        self._launch = gpu.create_buffer(size=4 * 5, usage=usage)
        self._counts = gpu.create_buffer(size=4 * trees * rows * 2, usage=usage)
        self._buffers = [  # in the order of their bindings
            self._launch,
            gpu.create_buffer_with_data(data=programs.packed(job), usage=usage),
            gpu.create_buffer_with_data(data=headers, usage=usage),
            gpu.create_buffer(size=4 * trees * nodes * NODE_FIELDS, usage=usage),
            self._counts,
        ]
        self._bindings = gpu.create_bind_group(
            layout=self._pipeline.get_bind_group_layout(0),
            entries=[
                {"binding": i, "resource": {"buffer": buffer}}
                for i, buffer in enumerate(self._buffers)
            ],
        )

    def grow(self, first: int, trees: int, limit: int) -> None:
        """Run up to `limit` more simulations in each of so many trees."""
        gpu, launch = device(), np.array([first, trees, limit, *self._sizes], np.int32)
        gpu.queue.write_buffer(self._launch, 0, launch)
        commands = gpu.create_command_encoder()
        compute = commands.begin_compute_pass()
        compute.set_pipeline(self._pipeline)
        compute.set_bind_group(0, self._bindings)
        compute.dispatch_workgroups(-(-trees // programs.LANES))
        compute.end()
        gpu.queue.submit([commands.finish()])
        gpu.queue.read_buffer(self._counts, 0, 4)  # reading waits for the launch to end

    def finish(self) -> Array:
        """Free the memory, and return the counts, of shape (trees, rows, 2)."""
        counts = np.frombuffer(device().queue.read_buffer(self._counts), np.int32)
        for buffer in self._buffers:
            buffer.destroy()
        return counts.reshape(-1, self._sizes[1], 2)
