"""Derive hipify_build/data/vocabulary from the headers of CUDA and ROCm."""
