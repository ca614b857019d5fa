from hipify_build._frontends.env.smi import main

__all__ = ["main"]
