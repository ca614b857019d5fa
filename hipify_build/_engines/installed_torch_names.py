"""Ask the installed PyTorch's own hipify what it calls its headers and names on ROCm."""

import re
from collections.abc import Mapping
from functools import cache

from hipify_build._base.text import decode, encode
from hipify_build._engines.torch_engine import HipifyTorch
from hipify_build._toolchain.installed_torch import find_torch, load_hipify
from hipify_build._vocabulary.torch_names import TorchNames

_TORCHS_OWN = r"C10_CUDA_|(?:c10::)?cuda::(?!std)|c10::cuda\Z"


def find_torch_names() -> TorchNames | None:
    torch = find_torch()
    return _names_in(torch.hipify_folder) if torch else None


@cache
def _names_in(hipify_folder: str) -> TorchNames:
    return _ProbedNames(hipify_folder)


class _ProbedNames:
    def __init__(self, hipify_folder: str) -> None:
        self._folder = hipify_folder
        self._headers: dict[str, str] = {}

    def header(self, name: str) -> str:
        if name not in self._headers:
            line = HipifyTorch(self._folder).translate({"probe.h": encode(f"#include <{name}>\n")})["probe.h"]
            self._headers[name] = decode(line.strip().removeprefix(b"#include <").removesuffix(b">"))
        return self._headers[name]

    def renames(self) -> Mapping[str, str]:
        table: dict[str, str] = load_hipify(self._folder).PYTORCH_MAP
        members = {old.partition("cuda::")[2] for old in table if "cuda::" in old and "thrust" not in old}
        return {old: new for old, new in table.items() if old in members or re.match(_TORCHS_OWN, old)}
