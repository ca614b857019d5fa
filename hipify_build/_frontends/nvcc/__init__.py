"""hipify-nvcc and hipify-env: build a CUDA project for AMD GPUs by its own commands."""
