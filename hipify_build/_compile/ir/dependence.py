"""What depends on some values: by data, or by the branches that they decide."""

import heapq
from collections.abc import Callable, Container, Iterable, Iterator

from hipify_build._base.patterns import deferred
from hipify_build._compile.ir.flow import END, Graph
from hipify_build._compile.ir.instructions import ANY_SPACE, PRIVATE, Instruction

# Whatever their operands, all running lanes get one answer.
_SAME_IN_ALL_LANES = deferred(r"@llvm\.amdgcn\.(?:ballot|icmp|fcmp|readfirstlane)\b|@hipify_sync_ballot$")
# Like any arithmetic, these give lanes different answers only for different operands.
_PLAIN = deferred(
    r"@llvm\.(?!amdgcn\.)|@__ocml_|@llvm\.amdgcn\.(?:workgroup\.id|implicitarg|dispatch|kernarg|queue|wavefrontsize"
    r"|groupstatic|s\.|is\.|readlane|rcp|rsq|sqrt|exp|log|sin|cos|frexp|fract|ldexp|class|fmed3|[us]bfe|mul|perm$)"
    r"|@__ockl_get_(?:group_id|num_groups|local_size|global_size)$"  # a large kernel still calls them
)


class Dependence:
    """`is_immune` picks out what no operand can sway: instructions, and the branches that end blocks."""

    def __init__(
        self,
        graph: Graph,
        sources: Iterable[str],
        within: Container[str],
        is_immune: Callable[[str, Instruction], object] = lambda label, each: False,
    ) -> None:
        self._graph, self.values = graph, set(sources)
        self.branches: set[str] = set()
        self.chosen: set[str] = set()  # the values that one of those branches decides
        pending = [user for value in self.values for user in graph.users.get(value, ())]
        while pending:
            label, each = pending.pop()
            if label not in within or each.result in self.values or is_immune(label, each):
                continue
            if each.result:
                self.values.add(each.result)
                pending += graph.users.get(each.result, ())
            elif each.targets and len(graph.successors[label]) > 1 and label not in self.branches:
                self.branches.add(label)
                decided = [*self._decided_by(label)]
                self.chosen.update(each.result for _, each in decided)
                pending += decided

    def _decided_by(self, branch: str) -> Iterator[tuple[str, Instruction]]:
        graph, apart = self._graph, self._graph.apart(branch)
        meeting = {*apart, graph.post_dominators.parent[branch]} - {END}
        joins = self._joins(branch, meeting) if graph.is_reducible else meeting
        yield from ((label, each) for label, each in graph.body.instructions(joins) if _chooses(each))
        # Lanes leave a loop at different times, each with the values of its own last round.
        for loop in graph.loops if branch in apart else ():
            if branch in loop.blocks and loop.header in apart and not meeting <= loop.blocks:
                users = (
                    user
                    for _, each in graph.body.instructions(loop.blocks)
                    for user in graph.users.get(each.result, ())
                )
                yield from (user for user in users if user[0] not in loop.blocks)

    def _joins(self, branch: str, meeting: set[str]) -> set[str]:
        """The blocks that two paths from the branch reach with no block in common."""
        graph, end = self._graph, self._graph.post_dominators.parent[branch]
        origin: dict[str, str] = {}
        joins: set[str] = set()
        pending: list[tuple[int, str]] = []

        def arrive(source: str, label: str, side: str) -> None:
            if label not in origin:
                origin[label] = side
                if graph.rank[label] > graph.rank[source] and label != end:
                    heapq.heappush(pending, (graph.rank[label], label))
            elif origin[label] != side:
                origin[label] = label
                joins.add(label)

        for side in graph.successors[branch]:
            arrive(branch, side, f"from the branch to {side}")
        while pending:
            label = heapq.heappop(pending)[1]
            for following in graph.successors[label]:
                arrive(label, following, origin[label])
        # Lanes that go round a loop again may come to its exits by any way.
        left = (loop for loop in graph.loops if branch in loop.blocks and loop.header in origin and loop.header != end)
        outside = {label for loop in left if not meeting <= loop.blocks for label in meeting - loop.blocks}
        return joins | {label for label in outside if not self._has_one_way_in(label)}

    def _has_one_way_in(self, label: str) -> bool:
        graph = self._graph
        return sum(graph.rank[each] < graph.rank[label] for each in graph.predecessors[label]) < 2


def divergence(graph: Graph, also: Iterable[str] = (), uniform: Container[str] = ()) -> Dependence:
    """What may differ between the lanes of a wavefront. `uniform` holds values, and blocks that branch, that do not."""
    sources = (each.result for _, each in graph.definitions.values() if _is_lanes_own(each, graph.body.has_locals))

    def is_immune(label: str, each: Instruction) -> object:
        return _SAME_IN_ALL_LANES.match(each.callee) or (label if each.targets else each.result) in uniform

    return Dependence(graph, [*sources, *also], graph.rank, is_immune)


def may_be_private(access: Instruction, has_locals: bool) -> bool:
    return access.space == PRIVATE or (has_locals and access.space == ANY_SPACE)


def _is_lanes_own(each: Instruction, has_locals: bool) -> bool:
    if each.opcode == "call":
        return not (_PLAIN.match(each.callee) or _SAME_IN_ALL_LANES.match(each.callee))
    return each.opcode in ("atomicrmw", "cmpxchg") or (each.opcode == "load" and may_be_private(each, has_locals))


def _chooses(each: Instruction) -> bool:
    return each.opcode == "phi" and len({value for value, _ in each.incoming}) > 1
