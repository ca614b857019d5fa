"""Bring the functions that wait into the kernels that call them, where one scheduler can see all of a thread's path."""

import re
from itertools import count

from hipify_build._compile.ir.calls import INDIRECT_CALL
from hipify_build._compile.ir.instructions import Instruction, leading_type, parameters_of
from hipify_build._compile.ir.module import Function, Module
from hipify_build._compile.ir.waits import NO_WAIT, Summary

_PASSING = re.compile(r"\b(?:byval|byref|sret)\([^()]*\)|\b(?:zeroext|signext|inreg|align \d+)\b")
_CALLEES_SPACE = re.compile(r"(?<!ptr) addrspace\(\d+\)")


def prepare(summary: Summary) -> None:
    """The optimiser does the rest."""
    module, calls = summary.module, summary.calls
    targets = [module.functions[name] for name in calls.address_taken if name in summary.waiting]
    for number, name in enumerate(sorted(calls.by_pointer) if targets else ()):
        _sift_calls(module, module.functions[name], targets, f"hipify.dispatch.{number}")
    for function in map(module.functions.__getitem__, summary.waiting):
        if not function.is_kernel and not calls.is_recursive(function.name):
            module.always_inline(function)


def _sift_calls(module: Module, function: Function, targets: list[Function], prefix: str) -> None:
    """A call by pointer first tests for each function that waits, and calls that one by name."""
    numbers = count()

    def sifted(found: re.Match[str]) -> str:
        call = Instruction(found[0])
        result, types = leading_type(call.rest), [*map(leading_type, call.arguments)]
        fitting = [each for each in targets if _types(each) == (result, types)]
        passing = (" ".join([kind, *_PASSING.findall(each)]) for kind, each in zip(types, call.arguments, strict=True))
        parameters = ", ".join(f"{kind} %p{index}" for index, kind in enumerate(passing))
        name = f"@{prefix}.{next(numbers)}"
        space = "".join(_CALLEES_SPACE.findall(call.text))  # a virtual function's address has one
        module.append(_dispatcher(name, result, space, parameters, fitting, module.target_of(function)))
        opening = f"{call.callee}({'' if types else ')'}"
        text = _CALLEES_SPACE.sub("", call.text)
        return text.replace(opening, f"{name}(ptr {space} {call.callee}{', ' if types else ')'}", 1)

    function.body = INDIRECT_CALL.sub(sifted, function.body)


def _types(function: Function) -> tuple[str, list[str]]:
    return leading_type(function.signature[0]), [*map(leading_type, parameters_of(function))]


def _dispatcher(name: str, result: str, space: str, parameters: str, targets: list[Function], target: str) -> str:
    def call(index: int, callee: str, attribute: str = "") -> list[str]:
        value = "" if result == "void" else f"%result{index}"
        return [
            f"  {value and f'{value} = '}call {result} {callee}({parameters}) convergent {attribute}",
            f"  ret {result} {value}",
        ]

    header = f"define internal {result} {name}(ptr {space} %given{parameters and ', '}{parameters})"
    lines = [f"{header} alwaysinline convergent {target} {{"]
    lines.append(f"  %callee = {'addrspacecast' if space else 'bitcast'} ptr {space} %given to ptr")
    for index, function in enumerate(targets):
        lines += [
            f"  %is{index} = icmp eq ptr %callee, @{function.name}",
            f"  br i1 %is{index}, label %yes{index}, label %no{index}",
        ]
        lines += [f"yes{index}:", *call(index, f"@{function.name}"), f"no{index}:"]
    return "\n".join([*lines, *call(len(targets), "%callee", NO_WAIT), "}"])
