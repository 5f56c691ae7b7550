#!/usr/bin/env python3
"""Times shoal's step beside other ways to run the same `shader` model, in turn and in one run.

    bench/step.py build [--sizes 512 4096] [--threads 1] [--peers halide c]

Peers:
  halide    Halide, with every cell on one code path: the best that a schedule can do
  halide+   the same kernels under hand-written C that skips land and spares open water the
            breaking, as shoal does
  devito    Devito
  c         a plain port of the shader, with -O3 -march=native -ffast-math -fopenmp
  lavapipe  the GLSL shader on Mesa's software Vulkan

Halide's schedule is tuned afresh for each row of the table. Each peer's heights are checked against
shoal's, and a peer that differs ends the run. The contenders take turns, so noise hits all alike,
and each figure is the best of its turns. It needs x86-64 Linux, numpy and a C compiler; a peer
whose tools are missing is left out, with a message.
"""

import argparse
import ctypes
import functools
import json
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any, Protocol

import numpy as np
from peers import build, native
from peers import scene as scenes
from peers.native import Halide, Schedule, Setup
from peers.scene import Scene

MODES = ("batched", "single")

# The scene starts again after this many steps, while waves are still breaking, as in shoal bench.
RUN_STEPS = 64

# A peer under this share of the fastest peer's first turn cannot win, and gets no more turns.
HOPELESS = 0.3

# A cell at the threshold of breaking may fall either way, so a few may be further off than this.
TOLERANCE, STRAY_SHARE = 5e-5, 0.002


class Contender(Protocol):
    scene: Scene
    fused: int

    def reset(self) -> None: ...
    def step(self, calls: int, steps: int) -> None: ...
    def read(self) -> np.ndarray: ...
    def close(self) -> None: ...


def devito(setup: Setup, scene: Scene, threads: int) -> Contender:
    try:
        from peers.devito_peer import Devito
    except ModuleNotFoundError as error:
        raise build.Unavailable(f"{error.name} is not installed") from error
    return Devito(setup, scene, threads)


PEERS: dict[str, Callable[[Setup, Scene, int], Contender]] = {
    "halide": functools.partial(Halide, sort_tiles=False),
    "halide+": functools.partial(Halide, sort_tiles=True),
    "devito": devito,
    "c": native.plain,
    "lavapipe": native.lavapipe,
}


