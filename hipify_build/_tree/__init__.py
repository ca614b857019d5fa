"""The generated tree: plan it, fill it, write it and audit it."""
