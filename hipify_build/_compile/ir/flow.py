"""A function as blocks and the edges between them."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from itertools import count
from typing import NamedTuple

from hipify_build._base.patterns import deferred
from hipify_build._compile.ir.instructions import (
    Instruction,
    leading_type,
    parameters_of,
    phi,
    read_lines,
    value_in,
)
from hipify_build._compile.ir.module import NAME, Function, IrError

END = "the end"  # follows every block that returns
_LABEL = deferred(rf"({NAME}):")
_OUR_NUMBER = deferred(r"%hipify\.\w+\.(\d+)")
_LOOP = deferred(r", !llvm\.loop !\d+")
# Old device libraries have numbered types too, which follow these opcodes.
_NUMBERED = deferred(r'(?m)"[^"\n]*"|\b(?:getelementptr(?: [a-z]+)*|alloca|load) %\d+|(%|^)(\d+)\b')
_TERMINATORS = ("br", "switch", "ret", "unreachable")

Edges = Mapping[str, Sequence[str]]


class Loop(NamedTuple):
    header: str
    latches: list[str]
    blocks: set[str]


class Body:
    """New values and blocks get names, so LLVM's numbering of the old ones stays good while their order does."""

    def __init__(self, function: Function) -> None:
        self.function, self._numbers = function, count(1 + max(map(int, _OUR_NUMBER.findall(function.body)), default=0))
        self.entry = label = f"%{sum(value_in(each)[1:].isdigit() for each in parameters_of(function))}"
        self.blocks: dict[str, list[Instruction]] = {}
        self._continuations: dict[str, str] = {}
        for line in read_lines(function.body):
            if found := _LABEL.match(line):
                label = f"%{found[1]}"
                self.entry = self.entry if self.blocks else label
            elif not line.lstrip().startswith(";"):
                self.blocks.setdefault(label, []).append(Instruction(line))
        for last in (block[-1] for block in self.blocks.values() if block[-1].opcode not in _TERMINATORS):
            raise IrError(f"cannot follow this line of clang's IR: {last.text[:200]}", last.text)

    @cached_property
    def has_locals(self) -> bool:
        """Whether a pointer of no particular space may lead to a lane's own memory."""
        return not self.function.is_kernel or " = alloca " in self.function.body

    def store(self) -> None:
        order = dict.fromkeys(each for label in self.blocks for each in (label, self._continuations.get(label, label)))
        blocks = ([f"{label[1:]}:", *(each.text for each in self.blocks[label])] for label in order)
        self.function.body = "".join(f"{line}\n" for block in blocks for line in block)

    def instructions(self, labels: Iterable[str] | None = None) -> Iterator[tuple[str, Instruction]]:
        return ((label, each) for label in (self.blocks if labels is None else labels) for each in self.blocks[label])

    def new_name(self, hint: str) -> str:
        return f"%hipify.{hint}.{next(self._numbers)}"

    def new_block(self, hint: str, *lines: str) -> str:
        self.blocks[label := self.new_name(hint)] = [*map(Instruction, lines)]
        return label

    def continuation(self, label: str, hint: str) -> str:
        """A new block that ends as this one does. It is written next, so it can take over numbered values."""
        self._continuations[label] = self.new_block(hint, self.blocks[label][-1].text)
        return self._continuations[label]

    def isolate(self, is_alone: Callable[[Instruction], object]) -> None:
        """Give each such instruction a block to itself."""
        blocks: dict[str, list[Instruction]] = {}
        last_pieces = {}
        for label, block in self.blocks.items():
            blocks[piece := label] = kept = []
            alone = [*map(is_alone, block)]
            for each, stands_alone, follows_one in zip(block, alone, [False, *alone], strict=False):
                if stands_alone or follows_one:
                    kept.append(Instruction(f"  br label {(piece := self.new_name('part'))}"))
                    blocks[piece] = kept = []
                kept.append(each)
            last_pieces[label] = piece
        self.blocks = blocks
        for label in blocks:
            self._edit_phis(label, lambda incoming: [(value, last_pieces[source]) for value, source in incoming])

    def funnel(self, sources: Sequence[str], target: str, hint: str) -> str:
        """Lead the edges from `sources` to `target` through a new block."""
        label = self.new_block(hint, f"  br label {target}")
        for source in sources:
            self.redirect(source, target, label)

        def merged(old: Instruction) -> Instruction:
            name = self.new_name("merged")
            moved = [entry for entry in old.incoming if entry[1] in sources]
            self.blocks[label].insert(0, phi(name, leading_type(old.rest), moved))
            return old.with_incoming([*(entry for entry in old.incoming if entry[1] not in sources), (name, label)])

        self.blocks[target] = [merged(each) if each.opcode == "phi" else each for each in self.blocks[target]]
        return label

    def split_edge(self, source: str, target: str) -> None:
        edge = self.interpose(source, "edge", target)
        self.blocks[edge][-1] = Instruction(
            self.blocks[edge][-1].text + "".join(_LOOP.findall(self.blocks[source][-1].text))
        )
        self.blocks[source][-1] = self.blocks[source][-1].renamed({target: edge})

    def interpose(self, label: str, hint: str, following: str = "") -> str:
        """An empty block that takes this one's place before a successor, or its only one. Nothing leads to it yet."""
        following = following or self.blocks[label][-1].targets[0]
        new = self.new_block(hint, f"  br label {following}")
        self._edit_phis(
            following, lambda incoming: [(value, new if each == label else each) for value, each in incoming]
        )
        return new

    def copy(self, labels: Sequence[str], source: str, renamed: Mapping[str, str] = {}) -> dict[str, str]:
        """Copy blocks, for control to enter only from `source`. Returns the new names of them and of their values."""
        old = (*labels, *(each.result for _, each in self.instructions(labels) if each.result))
        names = {name: self.new_name("copy") for name in old} | dict(renamed)

        def copied(each: Instruction) -> Instruction:
            if each.opcode == "phi":
                each = each.with_incoming([entry for entry in each.incoming if entry[1] in names or entry[1] == source])
            return Instruction(each.text.replace(each.result, names.get(each.result, ""), 1)).renamed(names)

        self.blocks |= {names[label]: [*map(copied, self.blocks[label])] for label in labels}
        return names

    def redirect(self, source: str, old: str, new: str) -> None:
        """The loop's metadata goes, since the edge may no longer close it."""
        text = _LOOP.sub("", self.blocks[source][-1].text)
        self.blocks[source][-1] = Instruction(text).renamed({old: new})

    def _edit_phis(self, label: str, edit: Callable[[list[tuple[str, str]]], list[tuple[str, str]]]) -> None:
        block = self.blocks[label]
        self.blocks[label] = [
            each.with_incoming(edit(each.incoming)) if each.opcode == "phi" else each for each in block
        ]


