"""Which values stay in the cores' layout: those that come from sums, in pairs for the upper and the lower rows.

A poor match costs shuffles, and never the result.
"""

from collections.abc import Iterable, Mapping

from hipify_build._compile.ir.flow import reach
from hipify_build._compile.ir.instructions import Instruction
from hipify_build._compile.ir.matrix import tiles
from hipify_build._compile.ir.matrix.alike import Likeness
from hipify_build._compile.ir.matrix.whole import WholeBlocks

Pair = tuple[str, str]


def find(
    whole: WholeBlocks, likeness: Likeness, products: Mapping[str, tiles.Product], results: Iterable[Pair]
) -> dict[str, Pair]:
    """The pair of each such value. `results` are those of the products themselves."""
    matcher = _Matcher(whole, likeness, [*results])
    for product in products.values():
        sums = [each.value for each in product.sums]
        half = len(sums) // 2
        matcher.add([*zip(sums[:half], sums[half:], strict=True), *zip(product.a[::2], product.a[1::2], strict=True)])
    graph = whole.graph
    leading = reach((graph.definitions[name][0] for name in products), graph.predecessors) & whole.labels
    while matcher.extend([label for label in graph.order if label in leading]):
        pass
    return {value: matcher.pairs[value] for value in matcher.derived}


class _Matcher:
    def __init__(self, whole: WholeBlocks, likeness: Likeness, results: list[Pair]) -> None:
        self._whole, self._graph, self._likeness = whole, whole.graph, likeness
        self.pairs = {value: pair for pair in results for value in pair}
        self.derived = set(self.pairs)
        self._users: dict[Pair, list[Pair]] = {}

    def add(self, pending: list[Pair]) -> None:
        """These, and what they are made from."""
        while pending:
            pair = pending.pop()
            if not self._is_free(pair) or not (made := self._likeness.made(pair)):
                continue
            self.pairs |= dict.fromkeys(pair, pair)
            for operands in self._operands(*made):
                self._users.setdefault(operands, []).append(pair)
                pending.append(operands)
                if self.pairs.get(operands[0]) == operands and operands[0] in self.derived:
                    self._derive(pair)

    def extend(self, labels: list[str]) -> bool:
        """To what no product takes, such as the totals of rows. Returns whether it found any."""
        size = len(self.pairs)
        for _, upper in self._graph.body.instructions(labels):
            if upper.result in self.pairs or self.derived.isdisjoint(upper.operands):
                continue
            known = [self.pairs[each] for each in upper.operands if each in self.derived]
            users = (
                user
                for first, second in known
                if first in upper.operands
                for _, user in self._graph.users.get(second, ())
            )
            if lower := next((each for each in users if self._fits(upper, each, known)), None):
                self.add([(upper.result, lower.result)])
        return len(self.pairs) > size

    def _fits(self, upper: Instruction, lower: Instruction, known: list[Pair]) -> bool:
        if not self._is_free(pair := (upper.result, lower.result)) or not self._likeness.made(pair):
            return False
        operands = self._operands(upper, lower)
        return all(each in operands for each in known) and not any(
            second in self.derived and self.pairs[second] != (first, second) for first, second in operands
        )

    def _is_free(self, pair: Pair) -> bool:
        places = (self._graph.definitions.get(each, ("",))[0] for each in pair)
        return pair[0] != pair[1] and self.pairs.keys().isdisjoint(pair) and self._whole.labels.issuperset(places)

    def _operands(self, upper: Instruction, lower: Instruction) -> list[Pair]:
        return [(one.value, two.value) for one, two in zip(*map(self._likeness.operands, (upper, lower)), strict=True)]

    def _derive(self, pair: Pair) -> None:
        pending = [pair]
        while pending:
            if (pair := pending.pop())[0] not in self.derived:
                self.derived.update(pair)
                pending += self._users.get(pair, ())
