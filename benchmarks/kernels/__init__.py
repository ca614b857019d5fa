"""Small CUDA kernels, each beside the same kernel written by hand for AMD."""
