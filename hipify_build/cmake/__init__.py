"""The CMake modules. This is a package so that scikit-build-core can find them by an entry point."""
