"""The `shader` model in Devito, with its weights stored and the same cheap tanh as Halide has."""

import devito
import numpy as np
import sympy
from devito.types import Symbol

from .build import MACHINE_FLAGS
from .native import Setup
from .scene import Scene


def fast_tanh(x: sympy.Expr) -> sympy.Expr:
    xx = x * x
    above = (((xx + 990.0) * xx + 135135.0) * xx + 4729725.0) * xx + 34459425.0
    below = (((45.0 * xx + 13860.0) * xx + 945945.0) * xx + 16216200.0) * xx + 34459425.0
    return x * above / below


def weights_of(scene: Scene) -> dict[str, np.ndarray]:
    """What multiplies each tap. A wall's tap is the cell itself, and solid cells have zeros."""
    given, depth = scene.uniforms, scene.depth

    def by_depth(name: str) -> np.ndarray:
        shallow, deep = given[f"{name}_shallow"], given[f"{name}_deep"]
        return (shallow + (deep - shallow) * depth) * given["dt"]

    k, keep = by_depth("c") ** 2, 1 - by_depth("damping")
    padded, drift = np.pad(depth, 1, "edge"), 0.25 * given["advection"] * given["dt"]
    ax = drift * (padded[1:-1, 2:] - padded[1:-1, :-2])
    ay = drift * (padded[2:, 1:-1] - padded[:-2, 1:-1])
    taps = {"west": k + ax, "east": k - ax, "south": k + ay, "north": k - ay}
    centre = 1 + keep - 4 * k
    for side, edge in zip(taps, (np.s_[:, 0], np.s_[:, -1], np.s_[0], np.s_[-1])):
        centre[edge] += taps[side][edge]
        taps[side][edge] = 0
    ramp = np.maximum(given["break_depth"] - depth, 0) / max(given["break_depth"], 1e-4)
    weights = taps | {"centre": centre, "keep": keep, "ramp": ramp}
    return {name: np.where(scene.obstacles > 0.5, 0, cells) for name, cells in weights.items()}


class Devito:
    fused = 1

    def __init__(self, setup: Setup, scene: Scene, threads: int) -> None:
        devito.configuration["log-level"] = "ERROR"
        devito.configuration["language"] = "openmp"
        self.scene = scene
        grid = devito.Grid(shape=scene.depth.shape, dtype=np.float32)
        self.heights = u = devito.TimeFunction(name="u", grid=grid, time_order=2, space_order=1)
        w = {}
        for name, cells in weights_of(scene).items():
            w[name] = devito.Function(name=name, grid=grid, space_order=0)
            w[name].data[:] = cells
        t, (y, x) = grid.stepping_dim, grid.dimensions
        limit, sharpness = scene.uniforms["break_amplitude"], scene.uniforms["break_sharpness"]
        linear, excess = (Symbol(name=name, dtype=np.float32) for name in ("lin", "excess"))
        across = w["west"] * u[t, y, x - 1] + w["east"] * u[t, y, x + 1]
        along = w["south"] * u[t, y - 1, x] + w["north"] * u[t, y + 1, x]
        # Devito's optimiser cannot take a conditional, so a cliff from 0 to 1 stands for one.
        breaks = devito.Min(1.0, devito.Max(0.0, 1e20 * (devito.Abs(linear) - limit)))
        broken = linear + breaks * w["ramp"] * (limit * fast_tanh(excess) - linear)
        equations = [
            (linear, w["centre"] * u - w["keep"] * u.backward + across + along),
            (excess, devito.Min(6.25, devito.Max(-6.25, linear * (sharpness / limit)))),
            (u.forward, broken),
        ]
        dimensions = (grid.time_dim, y, x)
        self.operator = devito.Operator(
            [devito.Eq(to, value, implicit_dims=dimensions) for to, value in equations],
            name=f"step_{setup.isa}",  # Devito caches by the code alone, not by its flags
        )
        self.operator._compiler.cflags += MACHINE_FLAGS[setup.isa]
        # Operator.apply would work these out again in every call, which takes milliseconds.
        self.arguments = self.operator.arguments(time_m=1, time_M=1, nthreads=threads)
        self.kernel, self.time = self.operator.cfunction, 1

    def reset(self) -> None:
        self.heights.data[0], self.heights.data[1] = self.scene.previous, self.scene.initial
        self.time = 1

    def step(self, calls: int, steps: int) -> None:
        names = [each.name for each in self.operator.parameters]
        values = [self.arguments[name] for name in names]
        first, last = names.index("time_m"), names.index("time_M")
        for _ in range(calls):
            values[first], values[last] = self.time, self.time + steps - 1
            self.kernel(*values)
            self.time += steps

    def read(self) -> np.ndarray:
        return np.array(self.heights.data[self.time % 3])

    def close(self) -> None:
        del self.heights, self.operator, self.arguments
        devito.clear_cache()