def rate(contender: Contender, mode: str, steps: int) -> float:
    """Gcell/s, counting land."""
    calls = 1 if mode == "batched" else steps
    start = time.perf_counter()
    contender.step(calls, steps // calls)
    return contender.scene.depth.size * steps / (time.perf_counter() - start) / 1e9


def steps_in(seconds: float, contender: Contender, gcells: float) -> int:
    """The steps that take about this long, in whole passes."""
    steps = seconds * gcells * 1e9 / contender.scene.depth.size
    return max(1, round(steps / contender.fused)) * contender.fused


def take_turn(contender: Contender, mode: str, steps: int) -> float:
    rates = []
    for _ in range(max(1, steps // RUN_STEPS)):
        contender.reset()
        rates.append(rate(contender, mode, min(steps, RUN_STEPS)))
    return statistics.median(rates)


def tune(halide: Halide, mode: str) -> None:
    """Varies the kernel, the tile's width and its height in turn, twice, keeping the fastest.

    The kernels have no branches, so it does not matter what the heights are meanwhile.
    """
    schedules = halide.schedules(mode == "batched")
    rates: dict[Schedule, float] = {}

    def trial(schedule: Schedule) -> float:
        halide.use(schedule)
        steps = steps_in(0.005, halide, 2)
        turns = 3 if halide.scene.depth.size <= 1 << 22 else 1
        found = max(rate(halide, mode, steps) for _ in range(turns))
        rates[schedule] = max(found, rates.get(schedule, 0))
        return rates[schedule]

    halide.reset()
    best = min(schedules, key=lambda s: (abs(s.tile_width - 256), abs(s.tile_height - 64)))
    fields = ("kernel", "tile_width", "tile_height")
    for varied in fields * 2:
        held = [field for field in fields if field != varied]
        line = [s for s in schedules if all(getattr(s, f) == getattr(best, f) for f in held)]
        hopeful = [s for s in line if rates.get(s, np.inf) >= 0.75 * rates.get(best, 0)]
        best = max(hopeful, key=trial)
    halide.use(best)


def heights_after(contender: Contender, steps: int) -> tuple[np.ndarray, float]:
    contender.reset()
    gcells = rate(contender, "batched", steps)
    return contender.read(), gcells


def check(name: str, contender: Contender, ours: Contender, least: int) -> float:
    """Ends the run unless the contender has shoal's heights. Gives a rough rate."""
    steps = max(least, 2 * contender.fused)
    found, gcells = heights_after(contender, steps)
    expected, _ = heights_after(ours, steps)
    strays = np.mean(~(np.abs(found - expected) <= TOLERANCE * np.abs(expected).max()))
    if strays > STRAY_SHARE:
        sys.exit(f"{name} differs from shoal in {strays:.1%} of cells after {steps} steps")
    return gcells


def check_every_term(setup: Setup, scene: Scene, names: list[str]) -> list[str]:
    """Checks each peer, and each Halide kernel, on rough ground. Gives the peers that can run."""
    ours, able = native.ours(setup, scene, 1), []
    for name in names:
        try:
            peer = PEERS[name](setup, scene, 2)
        except build.Unavailable as reason:
            print(f"Leaving out {name}: {reason}.", file=sys.stderr)
            continue
        check(name, peer, ours, 32)
        if isinstance(peer, Halide):
            for kernel in peer.kernels:
                peer.use(Schedule(kernel, 64, 32))
                check(f"{name} {peer.schedule}", peer, ours, 32)
        peer.close()
        able.append(name)
    ours.close()
    return able


def race(field: dict[str, Contender], mode: str, given: argparse.Namespace) -> dict[str, Any]:
    steps, schedules = {}, {}
    for name, each in field.items():
        if isinstance(each, Halide):
            tune(each, mode)
            schedules[name] = str(each.schedule)
        gcells = check(name, each, field["shoal"], 2)
        # shoal's work depends on how many cells break, so it always takes the whole run.
        least = RUN_STEPS if name == "shoal" else 1
        steps[name] = max(least, steps_in(given.seconds, each, gcells))
    turns = {name: [take_turn(each, mode, steps[name])] for name, each in field.items()}
    to_beat = HOPELESS * max(rates[0] for name, rates in turns.items() if name != "shoal")
    for _ in range(given.turns - 1):
        for name, each in field.items():
            if name == "shoal" or turns[name][0] >= to_beat:
                turns[name].append(take_turn(each, mode, steps[name]))
    best = {name: max(rates) for name, rates in turns.items()}
    fastest = max((name for name in field if name != "shoal"), key=best.__getitem__)
    return {
        "gcells": best,
        "turns": turns,
        "fastest_peer": fastest,
        "ratio": best["shoal"] / best[fastest],
        "schedules": schedules,
    }


def print_row(cells: list[str], note: str) -> None:
    print(" ".join(f"{cell:>8}" for cell in cells), "", note, flush=True)


def run_isa(setup: Setup, given: argparse.Namespace) -> Iterator[dict[str, Any]]:
    def scene_of(size: int, terrain: list[str] | None) -> Scene:
        folder = setup.scratch / "scene"
        words = ["bench", "--scene-out", folder, "--size", str(size)]
        words += ["--terrain", *terrain] if terrain else []
        subprocess.run([given.build / "shoal", *words], check=True, stdout=subprocess.DEVNULL)
        return scenes.load(folder)

    names = check_every_term(setup, scenes.roughened(scene_of(200, None)), given.peers)
    if not names:
        sys.exit("No peer can run here.")
    heading = ["isa", "size", "threads", "mode", "shoal", *names, "ratio"]
    print_row(heading, "Gcell/s; shoal over the fastest peer; Halide's fused steps and tile")
    for size in given.sizes:
        scene = scene_of(size, given.terrain)
        for threads in given.threads:
            field: dict[str, Contender] = {"shoal": native.ours(setup, scene, threads)}
            field |= {name: PEERS[name](setup, scene, threads) for name in names}
            for mode in given.modes:
                case = {"isa": setup.isa, "size": size, "threads": threads, "mode": mode}
                row = race(field, mode, given)
                figures = [f"{each:.2f}" for each in (*row["gcells"].values(), row["ratio"])]
                print_row(
                    [*map(str, case.values()), *figures], "; ".join(row["schedules"].values())
                )
                yield case | row
            for each in field.values():
                each.close()


def parse() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    add = parser.add_argument
    add("build", type=Path, help="the build folder, with shoal and .libs/libshoal.so")
    add("--sizes", type=int, nargs="+", default=[256, 512, 1024, 2048, 4096])
    add("--threads", type=int, nargs="+", default=[1, 2])
    add("--isa", nargs="+", choices=list(native.SHOAL_ISAS), help="default: the best here")
    add("--modes", nargs="+", choices=MODES, default=MODES, help="single is one step per call")
    add("--peers", nargs="+", choices=list(PEERS), default=list(PEERS))
    add(
        "--terrain",
        nargs=argparse.REMAINDER,
        help="last: a terrain file to time on, and any options that shoal bench needs to read it",
    )
    add("--turns", type=int, default=5)
    add("--seconds", type=float, default=0.1, help="the length of a turn, where the steps allow")
    add("--json", type=Path, metavar="FILE", help="also write every turn's figure here")
    add(
        "--prepare", action="store_true", help="only fill BUILD/peers, for a machine without Halide"
    )
    return parser.parse_args()


def main() -> None:
    given = parse()
    given.build = given.build.resolve()
    cache = given.build / "peers"
    if given.prepare:
        for isa in given.isa or native.SHOAL_ISAS:
            build.halide_objects(cache, isa)
        return
    library = given.build / ".libs/libshoal.so"
    if not library.exists() or not (given.build / "shoal").exists():
        sys.exit(f"{given.build} lacks shoal or .libs/libshoal.so; run make there first.")
    shoal = ctypes.CDLL(str(library), ctypes.RTLD_GLOBAL)
    shoal.shoal_isa_available.restype = ctypes.c_bool
    here = [isa for isa, code in native.SHOAL_ISAS.items() if shoal.shoal_isa_available(code)]
    isas = given.isa or here[-1:] or ["avx2"]
    if lacking := [isa for isa in isas if isa not in here]:
        sys.exit(f"This CPU lacks {lacking[0]}.")
    with tempfile.TemporaryDirectory() as scratch:
        rows = []
        for isa in isas:
            for row in run_isa(Setup(isa, cache, Path(scratch)), given):
                rows.append(row)
                if given.json:
                    given.json.write_text(json.dumps(rows, indent=1) + "\n")


if __name__ == "__main__":
    main()
