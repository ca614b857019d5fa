"""Benchmarks, each of which takes any folder or toolchain as an argument."""

from pathlib import Path

# This checkout's, by whichever Python is found where ROCm is. Other translators' output passes through it untouched.
_VARIABLES = (f"PYTHONPATH={Path(__file__).resolve().parents[1]}", "HIP_PLATFORM=amd")
HIPIFY_CC = ("env", *_VARIABLES, "python3", "-m", "hipify_build._frontends.cc.main")
