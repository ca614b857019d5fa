"""Whether a unit can tell which lane holds which element of a wmma fragment.

If it cannot, its fragments may have the layout of AMD's matrix cores, which is much faster than NVIDIA's. To find out,
the unit is first compiled with calls in place of wmma's functions, which make or take one element each.
It cannot tell if every element that is taken was worked out in the same way, from the same element of other fragments
and from values that all lanes share, and if the elements go nowhere else.
"""

import re

from hipify_build._compile.ir.dependence import Dependence, divergence
from hipify_build._compile.ir.flow import Body, Graph
from hipify_build._compile.ir.instructions import Instruction, value_in
from hipify_build._compile.ir.module import Function, Module

# The arguments are a number for the fragment, its kind, the element's index, and for the second its bits.
_MAKE, _TAKE = "@hipify_fragment_make", "@hipify_fragment_take"
_PROBE = "@hipify_fragment_"
_PURE_CALL = re.compile(r"@llvm\.(?!amdgcn\.(?:ds|mov|update|perml|read|mbcnt|workitem|ballot|[if]cmp))|@__ocml_")
_NAMES_AND_METADATA = re.compile(r"%[\w.]+|, !.*| #\d+")


def are_probed(module: Module) -> bool:
    return module.search(f"^declare .*{_PROBE}") is not None


def declare_probes(module: Module) -> None:
    module.substitute(rf"^(declare .*{_PROBE}.*\))[^)\n]*$", r"\1 convergent inaccessiblememonly nounwind willreturn")


def layout_shows(module: Module) -> bool:
    probed = (function for function in module.functions.values() if _PROBE in function.body)
    return not all(_Elements(function).are_treated_alike() for function in probed)


class _Elements:
    def __init__(self, function: Function) -> None:
        self._graph = graph = Graph(Body(function))
        self._calls = [(label, each) for label, each in graph.body.instructions(graph.order) if _PROBE in each.callee]
        places = {label for label, _ in self._calls}
        # A whole warp must come to each of wmma's functions, so a branch round one does not split a warp.
        whole = {label for label in graph.order if len(graph.successors[label]) > 1 and places & graph.apart(label)}
        parameters = () if function.is_kernel else re.findall(r"%[\w.]+", function.signature[1])
        self._divergent = divergence(graph, parameters, whole)
        self._made = [each.result for _, each in self._calls if each.callee == _MAKE]
        self._derived = Dependence(graph, self._made, graph.rank)
        self._explained: set[str] = set()

    def are_treated_alike(self) -> bool:
        taken = [[*map(value_in, each.arguments)] for _, each in self._calls if each.callee == _TAKE]
        firsts = {fragment: bits for fragment, _, index, bits in taken if index == "0"}
        if not all(
            fragment in firsts and self._alike(firsts[fragment], bits, kind, index)
            for fragment, kind, index, bits in taken
        ):
            return False
        users = (user for value in self._derived.values for _, user in self._graph.users.get(value, ()))
        return all(user.callee == _TAKE or user.result in self._explained for user in users)

    def _alike(self, first: str, other: str, kind: str, index: str) -> bool:
        pending, seen = [(first, other)], set()
        while pending:
            if (pair := pending.pop()) in seen or (pair[0] == pair[1] and pair[0] not in self._divergent.values):
                continue
            seen.add(pair)
            if not all(map(self._graph.definitions.__contains__, pair)):
                return False
            (place, one), (other_place, two) = map(self._graph.definitions.__getitem__, pair)
            if one.callee == _MAKE:
                fragment = value_in(one.arguments[0])
                made = [[*map(value_in, each.arguments)] for each in (one, two) if each.callee == _MAKE]
                if made != [[fragment, kind, "0"], [fragment, kind, index]]:
                    return False
            elif (
                _shape(one) != _shape(two) or not self._is_plain(one) or (one.opcode == "phi" and place != other_place)
            ):
                return False
            else:
                pending += zip(one.operands, two.operands, strict=True)
            self._explained.update(pair)
        return True

    def _is_plain(self, each: Instruction) -> bool:
        """Its result depends on its operands alone."""
        if each.opcode == "phi":
            return each.result not in self._divergent.chosen
        return (
            bool(_PURE_CALL.match(each.callee))
            if each.opcode == "call"
            else each.opcode not in ("load", "atomicrmw", "cmpxchg")
        )


def _shape(each: Instruction) -> object:
    if each.opcode == "phi":
        return [("" if value.startswith("%") else value, source) for value, source in each.incoming]
    return each.opcode, _NAMES_AND_METADATA.sub("", each.rest)
