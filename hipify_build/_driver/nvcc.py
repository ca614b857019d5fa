from hipify_build._frontends.nvcc.main import main

__all__ = ["main"]
