"""What the build backend adds to scikit-build-core."""
