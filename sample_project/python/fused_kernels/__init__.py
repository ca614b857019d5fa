"""Transformer kernels written once in CUDA, for NVIDIA and AMD GPUs."""

from fused_kernels import profiler, tuning
from fused_kernels._arrays import DeviceArray
from fused_kernels._native import BACKEND, PROFILING, TARGETS, TOOLKIT, DeviceError, NoDeviceError, device
from fused_kernels._operators import attention, fast_gelu, gemm, skip_layer_norm, softmax, variants

__all__ = [
    "BACKEND",
    "PROFILING",
    "TARGETS",
    "TOOLKIT",
    "DeviceArray",
    "DeviceError",
    "NoDeviceError",
    "attention",
    "device",
    "fast_gelu",
    "gemm",
    "profiler",
    "skip_layer_norm",
    "softmax",
    "tuning",
    "variants",
]
