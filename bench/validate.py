#!/usr/bin/env python3
"""Times a passing `shoal validate` beside the same check in NumPy, in turn and on one thread.

The frames come from the shader model as it was first written, in float32, so they are right but not
exact. NumPy gets the same float64 bound, coefficients worked out once, tanh only where a cell may
break, and bands of rows that stay in the cache. It does not look for exact bits or at what was
exercised. Both must pass the frames, and both must fail them once a cell is changed.

    bench/validate.py build/shoal [--side 1024] [--frames 24] [--half]

Needs numpy.
"""

import argparse
import json
import subprocess
import tempfile
import time
from pathlib import Path

import numpy as np

Plane = np.ndarray

DT, SPEEDS, DAMPINGS, ADVECTION = float(np.float32(1 / 60)), (8.0, 36.0), (1.0, 0.25), 0.25
BREAK_DEPTH, AMPLITUDE, SHARPNESS = 0.25, 0.125, 3.0
EPSILON = 2.0**-23
BAND_CELLS = 16384


def taps(padded: Plane) -> tuple[Plane, Plane, Plane, Plane]:
    """West, east, south and north."""
    return padded[1:-1, :-2], padded[1:-1, 2:], padded[:-2, 1:-1], padded[2:, 1:-1]


def make_frames(side: int, count: int, stored: type) -> tuple[Plane, Plane, Plane]:
    """A beach with a pier, and waves everywhere."""
    y, x = np.mgrid[0:side, 0:side].astype(np.float32)
    depth = np.clip(1.1 - x / side + 0.1 * np.sin(y * 20 / side), 0, 1)
    solid = (abs(y - side / 2) < side / 50) & (x > 0.6 * side)
    frames = [
        (0.15 * (np.sin(0.3 * x - 0.1 * t) + np.sin(0.1 * x + 0.2 * y - 0.08 * t))).astype(stored)
        for t in range(2)
    ]
    speed = SPEEDS[0] + depth * (SPEEDS[1] - SPEEDS[0])
    loss = (DAMPINGS[0] + depth * (DAMPINGS[1] - DAMPINGS[0])) * DT
    share = np.clip((BREAK_DEPTH - depth) / BREAK_DEPTH, 0, 1)
    bed = taps(np.pad(depth, 1, "edge"))
    while len(frames) < count:
        previous, u = (frame.astype(np.float32) for frame in frames[-2:])
        west, east, south, north = taps(np.pad(u, 1, "edge"))
        new = (2 - loss) * u - (1 - loss) * previous
        new += speed * speed * DT * DT * (west + east + south + north - 4 * u)
        slope = (bed[1] - bed[0]) * (east - west) + (bed[3] - bed[2]) * (north - south)
        new -= DT * ADVECTION / 4 * slope
        size = abs(new)
        broken = size + share * (AMPLITUDE * np.tanh(size / AMPLITUDE * SHARPNESS) - size)
        new = np.where(size > AMPLITUDE, np.copysign(broken, new), new)
        frames.append(np.where(solid, 0, new).astype(stored))
    return depth, solid, np.stack(frames)


def coefficients(depth: Plane) -> Plane:
    """All that does not change from frame to frame, as a stack of planes."""
    bed = taps(np.pad(depth, 1, "edge"))
    k = ((SPEEDS[0] + depth * (SPEEDS[1] - SPEEDS[0])) * DT) ** 2
    loss = (DAMPINGS[0] + depth * (DAMPINGS[1] - DAMPINGS[0])) * DT
    share = np.clip((BREAK_DEPTH - depth) / BREAK_DEPTH, 0, 1)
    drift = DT * ADVECTION / 4
    slopes = [drift * (bed[1] - bed[0]), drift * (bed[3] - bed[2])]
    return np.stack([k, loss, share, *slopes, k + 2 * drift * depth])


