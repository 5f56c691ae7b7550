#!/usr/bin/env python3
"""Times shoal's bake beside OpenCV's precise distance transform, in turn and on one thread.

OpenCV runs twice, on the land and on the sea, as a signed field needs. Its masks are made outside
the clock. shoal's time is the whole of shoal_coast_bake: all nine fields, and their memory.

    bench/bake.py build/.libs/libshoal.so [--terrain heights.npy]

Needs numpy and opencv-python-headless.
"""

import argparse
import ctypes
import time
from collections.abc import Callable
from pathlib import Path

import cv2
import numpy as np

Plane = np.ndarray


class View(ctypes.Structure):
    _fields_ = [
        ("data", ctypes.c_void_p),
        ("width", ctypes.c_int32),
        ("height", ctypes.c_int32),
        ("x_stride", ctypes.c_ssize_t),
        ("y_stride", ctypes.c_ssize_t),
        ("format", ctypes.c_int32),
    ]


class CoastDef(ctypes.Structure):
    """The start of shoal_coast_def. The fields after it keep their defaults."""

    _fields_ = [
        ("size", ctypes.c_uint32),
        ("terrain", View),
        ("height_at", ctypes.c_void_p),
        ("user", ctypes.c_void_p),
        ("bounds", ctypes.c_double * 4),
    ]


def enlarged(heights: Plane, side: int) -> Plane:
    return cv2.resize(heights.astype(np.float32), (side, side), interpolation=cv2.INTER_CUBIC)


def intricate_coast(side: int) -> Plane:
    """Fractal terrain, half of it land, with bays and islets down to the size of a texel."""
    random = np.random.default_rng(1)
    heights = np.zeros((side, side), np.float32)
    knots = 6
    while knots <= side:
        heights += enlarged(random.standard_normal((knots, knots)), side) * knots**-0.8
        knots *= 2
    return heights - np.median(heights)


def round_lagoon(side: int) -> Plane:
    along = np.linspace(-1, 1, side, dtype=np.float32)
    return np.hypot(along[:, None], along[None, :]) - np.float32(0.9)


def white_noise(side: int) -> Plane:
    return np.random.default_rng(2).standard_normal((side, side), np.float32)


def time_shoal(library: ctypes.CDLL, heights: Plane, cell_size: float) -> float:
    rows, columns = heights.shape
    definition = CoastDef(
        size=ctypes.sizeof(CoastDef),
        terrain=View(heights.ctypes.data, columns, rows, heights.strides[1], heights.strides[0]),
        bounds=(0, 0, columns * cell_size, rows * cell_size),
    )
    coast, error = ctypes.c_void_p(), ctypes.create_string_buffer(512)
    start = time.thread_time()
    status = library.shoal_coast_bake(ctypes.byref(definition), None, ctypes.byref(coast), error)
    seconds = time.thread_time() - start
    if status:
        raise SystemExit(error.value.decode())
    library.shoal_coast_destroy(coast)
    return seconds


def time_opencv(land: Plane, sea: Plane) -> float:
    start = time.thread_time()
    cv2.distanceTransform(land, cv2.DIST_L2, cv2.DIST_MASK_PRECISE)
    cv2.distanceTransform(sea, cv2.DIST_L2, cv2.DIST_MASK_PRECISE)
    return time.thread_time() - start


def race(library: ctypes.CDLL, heights: Plane, cell_size: float) -> tuple[float, float]:
    """The best CPU seconds of each. A turn is two runs, so each gets one on warm memory."""
    land, sea = (heights > 0).astype(np.uint8), (heights <= 0).astype(np.uint8)
    ours: list[float] = []
    theirs: list[float] = []
    for _ in range(min(30, max(3, 8_000_000 // heights.size))):
        ours += [time_shoal(library, heights, cell_size) for _ in range(2)]
        theirs += [time_opencv(land, sea) for _ in range(2)]
    return min(ours), min(theirs)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("library", type=Path, help="the path of libshoal.so")
    parser.add_argument("--sides", type=int, nargs="+", default=[384, 1024, 4096])
    parser.add_argument("--cell-size", type=float, default=2.0, help="metres")
    parser.add_argument(
        "--terrain",
        type=Path,
        action="append",
        default=[],
        help="real heights (.npy or a text matrix), which are resized to each side",
    )
    options = parser.parse_args()
    library = ctypes.CDLL(str(options.library.resolve()))
    cv2.setNumThreads(1)

    makers: dict[str, Callable[[int], Plane]] = {"intricate coast": intricate_coast}
    for path in options.terrain:
        real = np.load(path) if path.suffix == ".npy" else np.loadtxt(path)
        makers[path.name] = lambda side, real=real: enlarged(real, side)
    makers |= {"round lagoon": round_lagoon, "white noise": white_noise}

    print(f"OpenCV {cv2.__version__}, one thread, best CPU time\n")
    print("terrain               side  shoal ms  OpenCV ms  speed-up  ns/texel")
    for side in options.sides:
        for name, make in makers.items():
            ours, theirs = race(library, make(side), options.cell_size)
            print(
                f"{name:20} {side:5} {ours * 1e3:9.2f} {theirs * 1e3:10.2f} "
                f"{theirs / ours:8.2f}x {ours * 1e9 / side**2:9.1f}",
                flush=True,
            )


if __name__ == "__main__":
    main()