def name_values(function: Function) -> None:
    """Give names to its numbered values and blocks, so that a pass may move or drop them."""
    prefix = next(each for each in map("n{}.".format, count()) if each not in function.body)
    entry = sum(value_in(each)[1:].isdigit() for each in parameters_of(function))
    text = function.body if _LABEL.match(function.body) else f"{entry}:\n{function.body}"
    function.header, function.body = (
        _NUMBERED.sub(lambda found: f"{found[1]}{prefix}{found[2]}" if found[2] else found[0], each)
        for each in (function.header, text)
    )


class Graph:
    """The edges as they are now. Blocks that `ignored` holds, and those that the entry cannot reach, are left out."""

    def __init__(self, body: Body, ignored: Iterable[str] = ()) -> None:
        self.body, self.entry, left_out = body, body.entry, set(ignored)
        targets = {label: dict.fromkeys(block[-1].targets) for label, block in body.blocks.items()}
        edges = {label: [each for each in targets[label] if each not in left_out] for label in targets}
        self.order = _reverse_postorder(self.entry, edges)
        self.rank = {label: index for index, label in enumerate(self.order)}
        self.successors = {label: edges[label] for label in self.order}
        self.predecessors = _reversed(self.successors)

    @cached_property
    def dominators(self) -> "Tree":
        return Tree(self.entry, self.successors)

    @cached_property
    def post_dominators(self) -> "Tree":
        ends = [label for label in self.order if not self.successors[label]]
        ending = reach(ends, self.predecessors)
        ends += [latch for loop in self.loops for latch in loop.latches if latch not in ending]  # of endless loops
        return Tree(END, {END: ends, **self.predecessors})

    @cached_property
    def loops(self) -> list[Loop]:
        loops = []
        for header in self.order:
            if latches := [each for each in self.predecessors[header] if self.rank[each] >= self.rank[header]]:
                blocks = reach(latches, self.predecessors, before={header}) | {header}
                if self.entry in blocks:  # it has several ways in
                    blocks &= reach([header], self.successors)
                loops.append(Loop(header, latches, blocks))
        return loops

    @cached_property
    def is_reducible(self) -> bool:
        return all(self.dominators.is_above(loop.header, latch) for loop in self.loops for latch in loop.latches)

    @cached_property
    def definitions(self) -> dict[str, tuple[str, Instruction]]:
        return {each.result: (label, each) for label, each in self.body.instructions(self.order) if each.result}

    @cached_property
    def users(self) -> dict[str, list[tuple[str, Instruction]]]:
        users: dict[str, list[tuple[str, Instruction]]] = {}
        for label, each in self.body.instructions(self.order):
            for operand in each.operands:
                users.setdefault(operand, []).append((label, each))
        return users

    def apart(self, branch: str) -> set[str]:
        """The blocks that lanes may run after they part at this one, and before they all meet again."""
        return reach(self.successors[branch], self.successors, before={self.post_dominators.parent[branch]})


