"""The backend, its compiler and its GPUs, each with where it came from."""
