"""A scene of the `shader` model, as every contender takes it."""

import json
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

# In the order of peer_scene. Each is a scene's key, then the shader's name for it.
UNIFORMS = {
    "dt": "dt",
    "c_shallow": "cShallow",
    "c_deep": "cDeep",
    "damping_shallow": "DShallow",
    "damping_deep": "DDeep",
    "advection": "DepthAdvectionStrength",
    "break_depth": "BreakDepth",
    "break_amplitude": "BreakMaxAmplitude",
    "break_sharpness": "BreakSharpness",
}
PLANES = ("depth", "obstacles", "initial", "previous")


@dataclass(frozen=True)
class Scene:
    uniforms: dict[str, float]
    depth: np.ndarray
    obstacles: np.ndarray
    initial: np.ndarray
    previous: np.ndarray


def plain_key(key: str) -> str:
    return key.lower().replace("_", "")


def load(folder: Path) -> Scene:
    """Reads what `shoal bench --scene-out` writes, which states every uniform."""
    given = {plain_key(k): v for k, v in json.loads((folder / "scene.json").read_text()).items()}
    uniforms = {
        key: float(given[plain_key(key if plain_key(key) in given else alias)])
        for key, alias in UNIFORMS.items()
    }
    planes = [np.ascontiguousarray(np.load(folder / f"{name}.npy"), np.float32) for name in PLANES]
    return Scene(uniforms, *planes)


def roughened(scene: Scene) -> Scene:
    """The scene with every term made strong, so that a contender which lacks one is caught."""
    noise = np.random.default_rng(1).uniform(0.7, 1, scene.depth.shape).astype(np.float32)
    strong = {"advection": 5.0, "damping_shallow": 3.0, "damping_deep": 1.0, "break_sharpness": 2.0}
    return replace(scene, uniforms=scene.uniforms | strong, depth=scene.depth * noise)
