"""Compiles the contenders.

What takes Halide or glslang to make is kept in a cache folder, under a hash of its source. With a
copy of that folder, another machine needs only a C compiler.
"""

import hashlib
import importlib.util
import os
import shutil
import subprocess
import sys
from collections.abc import Callable
from pathlib import Path

HERE = Path(__file__).resolve().parent
ROOT = HERE.parent.parent

# All that this CPU has, or that with AVX-512 taken away.
MACHINE_FLAGS = {
    "avx2": ["-march=native", "-mno-avx512f"],
    "avx512": ["-march=native", "-mprefer-vector-width=512"],
}


class Unavailable(Exception):
    """A contender cannot run on this machine."""


def cached(cache: Path, name: str, sources: list[Path], make: Callable[[Path], None]) -> Path:
    digest = hashlib.sha256(b"".join(source.read_bytes() for source in sources)).hexdigest()
    folder = cache / f"{name}-{digest[:12]}"
    if not folder.exists():
        partial = folder.with_suffix(".partial")
        partial.mkdir(parents=True, exist_ok=True)
        make(partial)
        partial.rename(folder)
    return folder


def halide_objects(cache: Path, isa: str) -> Path:
    generator = HERE / "halide_kernels.py"

    def make(folder: Path) -> None:
        halide = importlib.util.find_spec("halide")
        if not halide or not halide.origin:
            raise Unavailable(f"Halide is not installed, and {cache} lacks its {isa} kernels")
        print(f"Compiling the Halide schedules for {isa}, once.", file=sys.stderr)
        subprocess.run([sys.executable, generator, isa, folder], check=True)
        shutil.copy(Path(halide.origin).parent / "include/HalideRuntime.h", folder)

    return cached(cache, f"halide-{isa}", [generator], make)


def spirv(cache: Path) -> Path:
    shaders = ROOT / "include/shoal/gpu"

    def make(folder: Path) -> None:
        if not shutil.which("glslangValidator"):
            raise Unavailable("glslangValidator is not installed")
        words = ["--quiet", "-V", "-o", folder / "step.spv", shaders / "step.comp"]
        subprocess.run(["glslangValidator", *words], check=True)

    return cached(cache, "spirv", sorted(shaders.iterdir()), make) / "step.spv"


def shared_object(out: Path, flags: list[str | Path], inputs: list[str | Path]) -> Path:
    """The flags reach only the compiler: given to the linker, -ffast-math would make the library
    change the whole process's floating-point mode."""
    if out.exists():
        return out
    compiler = os.environ.get("CC", "cc")
    common = ["-O3", "-fPIC", "-fopenmp", f"-I{ROOT / 'include'}", f"-I{ROOT / 'tests'}"]
    linked: list[str | Path] = []
    for each in inputs:
        if isinstance(each, Path) and each.suffix == ".c":
            linked.append(out.with_name(f"{out.stem}-{each.stem}.o"))
            if subprocess.call([compiler, *common, *flags, "-c", each, "-o", linked[-1]]):
                raise Unavailable(f"{each.name} does not compile")
        else:
            linked.append(each)
    subprocess.run([compiler, "-shared", *common, *linked, "-lm", "-o", out], check=True)
    return out
