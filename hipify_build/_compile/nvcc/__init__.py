"""nvcc's command line, and clang's for the same job."""