def wrong_cells(weights: Plane, solid: Plane, previous: Plane, padded: Plane, stored: Plane) -> int:
    k, loss, share, drift_x, drift_y, tap_size = weights
    u, found = padded[1:-1, 1:-1], stored.astype(np.float64)
    west, east, south, north = taps(padded)
    bend_x, bend_y = west + east - 2 * u, south + north - 2 * u
    expected = u + (1 - loss) * (u - previous) + k * (bend_x + bend_y)
    expected -= drift_x * (east - west) + drift_y * (north - south)

    sizes = abs(padded)
    size = (2 + loss + 4 * k) * sizes[1:-1, 1:-1] + (1 + loss) * abs(previous)
    size += tap_size * sum(taps(sizes))
    allowed = EPSILON * (16 * size + 15 * k * (abs(bend_x) + abs(bend_y))) + 2.0**-120
    gap = np.spacing(abs(stored)).astype(np.float64) if stored.dtype == np.float16 else 0.0
    slack = abs(found - expected) - gap
    fits = slack <= allowed

    surf = np.nonzero((share > 0) & (abs(expected) + allowed > AMPLITUDE))
    linear, bound, blend = expected[surf], allowed[surf], share[surf]
    height = abs(linear)
    broken = height + blend * (AMPLITUDE * np.tanh(height / AMPLITUDE * SHARPNESS) - height)
    wider = bound + blend * AMPLITUDE * (2.0**-11 + 1e-5) + 14 * EPSILON * (height + AMPLITUDE)
    wider += gap[surf] if stored.dtype == np.float16 else 0.0
    fits[surf] &= height - bound <= AMPLITUDE
    fits[surf] |= abs(found[surf] - np.copysign(broken, linear)) <= wider
    return int(np.count_nonzero(np.where(solid, found != 0, ~fits)))


def numpy_passes(folder: Path) -> bool:
    weights = coefficients(np.load(folder / "depth.npy").astype(np.float64))
    solid = np.load(folder / "obstacles.npy") > 0.5
    frames = np.load(folder / "frames.npy", mmap_mode="r")
    rows = max(1, BAND_CELLS // frames.shape[2])
    wrong = 0
    previous = np.pad(frames[0].astype(np.float64), 1, "edge")
    for index in range(2, len(frames)):
        padded = np.pad(frames[index - 1].astype(np.float64), 1, "edge")
        before, found = previous[1:-1, 1:-1], np.asarray(frames[index])
        for y in range(0, len(solid), rows):
            band = slice(y, y + rows)
            wrong += wrong_cells(
                weights[:, band], solid[band], before[band], padded[y : y + rows + 2], found[band]
            )
        previous = padded
    return wrong == 0


def shoal_report(program: Path, folder: Path) -> dict[str, object]:
    words = ["validate", folder / "scene.json", folder / "frames.npy", "--threads=1", "--json"]
    return json.loads(subprocess.run([program, *words], capture_output=True, check=False).stdout)


def write_scene(folder: Path, depth: Plane, solid: Plane) -> None:
    np.save(folder / "depth.npy", depth)
    np.save(folder / "obstacles.npy", solid.astype(np.float32))
    scene = {"model": "shader", "dt": DT, "depth": "depth.npy", "obstacles": "obstacles.npy"}
    scene |= {"cShallow": SPEEDS[0], "cDeep": SPEEDS[1], "DepthAdvectionStrength": ADVECTION}
    scene |= {"DShallow": DAMPINGS[0], "DDeep": DAMPINGS[1], "BreakDepth": BREAK_DEPTH}
    scene |= {"BreakMaxAmplitude": AMPLITUDE, "BreakSharpness": SHARPNESS}
    (folder / "scene.json").write_text(json.dumps(scene))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("program", type=Path)
    parser.add_argument("--side", type=int, default=1024)
    parser.add_argument("--frames", type=int, default=24)
    parser.add_argument("--half", action="store_true", help="store the frames as float16")
    parser.add_argument("--rounds", type=int, default=5, help="of which the best is kept")
    given = parser.parse_args()
    program = given.program.resolve()

    depth, solid, frames = make_frames(
        given.side, given.frames, np.float16 if given.half else np.float32
    )
    times: dict[str, list[float]] = {"NumPy": [], "shoal, whole program": [], "shoal, library": []}
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        write_scene(folder, depth, solid)
        np.save(folder / "frames.npy", frames)
        for _ in range(given.rounds):
            start = time.perf_counter()
            passed = numpy_passes(folder)
            middle = time.perf_counter()
            report = shoal_report(program, folder)
            times["shoal, whole program"].append(time.perf_counter() - middle)
            times["shoal, library"].append(float(str(report["validate_seconds"])))
            times["NumPy"].append(middle - start)
            if not passed or report["verdict"] != "rounding":
                raise SystemExit(f"right frames were refused: NumPy {passed}, shoal {report}")
        frames[-1, 3, 5] += 1e-3 if given.half else 1e-5
        np.save(folder / "frames.npy", frames)
        if numpy_passes(folder) or shoal_report(program, folder)["wrong"] != 1:
            raise SystemExit("a wrong cell was missed")

    cell_steps = given.side**2 * (given.frames - 2)
    print(f"{given.frames} {frames.dtype} frames of {given.side} x {given.side}")
    for label, seconds in times.items():
        best = min(seconds)
        ratio = min(times["NumPy"]) / best
        print(f"  {label:22}{best:8.4f} s{1e9 * best / cell_steps:7.2f} ns a cell{ratio:6.1f}x")


if __name__ == "__main__":
    main()
