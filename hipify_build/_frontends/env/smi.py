"""The stand-in toolkit's nvidia-smi, for builds that ask it which GPU to compile for."""

import argparse
from collections.abc import Sequence

from hipify_build._base.errors import HipifyError, SettingsError
from hipify_build._base.presented import CUDA_RELEASE, DRIVER_RELEASE
from hipify_build._frontends.boundary import exit_on_error
from hipify_build._frontends.nvcc import stand_in_toolkit
from hipify_build._frontends.nvcc.project import Project
from hipify_build._toolchain import choice

PROGRAM = "nvidia-smi"
_CUDA = "{}.{}".format(*CUDA_RELEASE)
_UNKNOWN = "[N/A]"
_FIELDS_UNKNOWN = ("uuid", "gpu_uuid", "memory.", "pci.", "temperature.", "power.", "utilization.", "clocks.", "fan.")

Gpu = dict[str, str]  # by the names of --query-gpu's fields


def main(words: Sequence[str], toolkit_folder: str) -> None:
    with exit_on_error(PROGRAM):
        asked = _parse(words)
        gpus = [gpu for gpu in _gpus(toolkit_folder) if not asked.id or gpu["index"] in asked.id.split(",")]
        if not gpus:
            raise HipifyError(f"there is no GPU {asked.id}; -L lists them")
        print("\n".join(_answer(asked, gpus)))


def _parse(words: Sequence[str]) -> argparse.Namespace:
    description = "hipify-build's stand-in. It lists one GPU for each target of the build; amd-smi shows the real ones."
    parser = argparse.ArgumentParser(prog=PROGRAM, description=description)
    parser.add_argument("-L", "--list-gpus", action="store_true")
    parser.add_argument("-q", "--query", action="store_true")
    parser.add_argument("-i", "--id", metavar="INDEX,...")
    parser.add_argument("--query-gpu", metavar="FIELD,...")
    parser.add_argument("--format", default="csv", metavar="csv[,noheader][,nounits]")
    parser.add_argument("--version", action="store_true")
    return parser.parse_args(words)


def _gpus(toolkit_folder: str) -> list[Gpu]:
    stand_in = stand_in_toolkit.load(toolkit_folder)
    targets = stand_in.targets or choice.choose_targets("rocm", choice.from_environment("HIPIFY_GPU_TARGETS"), {})[0]
    capability = "{}.{}".format(*Project(stand_in.settings_file).settings.options.capability)
    shared = {"compute_cap": capability, "driver_version": DRIVER_RELEASE, "count": str(len(targets))}
    return [
        {"index": str(index), **dict.fromkeys(("name", "gpu_name"), f"AMD {target}"), **shared}
        for index, target in enumerate(targets)
    ]


def _answer(asked: argparse.Namespace, gpus: list[Gpu]) -> list[str]:
    if asked.query_gpu:
        fields = [field.strip() for field in asked.query_gpu.split(",")]
        rows = [[_field(gpu, field) for field in fields] for gpu in gpus]
        return [*map(", ".join, rows if "noheader" in asked.format else [fields, *rows])]
    listed = [f"GPU {gpu['index']}: {gpu['name']} (UUID: {_UNKNOWN})" for gpu in gpus]
    if asked.list_gpus:
        return listed
    if asked.version:
        return [
            f"NVIDIA-SMI version  : {DRIVER_RELEASE}",
            f"DRIVER version      : {DRIVER_RELEASE}",
            f"CUDA Version        : {_CUDA}",
        ]
    if asked.query:
        facts = [("Driver Version", DRIVER_RELEASE), ("CUDA Version", _CUDA), ("Attached GPUs", str(len(gpus)))]
        return [f"{name:42}: {value}" for name, value in (*facts, *(("    Product Name", gpu["name"]) for gpu in gpus))]
    return [
        f"| NVIDIA-SMI {DRIVER_RELEASE}    Driver Version: {DRIVER_RELEASE}    CUDA Version: {_CUDA}     |",
        *listed,
    ]


def _field(gpu: Gpu, name: str) -> str:
    if name not in gpu and not name.startswith(_FIELDS_UNKNOWN):
        raise SettingsError(f"hipify-build's stand-in has no field {name!r}; it has {', '.join(gpu)}")
    return gpu.get(name, _UNKNOWN)
