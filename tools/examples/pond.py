"""A ripple in a pond, through ctypes and NumPy. Usage: python3 pond.py [PATH/libshoal.so]"""

import ctypes as c
import sys

import numpy as np

RIPPLE_MODEL, HEIGHT_FIELD = 1, 0


class SimDef(c.Structure):
    """The start of shoal_sim_def. A def carries its size, so the rest keeps its defaults."""

    _fields_ = [("size", c.c_uint32), ("model", c.c_int32),
                ("width", c.c_int32), ("height", c.c_int32)]


class Ripple(c.Structure):
    _fields_ = [("time", c.c_double), ("x", c.c_double), ("y", c.c_double), ("radius", c.c_float),
                ("height", c.c_float), ("foam", c.c_float), ("adds_volume", c.c_bool)]


class Plane(c.Structure):
    """shoal_view and shoal_buffer, which are laid out alike."""

    _fields_ = [("data", c.c_void_p), ("width", c.c_int32), ("height", c.c_int32),
                ("x_stride", c.c_ssize_t), ("y_stride", c.c_ssize_t), ("format", c.c_int32)]


def plane(array: np.ndarray) -> Plane:
    """Borrows any 2-D float32 or float16 array, slices included, with no copy."""
    format_code = {np.dtype(np.float32): 0, np.dtype(np.float16): 1}[array.dtype]
    return Plane(array.ctypes.data, *array.shape[::-1], *array.strides[::-1], format_code)


def call(function: c._CFuncPtr, *arguments: object) -> None:
    """Calls a function whose last argument is a shoal_error."""
    error = c.create_string_buffer(512)
    if function(*arguments, error) != 0:
        raise RuntimeError(error.value.decode())


def main() -> None:
    shoal = c.CDLL(sys.argv[1] if len(sys.argv) > 1 else "libshoal.so.0")
    shoal.shoal_hash.restype = c.c_uint64

    definition, sim = SimDef(), c.c_void_p()
    shoal.shoal_sim_defaults(c.byref(definition), c.c_size_t(c.sizeof(definition)))
    definition.model, definition.width, definition.height = RIPPLE_MODEL, 96, 64
    call(shoal.shoal_sim_create, c.byref(definition), None, c.byref(sim))

    call(shoal.shoal_sim_add_ripple, sim, c.byref(Ripple(x=40, y=30, radius=5, height=0.5)))
    call(shoal.shoal_sim_step, sim, c.c_int64(200))
    heights = np.empty((definition.height, definition.width), np.float32)
    call(shoal.shoal_sim_export, sim, HEIGHT_FIELD, 0, 0, plane(heights))
    shoal.shoal_sim_destroy(sim)

    print(f"highest {heights.max():.6f}")
    print(f"hash {shoal.shoal_hash(plane(heights)):016x}")


if __name__ == "__main__":
    main()
