from hipify_build._frontends.env.host_compilers import main

__all__ = ["main"]
