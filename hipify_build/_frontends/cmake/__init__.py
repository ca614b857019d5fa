"""The Python half of the CMake module."""
