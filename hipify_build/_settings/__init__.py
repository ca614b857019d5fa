"""TOML, flags and CMake keywords, turned into one validated value."""
