"""Every pass on device code, in order."""

from collections.abc import Callable, Iterable
from typing import Literal, NamedTuple

from hipify_build._compile.ir import returned_struct
from hipify_build._compile.ir.module import Module

# fresh: as the front end wrote it. relocatable: optimised, and to be linked with other units.
# linked: all units together, before they are optimised. whole: optimised, with nothing more to come.
When = Literal["fresh", "relocatable", "linked", "whole"]


class Pass(NamedTuple):
    when: When
    run: Callable[[Module], Iterable[str]]  # yields a line of IR for each place whose meaning it keeps
    reason: str = ""  # what plain HIP would get wrong there


PASSES = (Pass("fresh", returned_struct.widen_stored_addresses, "it keeps the address of the struct that it returns"),)