class Tree:
    """Of dominators, by the method of Cooper, Harvey and Kennedy."""

    def __init__(self, root: str, edges: Edges) -> None:
        order, sources = _reverse_postorder(root, edges), _reversed(edges)
        self._rank, self.parent = {label: index for index, label in enumerate(order)}, {root: root}
        is_changing = True
        while is_changing:
            is_changing = False
            for label in order[1:]:
                parent = self.common(each for each in sources[label] if each in self.parent)
                is_changing |= self.parent.get(label) != parent
                self.parent[label] = parent

    def common(self, labels: Iterable[str]) -> str:
        """The nearest that is at or above them all."""
        common, *others = labels
        for other in others:
            while common != other:
                if self._rank[common] > self._rank[other]:
                    common = self.parent[common]
                else:
                    other = self.parent[other]
        return common

    def is_above(self, upper: str, lower: str) -> bool:
        return self.common((upper, lower)) == upper


def reach(starts: Iterable[str], edges: Edges, before: Iterable[str] = (), through: Iterable[str] = ()) -> set[str]:
    """Paths stop short of the blocks in `before`, and end at those in `through`."""
    barred, last, pending = set(before), set(through), [*starts]
    found: set[str] = set()
    while pending:
        if (label := pending.pop()) not in found and label not in barred:
            found.add(label)
            pending += () if label in last else edges.get(label, ())
    return found


def _reverse_postorder(root: str, edges: Edges) -> list[str]:
    order, seen, stack = [], {root}, [(root, iter(edges[root]))]
    while stack:
        if (following := next((each for each in stack[-1][1] if each not in seen), None)) is None:
            order.append(stack.pop()[0])
        else:
            seen.add(following)
            stack.append((following, iter(edges[following])))
    return order[::-1]


def _reversed(edges: Edges) -> dict[str, list[str]]:
    sources: dict[str, list[str]] = {label: [] for label in edges}
    for label, targets in edges.items():
        for target in targets:
            sources[target].append(label)
    return sources
