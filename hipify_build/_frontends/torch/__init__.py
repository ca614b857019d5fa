"""Build PyTorch extensions for ROCm from a generated tree."""
