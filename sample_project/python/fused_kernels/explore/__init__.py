"""The kernel explorer: `python -m fused_kernels.explore --help`."""
