"""Independent thread scheduling: a program whose threads wait for one another finishes as it does on NVIDIA's GPUs."""

import re
from collections.abc import Iterator

from hipify_build._compile.ir import inlining, scheduler
from hipify_build._compile.ir.hazards import Hazards
from hipify_build._compile.ir.instructions import parameters_of, value_in
from hipify_build._compile.ir.matrix import lone_warps
from hipify_build._compile.ir.module import Function, IrError, Module
from hipify_build._compile.ir.tools import Tools
from hipify_build._compile.ir.waits import Summary, Waits

# The linker shows this name when it is missing.
_DEMAND = "hipify_threads_wait_for_one_another_here__link_with_hipify_cc"


def schedule(module: Module, tools: Tools) -> Iterator[str]:
    summary = Summary(module)
    kernels = _kernels(summary)
    if callers := [name for name in kernels if not summary.waiting.isdisjoint(summary.calls.callees[name])]:
        inlining.prepare(Summary(copy := Module(module.text())))
        inlined = Summary(tools.optimised(copy))
        _refuse_waits_in_calls(inlined)
        if any(Hazards(inlined.waits_in(name)).regions for name in callers):
            module.load(inlined.module.text())
            summary = Summary(module)
        else:
            kernels = [name for name in kernels if name not in callers]
    for waits in map(summary.waits_in, kernels):
        if regions := Hazards(waits).regions:
            yield from (_first_line(waits, label) for region in regions for label in sorted(region.waits))
            scheduler.schedule(waits, regions, tools.clang_version)


def scheduled_blocks(summary: Summary, function: Function) -> set[str]:
    """Those that would be, as it stands."""
    regions = Hazards(summary.waits_in(function.name)).regions if function.name in summary.waiting else []
    return {label for region in regions for label in region.blocks}


def demand_our_link(module: Module, tools: Tools) -> Iterator[str]:
    """Relocatable code is scheduled when it is linked. Any other link must fail, rather than leave it to hang."""
    summary = Summary(module)
    for function in module.functions.values():
        if scheduled_blocks(summary, function) or lone_warps.is_marked(module, function):
            function.run_first([f"{module.declare('void', _DEMAND, '')}()"])
            yield function.header


def accept_our_link(module: Module, tools: Tools) -> None:
    for function in (each for each in module.functions.values() if _DEMAND in each.body):
        function.body = re.sub(rf"(?m)^.*@{_DEMAND}\(.*\n", "", function.body)


def _kernels(summary: Summary) -> list[str]:
    return [name for name, each in summary.module.functions.items() if each.is_kernel and name in summary.waiting]


def _refuse_waits_in_calls(summary: Summary) -> None:
    """What is still called after inlining must be right as it stands, for the arguments that it gets."""
    functions = summary.module.functions
    divergent: dict[str, set[str]] = {name: set() for name in _kernels(summary)}
    pending, called_at = [*divergent], {name: functions[name].header for name in divergent}
    while pending:
        waits = summary.waits_in(name := pending.pop())
        hazards = Hazards(waits, divergent[name])
        if hazards.regions and not functions[name].is_kernel:
            line = _first_line(waits, min(hazards.regions[0].waits))
            raise IrError(scheduler.UNSCHEDULABLE, line if "!dbg" in line else called_at[name])
        for call in (waits.body.blocks[label][0] for label in waits.kinds):
            for callee in summary.waiting.intersection(summary.targets(call)):
                pairs = zip(
                    map(value_in, parameters_of(functions[callee])), map(value_in, call.arguments), strict=False
                )
                varying = {parameter for parameter, argument in pairs if argument in hazards.divergent.values}
                if callee not in divergent or not varying <= divergent[callee]:
                    divergent[callee] = divergent.get(callee, set()) | varying
                    pending.append(callee)
                    called_at[callee] = call.text if call.debug_location else called_at[name]


def _first_line(waits: Waits, label: str) -> str:
    return next((each.text for each in waits.body.blocks[label] if each.debug_location), waits.body.function.header)
