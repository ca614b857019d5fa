"""Every pass on device code, in order."""

from collections.abc import Callable, Iterable
from typing import Literal, NamedTuple

from hipify_build._compile.ir import arithmetic, libraries, markers, memory, returned_struct, threads, views
from hipify_build._compile.ir.module import Module
from hipify_build._compile.ir.tools import Tools

# fresh: as the front end wrote it. relocatable: optimised, and to be linked with other units.
# linked: all units together, before they are optimised again. whole: optimised, with nothing more to come.
When = Literal["fresh", "relocatable", "linked", "whole"]


class Pass(NamedTuple):
    when: When
    run: Callable[[Module, Tools], Iterable[str] | None]  # yields a line of IR for each place whose meaning it keeps
    reason: str = ""  # what plain HIP may get wrong there


PASSES = (
    Pass("fresh", returned_struct.widen_stored_addresses, "it keeps the address of the struct that it returns"),
    Pass("fresh", views.keep_viewed_locals, "it may hand out the address of one of its locals"),
    Pass("fresh", arithmetic.clamp_shifts, "the count of its shift may reach the width"),
    Pass("fresh", arithmetic.finish_casts, "the number that it converts may be out of range"),
    Pass("fresh", memory.align_dynamic_shared),
    Pass("fresh", libraries.mark_loops),
    Pass("fresh", libraries.gather_for_collectives),
    Pass("fresh", markers.declare),
    Pass("relocatable", threads.demand_our_link, "threads may wait there for others of their wavefront"),
    Pass("relocatable", markers.define),
    Pass("linked", threads.accept_our_link),
    Pass("linked", markers.declare),
    Pass("whole", threads.schedule, "threads may wait there for others of their wavefront"),
    Pass("whole", markers.lower),
    Pass("whole", arithmetic.use_native_casts),
    Pass("whole", memory.reserve_stacks, "a function that it calls by pointer needs a large stack"),
)
