"""The `shader` model in Halide, compiled ahead of time: one object for each schedule.

A kernel takes `fused` steps over one tile. The steps slide down the tile together, a row at a time,
so their rows and the weights that they share stay in the nearest caches. halide_tiles.c calls it.

Usage: halide_kernels.py ISA FOLDER
"""

import sys
from pathlib import Path

import halide as hl

FEATURES = {"avx2": "avx-avx2-fma-f16c", "avx512": "avx-avx2-fma-f16c-avx512-avx512_skylake"}
FUSED = (1, 2, 4, 8, 16)
TERMS = (
    "courant courant_slope keep keep_slope drift break_depth per_depth amplitude squeeze".split()
)


def fast_tanh(x: hl.Expr) -> hl.Expr:
    """Lambert's continued fraction, within 1e-5. Halide's own tanh calls libm lane by lane."""
    x = hl.clamp(x, -6.25, 6.25)
    xx = x * x
    above = (((xx + 990.0) * xx + 135135.0) * xx + 4729725.0) * xx + hl.f32(34459424.0)
    below = (((45.0 * xx + 13860.0) * xx + 945945.0) * xx + 16216200.0) * xx + hl.f32(34459424.0)
    return x * above / below


class Kernel:
    """With `surf` false it leaves out solid cells and breaking, for tiles of open water."""

    def __init__(self, fused: int, surf: bool, lanes: int) -> None:
        self.surf, self.lanes = surf, lanes
        self.x, self.y = hl.Var("x"), hl.Var("y")
        self.current, self.previous, self.depth = (
            hl.ImageParam(hl.Float(32), 2, name) for name in ("current", "previous", "depth")
        )
        self.solid = hl.ImageParam(hl.UInt(8), 2, "solid")
        self.terms = {name: hl.Param(hl.Float(32), name) for name in TERMS}
        self.weights = self.weigh()
        self.frames = [self.previous, self.current]
        for _ in range(fused):
            self.frames.append(self.step(self.frames[-1], self.frames[-2]))
        x, y = self.x, self.y
        self.out = hl.Func("out")
        if fused == 1:
            self.out[x, y] = self.frames[-1][x, y]
        else:
            self.out[x, y] = (self.frames[-1][x, y], self.frames[-2][x, y])

    def weigh(self) -> hl.Func:
        x, y, depth, terms = self.x, self.y, self.depth, self.terms
        courant = terms["courant"] + terms["courant_slope"] * depth[x, y]
        values = [
            terms["keep"] + terms["keep_slope"] * depth[x, y],
            courant * courant,
            terms["drift"] * (depth[x - 1, y] - depth[x + 1, y]),
            terms["drift"] * (depth[x, y - 1] - depth[x, y + 1]),
        ]
        if self.surf:
            # The ramp of breaking, or -1 on a solid cell.
            ramp = hl.max((terms["break_depth"] - depth[x, y]) * terms["per_depth"], 0.0)
            values.append(hl.select(self.solid[x, y] != 0, -1.0, ramp))
        weights = hl.Func("weights")
        weights[x, y] = tuple(values)
        return weights

    def step(self, u: hl.Func, previous: hl.Func) -> hl.Func:
        x, y, terms = self.x, self.y, self.terms
        keep, k, ax, ay = (self.weights[x, y][i] for i in range(4))
        c, west, east, south, north = u[x, y], u[x - 1, y], u[x + 1, y], u[x, y - 1], u[x, y + 1]
        value = c + keep * (c - previous[x, y]) + k * ((west + east) + (south + north) - 4.0 * c)
        value = value + ax * (east - west) + ay * (north - south)
        if self.surf:
            ramp, limit = self.weights[x, y][4], terms["amplitude"]
            broken = value + ramp * (limit * fast_tanh(value * terms["squeeze"]) - value)
            value = hl.select(ramp < 0.0, 0.0, hl.abs(value) > limit, broken, value)
        frame = hl.Func()
        frame[x, y] = value
        return frame

    def schedule(self, aligned: bool) -> None:
        """Aligned rows load faster, but each step must then reach a whole vector further out."""
        x, y, lanes, out = self.x, self.y, self.lanes, self.out
        out.vectorize(x, lanes, hl.TailStrategy.RoundUp).align_bounds(x, lanes)
        inner = self.frames[2:-1]
        for stage in [self.weights, *inner] if inner else []:
            rows = 1 << (len(inner) + 1).bit_length() - 1 if stage is self.weights else 4
            stage.store_root().compute_at(out, y).fold_storage(y, rows)
            stage.vectorize(x, lanes, hl.TailStrategy.RoundUp).align_storage(x, lanes)
            if aligned:
                stage.align_bounds(x, lanes)
        inputs, outputs = (
            [self.current, self.previous, self.depth, self.solid],
            out.output_buffers(),
        )
        for row in (plane.dim(0) for plane in [*inputs, outputs[0]]):
            row.set_min(row.min() // lanes * lanes).set_extent(row.extent() // lanes * lanes)
        for plane in [*inputs, *outputs]:
            plane.dim(1).set_stride(plane.dim(1).stride() // lanes * lanes)
            plane.set_host_alignment(lanes * (1 if plane is self.solid else 4))

    def write(self, folder: Path, name: str, target: hl.Target) -> None:
        arguments = [self.current, self.previous, self.depth, self.solid, *self.terms.values()]
        self.out.compile_to_object(str(folder / f"{name}.o"), arguments, name, target)


def main(isa: str, folder: Path) -> None:
    machine = f"x86-64-linux-sse41-{FEATURES[isa]}"
    hl.compile_standalone_runtime(str(folder / "runtime.o"), hl.Target(machine))
    target = hl.Target(f"{machine}-no_runtime-no_asserts-no_bounds_query")
    for fused in FUSED:
        for aligned in (False, True) if 1 < fused < 16 else (False,):
            for surf in (False, True):
                kernel = Kernel(fused, surf, target.natural_vector_size(hl.Float(32)))
                kernel.schedule(aligned)
                name = f"{'surf' if surf else 'open'}_{fused}{'_aligned' * aligned}"
                kernel.write(folder, name, target)


if __name__ == "__main__":
    main(sys.argv[1], Path(sys.argv[2]))
