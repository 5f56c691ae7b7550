"""Runs the WGSL shaders over the conformance pack with wgpu, and has `shoal validate` judge them.

Run it in the build folder. $SHOAL is the program, and $SHOAL_GPU part of a device's name.
"""

import json
import os
import struct
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

import numpy as np
import wgpu

SHOAL = os.environ.get("SHOAL", "./shoal")
EXIT_SKIPPED = 77
BINDINGS = ["PState", "State", "NState", "Sources", "Obstacles", "Depth"]

Case = dict[str, Any]


class Kernels:
    """One model's two kernels, under a layout that holds every binding."""

    def __init__(self, device: wgpu.GPUDevice, model: str) -> None:
        kinds: list[dict[str, Any]] = [
            {"storage_texture": {"access": "write-only", "format": "r32float"}}
            if name == "NState"
            else {"texture": {"sample_type": "unfilterable-float"}}
            for name in BINDINGS
        ]
        kinds.append({"buffer": {"type": "uniform"}})
        self.device = device
        self.bindings = device.create_bind_group_layout(
            entries=[
                {"binding": i, "visibility": wgpu.ShaderStage.COMPUTE, **kind}
                for i, kind in enumerate(kinds)
            ]
        )
        layout = device.create_pipeline_layout(bind_group_layouts=[self.bindings])
        module = device.create_shader_module(code=Path(f"shaders/{model}.wgsl").read_text())
        self.pipelines = {
            name: device.create_compute_pipeline(
                layout=layout, compute={"module": module, "entry_point": name}
            )
            for name in ("CSMain", "Combine")
        }

    def dispatch(
        self, kernel: str, textures: dict[str, wgpu.GPUTexture], uniforms: wgpu.GPUBuffer
    ) -> None:
        resources = [textures[name].create_view() for name in BINDINGS] + [{"buffer": uniforms}]
        group = self.device.create_bind_group(
            layout=self.bindings,
            entries=[{"binding": i, "resource": each} for i, each in enumerate(resources)],
        )
        width, height, _ = textures["State"].size
        encoder = self.device.create_command_encoder()
        compute = encoder.begin_compute_pass()
        compute.set_pipeline(self.pipelines[kernel])
        compute.set_bind_group(0, group)
        compute.dispatch_workgroups((width + 7) // 8, (height + 7) // 8)
        compute.end()
        self.device.queue.submit([encoder.finish()])


def upload(device: wgpu.GPUDevice, cells: np.ndarray) -> wgpu.GPUTexture:
    size = (cells.shape[1], cells.shape[0], 1)
    usage = "TEXTURE_BINDING|STORAGE_BINDING|COPY_SRC|COPY_DST"
    texture = device.create_texture(size=size, format="r32float", usage=usage)
    device.queue.write_texture({"texture": texture}, cells, {"bytes_per_row": 4 * size[0]}, size)
    return texture


def download(device: wgpu.GPUDevice, texture: wgpu.GPUTexture) -> np.ndarray:
    width, height, _ = texture.size
    pitch = -(-4 * width // 256) * 256
    buffer = device.create_buffer(size=pitch * height, usage="COPY_DST|MAP_READ")
    encoder = device.create_command_encoder()
    encoder.copy_texture_to_buffer(
        {"texture": texture}, {"buffer": buffer, "bytes_per_row": pitch}, texture.size
    )
    device.queue.submit([encoder.finish()])
    buffer.map_sync("READ")
    return np.frombuffer(buffer.read_mapped(), np.float32).reshape(height, -1)[:, :width]


def run_case(kernels: Kernels, folder: Path, case: Case, count: int) -> np.ndarray:
    device, values = kernels.device, case["uniforms"]
    block = b"".join(struct.pack("<I" if isinstance(v, int) else "<f", v) for v in values.values())
    uniforms = device.create_buffer_with_data(data=block, usage="UNIFORM")
    zeros = np.zeros((values["Height"], values["Width"]), np.float32)
    planes = {name: np.load(folder / file) for name, file in case["textures"].items()}
    bound = {name: upload(device, planes.get(name, zeros)) for name in BINDINGS}
    frames = [planes["PState"], planes["State"]]
    while len(frames) < count:
        kernels.dispatch("CSMain", bound, uniforms)
        bound.update(PState=bound["State"], State=bound["NState"], NState=bound["PState"])
        if "Sources" in planes:
            kernels.dispatch("Combine", bound, uniforms)
            bound.update(State=bound["NState"], NState=bound["State"])
        frames.append(download(device, bound["State"]))
    return np.stack(frames)


def shoal(*words: str | Path) -> dict[str, Any]:
    ran = subprocess.run([SHOAL, *words, "--json"], stdout=subprocess.PIPE, check=False)
    return json.loads(ran.stdout)


def main() -> int:
    wanted = os.environ.get("SHOAL_GPU", "")
    adapters = [a for a in wgpu.gpu.enumerate_adapters_sync() if wanted in a.info["device"]]
    if not adapters:
        print(f'There is no WebGPU device whose name holds "{wanted}".')
        return 1 if wanted else EXIT_SKIPPED
    print(adapters[0].summary)
    device = adapters[0].request_device_sync()
    kernels = {model: Kernels(device, model) for model in ("shader", "ripple", "ocean")}
    failures = 0
    with tempfile.TemporaryDirectory() as scratch:
        pack = shoal("pack", "--out", scratch)
        for case in pack["cases"]:
            folder = Path(scratch, case["name"])
            np.save(folder / "gpu.npy", run_case(kernels[case["model"]], folder, case, 30))
            report = shoal("validate", folder / "scene.json", folder / "gpu.npy")
            print(f"{case['name']:20} {report['verdict']}", *report["causes"])
            failures += report["verdict"] not in ("exact", "rounding")
    return 1 if failures else 0


if __name__ == "__main__":
    sys.exit(main())
