"""What a pass may ask of the compiler."""

from typing import Protocol

from hipify_build._compile.ir.module import Module


class Tools(Protocol):
    @property
    def clang_version(self) -> int: ...

    @property
    def is_quick(self) -> bool: ...

    def optimised(self, module: Module) -> Module: ...

    def frame_sizes(self, module: Module) -> dict[str, int]:
        """In bytes, for each function."""
