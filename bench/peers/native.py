"""The contenders that are shared objects with the interface of peer.h."""

import ctypes
import itertools
import os
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from . import build
from .scene import PLANES, UNIFORMS, Scene

SHOAL_ISAS = {"avx2": 3, "avx512": 4}


@dataclass(frozen=True)
class Setup:
    isa: str
    cache: Path
    scratch: Path


class SceneStruct(ctypes.Structure):
    _fields_ = (
        [(name, ctypes.c_float) for name in UNIFORMS]
        + [(name, ctypes.c_int32) for name in ("width", "height", "threads", "isa")]
        + [(name, ctypes.c_void_p) for name in PLANES]
    )


class Native:
    fused = 1  # the steps of a call must be a multiple of this

    def __init__(self, library: Path, setup: Setup, scene: Scene, threads: int) -> None:
        self.scene, self.threads = scene, threads
        self.library = ctypes.CDLL(str(library))
        self.library.peer_create.restype = ctypes.c_void_p
        height, width = scene.depth.shape
        planes = [getattr(scene, name).ctypes.data for name in PLANES]
        given = SceneStruct(
            *scene.uniforms.values(), width, height, threads, SHOAL_ISAS[setup.isa], *planes
        )
        self.handle = ctypes.c_void_p(self.library.peer_create(ctypes.byref(given)))
        if not self.handle:
            raise build.Unavailable("it has no device, or cannot take a grid of this size")

    def reset(self) -> None:
        self.library.peer_reset(self.handle)

    def step(self, calls: int, steps: int) -> None:
        self.library.peer_step(self.handle, calls, steps)

    def read(self) -> np.ndarray:
        heights = np.empty_like(self.scene.depth)
        self.library.peer_read(self.handle, ctypes.c_void_p(heights.ctypes.data))
        return heights

    def close(self) -> None:
        self.library.peer_destroy(self.handle)


def ours(setup: Setup, scene: Scene, threads: int) -> Native:
    library = build.shared_object(setup.scratch / "ours.so", [], [build.HERE / "ours.c"])
    return Native(library, setup, scene, threads)


def plain(setup: Setup, scene: Scene, threads: int) -> Native:
    flags = [*build.MACHINE_FLAGS[setup.isa], "-ffast-math"]
    out = setup.scratch / f"plain-{setup.isa}.so"
    return Native(build.shared_object(out, flags, [build.HERE / "plain.c"]), setup, scene, threads)


def lavapipe(setup: Setup, scene: Scene, threads: int) -> Native:
    os.environ["PEER_SPIRV"] = str(build.spirv(setup.cache))
    inputs = [build.HERE / "lavapipe.c", build.ROOT / "tests/gpu/vulkan.c", "-lvulkan"]
    library = build.shared_object(setup.scratch / "lavapipe.so", [], inputs)
    return Native(library, setup, scene, threads)


@dataclass(frozen=True)
class Schedule:
    kernel: str  # the fused steps, then any variant, as in "8_aligned"
    tile_width: int
    tile_height: int

    @property
    def fused(self) -> int:
        return int(self.kernel.split("_")[0])

    def __str__(self) -> str:
        return f"{self.kernel.replace('_', ' ')} {self.tile_width}x{self.tile_height}"


class ScheduleStruct(ctypes.Structure):
    _fields_ = [(name, ctypes.c_void_p) for name in ("open", "surf")] + [
        (name, ctypes.c_int32) for name in ("fused", "tile_width", "tile_height")
    ]


class Halide(Native):
    def __init__(self, setup: Setup, scene: Scene, threads: int, sort_tiles: bool) -> None:
        folder = build.halide_objects(setup.cache, setup.isa)
        library = build.shared_object(
            setup.scratch / f"halide-{setup.isa}.so",
            [*build.MACHINE_FLAGS[setup.isa], "-isystem", folder],
            [build.HERE / "halide_tiles.c", *folder.glob("*.o")],
        )
        super().__init__(library, setup, scene, threads)
        self.sort_tiles = sort_tiles
        self.kernels = sorted(each.stem.removeprefix("surf_") for each in folder.glob("surf_*.o"))
        self.use(Schedule("1", 64, 32))

    def schedules(self, batched: bool) -> list[Schedule]:
        """All that give each thread a tile."""
        height, width = self.scene.depth.shape
        widths = sorted({min(each, width // 16 * 16) for each in (64, 128, 256, 512, 1024, 4096)})
        heights = sorted({min(each, height) for each in (16, 32, 64, 128, 256, 512)})
        kernels = self.kernels if batched else ["1"]
        return [
            each
            for each in itertools.starmap(Schedule, itertools.product(kernels, widths, heights))
            if (width // each.tile_width) * (height // each.tile_height) >= self.threads
        ]

    def use(self, schedule: Schedule) -> None:
        """The heights' margins suit one schedule only, so reset before the next step."""
        open_water, surf = (
            ctypes.cast(self.library[f"{kind}_{schedule.kernel}"], ctypes.c_void_p)
            for kind in ("open", "surf")
        )
        self.schedule, self.fused = schedule, schedule.fused
        tile = (schedule.tile_width, schedule.tile_height)
        plan = ScheduleStruct(open_water if self.sort_tiles else None, surf, self.fused, *tile)
        self.library.peer_schedule(self.handle, ctypes.byref(plan))
