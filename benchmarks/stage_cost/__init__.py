"""What the device stage costs, against plain clang on the same translated files. Run it where ROCm is installed."""
