"""Put AMD's instruction in the place of each two of NVIDIA's that share their A."""

from collections.abc import Iterator, Mapping, Sequence

from hipify_build._compile.ir.flow import Graph
from hipify_build._compile.ir.instructions import Instruction, leading_type, split
from hipify_build._compile.ir.matrix import tiles
from hipify_build._compile.ir.matrix.cores import COPIES, Cores, Pattern, Unit
from hipify_build._compile.ir.matrix.layouts import Layouts, View
from hipify_build._compile.ir.matrix.pairs import Pair
from hipify_build._compile.ir.matrix.writing import Writer, is_movable
from hipify_build._compile.ir.module import Module

_TF32_BITS = -(2**13)  # NVIDIA's cores ignore the rest


class Products:
    def __init__(self, graph: Graph, cores: Cores, products: Mapping[str, tiles.Product]) -> None:
        self._graph, self._cores, self._products = graph, cores, products
        self._places: dict[str, tuple[list[str], int, int]] = {}  # a result's instructions, its tile and its column
        self.addends: list[tuple[str, ...]] = []  # of each instruction
        self.results = {name: [*self._results(name)] for name in products}

    def _results(self, name: str) -> Iterator[Pair]:
        parts = {tiles.part(each)[1]: each.result for _, each in self._graph.users[name]}
        columns = len(self._products[name].sums) // 2
        return ((parts[column], parts[columns + column]) for column in range(columns))

    def write(self, module: Module, writer: Writer, layouts: Layouts) -> None:
        self._module, self._writer, self._layouts = module, writer, layouts
        layouts.sums = self._sums
        for group in self._groups():
            made = [self._multiplied(group, warp) for warp in self._cores.warps]
            for tile, name in enumerate(group):
                self._places |= {upper: (made, tile, column) for column, (upper, _) in enumerate(self.results[name])}

    def _groups(self) -> list[list[str]]:
        groups: list[list[str]] = []
        lone: dict[object, list[str]] = {}
        for name, product in self._products.items():
            label = self._graph.definitions[name][0]
            key = (label, product.formats, product.is_in_half, *product.a)
            if key in lone and self._can_wait(lone[key][0], name, label):
                lone.pop(key).append(name)
            else:
                groups.append([name])
                lone[key] = groups[-1]
        return groups

    def _can_wait(self, first: str, second: str, label: str) -> bool:
        """Nothing that must keep its place needs the first product before the second is there."""
        block, delayed = self._graph.body.blocks[label], {first}
        start, end = (block.index(self._graph.definitions[each][1]) for each in (first, second))
        for each in block[start + 1 : end + 1]:
            if not delayed.isdisjoint(each.operands):
                if not is_movable(each) or each.result == second:
                    return False
                delayed.add(each.result)
        return True

    def _multiplied(self, group: Sequence[str], warp: int) -> str:
        cores, (label, call) = self._cores, self._graph.definitions[group[-1]]
        first, second = self._products[group[0]], self._products[group[-1]]
        unit, depth = cores.unit(*first.formats), len(first.b)
        assert unit
        is_in_order = all(map(self._is_from_a_tile, (*first.a, *first.b)))
        operands = []
        for values, pattern_of in (((*first.b, *second.b), cores.of_b), (tuple(first.a), cores.of_a)):
            patterns = [pattern_of(warp, word, depth, is_in_order) for word in cores.words(depth)]
            operands.append([*self._operands(label, unit, values, patterns, first.formats[0] == "tf32")])
        sums, vector = self._addends(label, unit, group, warp), f"<{cores.sums} x {unit.sums}>"
        for b, a in zip(*operands, strict=True):
            arguments = (
                f"{unit.flags[0]}{unit.operand} {b}, {unit.flags[1]}{unit.operand} {a}, {vector} {sums}{unit.flags[2]}"
            )
            start = self._module.declare(
                vector, f"llvm.amdgcn.{unit.name}", ", ".join(map(leading_type, split(arguments)))
            )
            sums = self._writer.add(label, f"{start}({arguments}){call.debug_location}")
        return sums

    def _is_from_a_tile(self, value: str) -> bool:
        pending, seen = [value], {value}
        while pending:
            _, made = self._graph.definitions.get(pending.pop(), ("", None))
            if made and tiles.kind_of(made) == tiles.PART:
                return tiles.part(made)[0] not in self._products
            if made and made.opcode in ("phi", "bitcast", "freeze"):
                pending += (each for each in made.operands if each not in seen)
                seen.update(made.operands)
        return False

    def _operands(
        self, label: str, unit: Unit, values: tuple[str, ...], patterns: list[Pattern], is_tf32: bool
    ) -> Iterator[str]:
        """One for each instruction along k. Zeros fill up the last."""
        add = self._writer.add
        words = [self._layouts.of(View("i32", values, pattern), label) for pattern in patterns]
        words = [add(label, f"and i32 {word}, {_TF32_BITS}") for word in words] if is_tf32 else words
        for start in range(0, len(words), unit.words):
            vector = self._vector(label, "i32", unit.words, dict(enumerate(words[start : start + unit.words])))
            yield add(label, f"bitcast <{unit.words} x i32> {vector} to {unit.operand}")

    def _addends(self, label: str, unit: Unit, group: Sequence[str], warp: int) -> str:
        addends = {}
        for tile, product in enumerate(map(self._products.__getitem__, group)):
            for copy, column in ((copy, column) for copy in COPIES for column in (0, 1)):
                upper, lower = product.sums if product.is_in_half else product.sums[column::2]
                view = View(upper.kind, (upper.value, lower.value), self._cores.copy(copy))
                owner, index = self._cores.place_of_sum(copy, tile, column)
                if owner == warp:
                    addends[index] = self._layouts.of(view._replace(half=column) if product.is_in_half else view, label)
        self.addends.append(tuple(addends[index] for index in sorted(addends)))
        return self._vector(label, unit.sums, self._cores.sums, addends, "undef")

    def _vector(
        self, label: str, kind: str, size: int, elements: dict[int, str], vector: str = "zeroinitializer"
    ) -> str:
        for index, value in sorted(elements.items()):
            vector = self._writer.add(label, f"insertelement <{size} x {kind}> {vector}, {kind} {value}, i32 {index}")
        return vector

    def _sums(self, view: View, copy: int, label: str) -> str:
        made, tile, column = self._places[view.values[0]]
        add, result = self._writer.add, self._graph.definitions[view.values[0]][1]

        def element(column: int, kind: str = "float") -> str:
            warp, index = self._cores.place_of_sum(copy, tile, column)
            return add(label, f"extractelement <{self._cores.sums} x {kind}> {made[warp]}, i32 {index}")

        if not self._product_of(result).is_in_half:
            return element(column, view.kind)
        if view.half is not None:
            return element(view.half)
        halves = {column: add(label, f"fptrunc float {element(column)} to half") for column in (0, 1)}
        return add(label, f"bitcast <2 x half> {self._vector(label, 'half', 2, halves)} to i32")

    def _product_of(self, part: Instruction) -> tiles.Product:
        return self._products[tiles.part(part)[0]]
