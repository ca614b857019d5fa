"""Every pass on device code, in order."""

from collections.abc import Callable, Iterable
from typing import Literal, NamedTuple

from hipify_build._compile.ir import (
    arithmetic,
    exits,
    fast_math,
    host_atomics,
    known_bodies,
    late_copies,
    lockstep_libraries,
    markers,
    quick,
    returned_struct,
    shared_and_stacks,
    shuffles,
    static_variables,
    threads,
    views,
)
from hipify_build._compile.ir.matrix import lone_warps, tiles
from hipify_build._compile.ir.module import Module
from hipify_build._compile.ir.tools import Tools

# fresh: as the front end wrote it.
# scalar: optimised with no vectors, ahead of the matrix pass and late copies; only in a unit that has either.
# relocatable: optimised, and to be linked with other units.
# linked: all units together, before they are optimised again. whole: optimised, with nothing more to come.
# last: with the copies of kernels too.
When = Literal["fresh", "scalar", "relocatable", "linked", "whole", "last"]


class Pass(NamedTuple):
    when: When
    run: Callable[[Module, Tools], Iterable[str] | None]  # yields a line of IR for each place whose meaning it keeps
    reason: str = ""  # what plain HIP may get wrong there


PASSES = (
    Pass("fresh", static_variables.use_one_name),
    Pass("fresh", returned_struct.widen_stored_addresses, "it keeps the address of the struct that it returns"),
    Pass("fresh", views.keep_viewed_locals, "it may hand out the address of one of its locals"),
    Pass("fresh", fast_math.approximate),
    Pass("fresh", known_bodies.shorten),
    Pass("fresh", arithmetic.clamp_shifts, "the count of its shift may reach the width"),
    Pass("fresh", arithmetic.finish_casts, "the number that it converts may be out of range"),
    Pass("fresh", shared_and_stacks.align_dynamic_shared),
    Pass("fresh", lockstep_libraries.mark_loops),
    Pass("fresh", lockstep_libraries.gather_for_collectives),
    Pass("fresh", exits.inline_into_kernels),
    Pass("fresh", markers.declare),
    Pass("fresh", quick.keep_loops_rolled),
    Pass("fresh", tiles.hide),
    Pass("fresh", late_copies.hide),
    Pass("scalar", exits.return_from_kernels),
    Pass("relocatable", threads.demand_our_link, "threads may wait there for others of their wavefront"),
    Pass("relocatable", markers.define),
    Pass("linked", threads.accept_our_link),
    Pass("linked", markers.declare),
    Pass("whole", exits.return_from_kernels),
    Pass("whole", threads.schedule, "threads may wait there for others of their wavefront"),
    Pass("whole", markers.lower),
    Pass("whole", shuffles.use_fixed_patterns),
    Pass("last", lone_warps.wake_idle_lanes),
    Pass("last", arithmetic.use_native_casts),
    Pass("last", host_atomics.restore_additions),
    Pass("last", shared_and_stacks.reserve_stacks, "a function that it calls by pointer needs a large stack"),
)
