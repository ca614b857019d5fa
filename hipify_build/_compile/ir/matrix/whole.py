"""The blocks that every lane of a wavefront runs at once. Only there can one lane stand in for another."""

from collections import Counter
from collections.abc import Iterator

from hipify_build._compile.ir.dependence import divergence
from hipify_build._compile.ir.flow import Body, Graph, reach
from hipify_build._compile.ir.instructions import parameters_of, value_in
from hipify_build._compile.ir.matrix import tiles


class WholeBlocks:
    """A whole warp comes to each product or load of a tile, and so to what must lead there or follows at once."""

    def __init__(self, body: Body, is_one_warp: bool, scheduled: set[str]) -> None:
        self.graph = graph = Graph(body)
        with_tiles = {label for label, each in body.instructions(graph.order) if tiles.kind_of(each)}
        returns = (label for label in graph.order if body.blocks[label][-1].opcode == "ret")
        self.trapping = set(graph.order) - reach([*returns, *with_tiles], graph.predecessors)
        self._alive = alive = Graph(body, ignored=self.trapping)
        given = () if body.function.is_kernel else map(value_in, parameters_of(body.function))
        self.divergent = divergence(alive, given)
        self._parted: dict[str, set[str]] = {label: set() for label in alive.order}
        for branch in self.divergent.branches:
            for label in alive.apart(branch):
                self._parted[label].add(branch)
        anchors = [label for label in with_tiles - scheduled if is_one_warp or not self._parted[label]]
        candidates = (label for label in alive.order if label not in scheduled)
        self.labels = {label for label in candidates if any(self._goes_with(label, each) for each in anchors)}
        self._depths = Counter(label for loop in graph.loops for label in loop.blocks)

    def _goes_with(self, label: str, anchor: str) -> bool:
        before, after, parted = self._alive.dominators, self._alive.post_dominators, self._parted[label]
        if not parted <= self._parted[anchor]:
            return False
        follows = before.is_above(anchor, label) and (not parted or after.is_above(label, anchor))
        return follows or after.is_above(anchor, label)

    def between(self, values: tuple[str, ...], use: str) -> list[str]:
        """Those that are sure to run after these values are made, up to the block `use`, in order."""
        made = {self.graph.definitions[each][0] for each in values if each in self.graph.definitions}
        return [label for label in self._up_to(use, made) if label in self.labels][::-1]

    def least_run(self, labels: list[str]) -> str:
        return min(labels, key=self._depths.__getitem__)

    def _up_to(self, label: str, ends: set[str]) -> Iterator[str]:
        yield label
        while label not in ends and label != self.graph.entry:
            yield (label := self.graph.dominators.parent[label])
