"""Further copies of a kernel, among which hipify/runtime/kernel_copies.h chooses at each launch."""
