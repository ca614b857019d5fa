"""Have each lane work out the values of other lanes: of any of several registers, as a pattern says.

Shuffles would always do. But a load can be made from the other lane's address, arithmetic can be done on the other
lane's operands, and a product's sums are in the right lanes already.
"""

from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

from hipify_build._compile.ir.dependence import may_be_private
from hipify_build._compile.ir.instructions import Instruction, phi
from hipify_build._compile.ir.markers import WARP
from hipify_build._compile.ir.matrix import tiles, twins
from hipify_build._compile.ir.matrix.alike import Likeness
from hipify_build._compile.ir.matrix.cores import COPIES, Cores, Pattern
from hipify_build._compile.ir.matrix.pairs import Pair
from hipify_build._compile.ir.matrix.whole import WholeBlocks
from hipify_build._compile.ir.matrix.writing import Writer, is_movable
from hipify_build._compile.ir.operands import Operand, typed, with_operands, without_promises

_ROW_BYTES = 16  # of a tile, and their alignment


class View(NamedTuple):
    kind: str
    values: tuple[str, ...]
    pattern: Pattern
    is_address: bool = False  # or an index, so it is worked out again, to leave no shuffle in a loop
    half: int | None = None  # only this half of the word is wanted, as a float


class Layouts:
    def __init__(self, whole: WholeBlocks, likeness: Likeness, cores: Cores, writer: Writer, pairs: Mapping[str, Pair]):
        self._whole, self._graph, self._likeness, self._writer, self._pairs = (
            whole,
            whole.graph,
            likeness,
            writer,
            pairs,
        )
        self._copies = [*map(cores.copy, COPIES)]
        self._differing = twins.differing(whole) if cores.lanes > WARP else set()
        self._is_flat = twins.is_flat(self._graph.body.function)
        self._names: dict[tuple[View, str], str] = {}
        self._pending: list[tuple[View, str, str]] = []
        self._positions = {
            each: index for block in self._graph.body.blocks.values() for index, each in enumerate(block)
        }
        self._since = self._last_writes()
        self.sums: Callable[[View, int, str], str] = lambda view, copy, label: ""  # of products, if they are
        self.replaced: set[str] = set()  # shuffles that no lane needs for another's sake

    def of(self, view: View, label: str) -> str:
        """The name that it will have, in a block that all lanes run."""
        view = self._simplest(view)
        if len(view.values) == 1 and view.values[0] not in self._whole.divergent.values and view.half is None:
            return view.values[0]
        places = self._whole.between(view.values, label)
        home = places[0] if self._is_recomputed(view) else self._whole.least_run(places)
        if (view, home) not in self._names:
            self._names[view, home] = self._graph.body.new_name("view")
            self._pending.append((view, home, self._names[view, home]))
        return self._names[view, home]

    def as_it_was(self, operand: Operand, label: str) -> str:
        """One of a pair, back in NVIDIA's layout."""
        pair, writer = self._pairs[operand.value], self._writer
        home = self._whole.least_run(self._whole.between(pair, label)[::-1])
        places = {entry: (copy, lane) for copy in COPIES for lane, entry in enumerate(self._copies[copy])}
        choices, sources = zip(
            *(places[pair.index(operand.value), lane] for lane in range(len(places) // 2)), strict=True
        )
        copies = (Operand(operand.kind, self.of(View(operand.kind, pair, each), home)) for each in self._copies)
        return writer.chosen(home, operand.kind, [writer.read(home, each, sources) for each in copies], choices)

    def finish(self) -> None:
        while self._pending:
            view, home, name = self._pending.pop()
            if value := self._written(view, home, name):
                self._writer.alias(home, name, Operand(view.kind if view.half is None else "float", value))

    def _simplest(self, view: View) -> View:
        values = tuple(dict.fromkeys(view.values[index] for index in sorted({index for index, _ in view.pattern})))
        lanes = WARP if self._differing.isdisjoint(values) and self._pairs.keys().isdisjoint(values) else 2 * WARP
        pattern = tuple((values.index(view.values[index]), lane % lanes) for index, lane in view.pattern)
        return view._replace(values=values, pattern=pattern)

    def _is_recomputed(self, view: View) -> bool:
        if not self._pairs.keys().isdisjoint(view.values):
            return self._pairs.get(view.values[0]) == view.values and view.pattern in self._copies
        if len(view.values) > 1 or self._loads(view):
            return True
        made = self._likeness.made(view.values)
        return bool(made) and (
            view.is_address
            or made[0].opcode == "icmp"
            or sum(each in self._whole.divergent.values for each in made[0].operands) < 2
        )

    def _written(self, view: View, home: str, name: str) -> str:
        """Returns its value, unless that has the name already."""
        writer, is_recomputed = self._writer, self._is_recomputed(view)
        made = self._likeness.made(view.values) if is_recomputed else []
        if is_recomputed and view.values[0] in self._pairs and not made:
            return self.sums(view, self._copies.index(view.pattern), home)
        if made and made[0].opcode == "phi":
            return self._merged(view, made, name)
        if view.half is not None:
            return self._half(view, made, home)
        if moved := self._from_a_copy(view, home):
            return moved
        if is_recomputed and (loads := self._loads(view)):
            return self._loaded(view, loads, home)
        if is_recomputed and view.values[0] not in self._pairs and (offset := self._with_offsets(view, home)):
            return offset
        if made:
            return self._computed(view, made, home)
        sources = tuple(lane for _, lane in view.pattern)
        if len(view.values) > 1:
            singles = (
                view._replace(values=(each,), pattern=tuple((0, lane) for lane in sources)) for each in view.values
            )
            choices = [index for index, _ in view.pattern]
            return writer.chosen(home, view.kind, [self.of(each, home) for each in singles], choices)
        if known := self._known(view.values[0], sources, home):
            return known
        operand = Operand(view.kind, view.values[0])
        value = self.as_it_was(operand, home) if operand.value in self._pairs else operand.value
        return writer.read(home, Operand(view.kind, value), sources)

    def _known(self, value: str, sources: Sequence[int], home: str) -> str:
        """Another lane's number, or its thread's. As arithmetic, it lets the optimiser see what addresses share."""
        _, made = self._graph.definitions.get(value, ("", None))
        if made and twins.is_lane(made, self._whole):
            return self._writer.table(sources)
        if made and made.callee == twins.THREAD and len(sources) == WARP and self._is_flat:
            first = self._writer.add(home, f"and i32 {value}, {-WARP}")
            return self._writer.add(home, f"or i32 {first}, {self._writer.table(sources)}")
        return ""

    def _from_a_copy(self, view: View, home: str) -> str:
        if self._pairs.get(view.values[0]) == view.values and view.pattern not in self._copies:
            for copy in (each for each in self._copies if set(view.pattern) <= set(each)):
                held = Operand(view.kind, self.of(view._replace(pattern=copy), home))
                return self._writer.read(home, held, [*map(copy.index, view.pattern)])
        return ""

    def _operands(self, view: View, made: Sequence[Instruction]) -> list[View]:
        columns = zip(*map(self._likeness.operands, made), strict=True)
        view = view._replace(is_address=True) if made[0].opcode == "icmp" else view  # as a mask's test is
        return [view._replace(kind=column[0].kind, values=tuple(each.value for each in column)) for column in columns]

    def _merged(self, view: View, made: Sequence[Instruction], name: str) -> str:
        sources = sorted(source for _, source in made[0].incoming)
        incoming = [(self.of(*each), each[1]) for each in zip(self._operands(view, made), sources, strict=True)]
        text = phi(name, view.kind if view.half is None else "float", incoming).text.partition(" = ")[2]
        self._writer.add(self._graph.definitions[view.values[0]][0], text, name)
        return ""

    def _computed(self, view: View, made: Sequence[Instruction], home: str) -> str:
        operands = self._operands(view, made)
        if bits := self._likeness.butterfly(made[0]):
            self.replaced.update(view.values)
            return self.of(
                operands[0]._replace(pattern=tuple((index, lane ^ bits) for index, lane in view.pattern)), home
            )
        values = [self.of(each, home) for each in operands]
        first, *others = {with_operands(each, values) for each in made}
        return self._writer.add(home, (without_promises(first) if others else first) + made[0].debug_location)

    def _half(self, view: View, made: Sequence[Instruction], home: str) -> str:
        """Sums in half stay in float for as long as they only pass from product to product."""
        if made and made[0].opcode == "bitcast":
            return self.of(self._operands(view, made)[0], home)
        add = self._writer.add
        halves = add(home, f"bitcast {view.kind} {self.of(view._replace(half=None), home)} to <2 x half>")
        return add(home, f"fpext half {add(home, f'extractelement <2 x half> {halves}, i32 {view.half}')} to float")

    def _with_offsets(self, view: View, home: str) -> str:
        """The least constant is added last, where it can become part of a load."""
        bases, offsets = zip(*map(self._base_and_offset, view.values), strict=True)
        least = min(offsets)
        if least == max(offsets) or max(offsets) - least >= 2**31:
            return ""
        base = self.of(view._replace(values=bases), home)
        return self._offset(Operand(view.kind, base), [offsets[index] for index, _ in view.pattern], home)

    def _base_and_offset(self, value: str) -> tuple[str, int]:
        _, made = self._graph.definitions.get(value, ("", None))
        if (
            made
            and self._likeness.shape(value)
            and (last := self._likeness.operands(made)[-1]).value.lstrip("-").isdigit()
        ):
            is_sum = made.opcode == "add" or made.text.partition(" = ")[2].startswith("or disjoint")
            is_in_bytes = made.opcode == "getelementptr" and made.fields[0].split()[-1] == "i8"
            if (is_sum and last.kind in ("i32", "i64")) or is_in_bytes:
                return self._likeness.operands(made)[0].value, int(last.value)
        return value, 0

    def _offset(self, base: Operand, offsets: Sequence[int], home: str) -> str:
        add, (kind, value) = self._writer.add, base
        for offset in (self._writer.table([each - min(offsets) for each in offsets]), str(min(offsets))):
            wide = add(home, f"zext i32 {offset} to i64") if offset.startswith("%") else offset
            if kind.startswith("ptr"):
                value = add(home, f"getelementptr i8, {kind} {value}, i64 {wide}")
            else:
                value = add(home, f"add {kind} {value}, {wide if kind == 'i64' else offset}")
        return value

    def _last_writes(self) -> dict[Instruction, int]:
        """For each load in a block that all lanes run, a number that it shares with those that see the same memory."""
        since, number = {}, 0
        for label in self._whole.labels:
            for each in self._graph.body.blocks[label]:
                is_plain = each.opcode == "load" and not each.rest.startswith(("atomic", "volatile"))
                if tiles.kind_of(each) == tiles.LOAD or (
                    is_plain and not may_be_private(each, self._graph.body.has_locals)
                ):
                    since[each] = number
                elif not (is_plain or is_movable(each) or each.opcode == "phi"):
                    number += 1
        return since

    def _loads(self, view: View) -> list[Instruction]:
        """Those that its values come from, if one load can stand for them all."""
        definitions = self._graph.definitions
        made = [definitions[each][1] for each in view.values if each in definitions]
        loads = [definitions[tiles.part(each)[0]][1] if tiles.kind_of(each) == tiles.PART else each for each in made]
        if len(loads) < len(view.values) or not all(each in self._since for each in loads):
            return []
        kinds = {
            (self._since[each], each.space if each.opcode == "load" else tiles.load(each).is_transposed)
            for each in loads
        }
        return loads if len(kinds) == 1 and not (view.is_address and loads[0].opcode == "load") else []

    def _loaded(self, view: View, loads: list[Instruction], home: str) -> str:
        last = max(loads, key=self._positions.__getitem__)
        if last.opcode != "load":
            return self._from_tiles(view, [*map(tiles.load, loads)], last, home)
        pointers = tuple(typed(each.pointer).value for each in loads)
        pointer = self.of(View(last.space, pointers, view.pattern, is_address=True), home)
        self._fence_round(last, home)
        alignment = min(int(each.fields[2].split()[1]) for each in loads)
        return self._load(last, view.kind, Operand(last.space, pointer), alignment)

    def _from_tiles(self, view: View, loads: list[tiles.Load], last: Instruction, home: str) -> str:
        add, kind, rows = self._writer.add, loads[0].row.kind, tuple(each.row.value for each in loads)
        numbers = [tiles.part(self._graph.definitions[each][1])[1] for each in view.values]

        def loaded(element: str, row_and_offset: Callable[[int, int], tuple[int, int]]) -> str:
            places = [row_and_offset(*divmod(lane % WARP, 4)) for _, lane in view.pattern]
            firsts = ((index, lane // WARP * WARP + 8 * numbers[index]) for index, lane in view.pattern)
            pattern = tuple((index, first + row) for (index, first), (row, _) in zip(firsts, places, strict=True))
            start, offsets = self.of(View(kind, rows, pattern, is_address=True), home), [offset for _, offset in places]
            alignment = min(each & -each or _ROW_BYTES for each in offsets)
            return self._load(
                last, element, Operand(kind, self._offset(Operand(kind, start), offsets, home)), alignment
            )

        if not loads[0].is_transposed:
            return loaded("i32", lambda g, t: (g, 4 * t))
        low, high = loaded("i16", lambda g, t: (2 * t, 2 * g)), loaded("i16", lambda g, t: (2 * t + 1, 2 * g))
        both = add(home, f"insertelement <2 x i16> undef, i16 {low}, i32 0")
        return add(home, f"bitcast <2 x i16> {add(home, f'insertelement <2 x i16> {both}, i16 {high}, i32 1')} to i32")

    def _load(self, after: Instruction, kind: str, pointer: Operand, alignment: int) -> str:
        text = f"load {kind}, {pointer.kind} {pointer.value}, align {alignment}{after.debug_location}"
        return self._writer.pin(after, text)

    def _fence_round(self, load: Instruction, label: str) -> None:
        """The lane may now read what another lane wrote, or is about to, so no store of its own may pass the load."""
        block = self._graph.body.blocks[label]
        alike = [index for index, each in enumerate(block) if self._since.get(each) == self._since[load]]
        self._writer.fence(block[alike[0]], block[alike[-1]])
