"""The generated tree: incremental, atomic output."""
