"""The settings that decide how one file is translated."""

from typing import Literal, NamedTuple

DEFAULT_CUDA_ARCH = 800
Libcu = Literal["ours", "libhipcxx", "nvidias"]


class Options(NamedTuple):
    native_warp: bool = False
    cuda_arch: int = DEFAULT_CUDA_ARCH  # what __CUDA_ARCH__ reads in the device pass
    software_textures: bool = False  # even on GPUs that have texture units
    rename: tuple[tuple[str, str], ...] = ()
    rename_words: tuple[tuple[str, str], ...] = ()
    keep: tuple[str, ...] = ()
    headers: tuple[tuple[str, str], ...] = ()
    defines: tuple[str, ...] = ()  # NAME or NAME=VALUE, known to be set in the ROCm build
    hides_hip: bool = False  # the file takes the branches that nvcc would, even if it has some for ROCm
    libcu: Libcu = "ours"  # which libcu++ the compiler will find
    withheld: tuple[str, ...] = ()  # the real paths of its headers that would load NVIDIA's driver

    @property
    def capability(self) -> tuple[int, int]:
        return divmod(self.cuda_arch // 10, 10)
