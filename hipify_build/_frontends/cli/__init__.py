"""The `hipify-build` command."""
