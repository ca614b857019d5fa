"""Undo what the optimiser does that hides the likeness of the upper and the lower rows."""

import re

from hipify_build._compile.ir.flow import Body
from hipify_build._compile.ir.instructions import Instruction, phi
from hipify_build._compile.ir.operands import Operand, computed_from, typed

_OF_WORDS = re.compile(r"<(\d+) x (float|i32)>")


def tidy(body: Body) -> None:
    _give_edges_blocks(body)
    _Elements(body).take_apart()
    for label, block in body.blocks.items():
        body.blocks[label] = [each for one in block for each in _with_constant_first(body, one)]


def _give_edges_blocks(body: Body) -> None:
    """A value that leaves a loop for a phi is then converted on the way out, not in each round."""
    for label, block in [*body.blocks.items()]:
        targets = block[-1].targets
        for target in targets if block[-1].opcode == "br" and len(set(targets)) > 1 else ():
            if body.blocks[target][0].opcode == "phi":
                body.split_edge(label, target)


def _with_constant_first(body: Body, each: Instruction) -> list[Instruction]:
    """As a mask's is, unless the optimiser has turned its test round."""
    if each.opcode != "select":
        return [each]
    test, yes, no = map(typed, each.fields)
    if test.kind != "i1" or no.value.startswith("%") or not yes.value.startswith("%") or yes.kind == "i1":
        return [each]
    flags, opposite = each.fields[0].partition("i1")[0], body.new_name("not")
    turned = f"select {flags}i1 {opposite}, {' '.join(no)}, {' '.join(yes)}{each.debug_location}"
    return [Instruction(f"  {opposite} = xor i1 {test.value}, true"), Instruction(f"  {each.result} = {turned}")]


class _Elements:
    """An array of registers may have become a vector. Each element that is read gets a phi of its own."""

    def __init__(self, body: Body) -> None:
        self._body = body
        self._definitions = {each.result: (label, each) for label, each in body.instructions()}
        self._phis: dict[tuple[str, int], str] = {}
        self._pending: list[tuple[Operand, int]] = []

    def take_apart(self) -> None:
        blocks, names = self._body.blocks, dict[str, str]()
        for _, each in self._definitions.values():
            vector, index = map(typed, each.fields) if each.opcode == "extractelement" else (Operand("", ""),) * 2
            if _OF_WORDS.fullmatch(vector.kind) and index.value.isdigit():
                value, _ = self._element(vector, int(index.value))
                names |= {each.result: value} if value.startswith("%") else {}
        while self._pending:
            self._write_phi(*self._pending.pop())
        for name in names:
            while names[name] in names:
                names[name] = names[names[name]]
        for label, block in blocks.items():
            blocks[label] = [each if names.keys().isdisjoint(each.operands) else each.renamed(names) for each in block]

    def _element(self, vector: Operand, index: int) -> tuple[str, Operand]:
        """Its value, if there is one to be had, and else the vector to take it from."""
        while vector.value in self._definitions:
            _, made = self._definitions[vector.value]
            if made.opcode == "phi":
                if (vector.value, index) not in self._phis:
                    self._phis[vector.value, index] = self._body.new_name("element")
                    self._pending.append((vector, index))
                return self._phis[vector.value, index], vector
            operands = computed_from(made) if made.opcode == "insertelement" else None
            if not operands or not operands[2].value.isdigit():
                break
            if int(operands[2].value) == index:
                return operands[1].value, vector
            vector = operands[0]
        return "", vector

    def _write_phi(self, vector: Operand, index: int) -> None:
        label, made = self._definitions[vector.value]
        values = {}
        for value, source in made.incoming:
            if source not in values:
                values[source], rest = self._element(vector._replace(value=value), index)
                if not values[source]:
                    values[source] = self._body.new_name("element")
                    text = f"  {values[source]} = extractelement {' '.join(rest)}, i32 {index}"
                    self._body.blocks[source].insert(-1, Instruction(text))
        kind, incoming = vector.kind[:-1].rpartition(" ")[2], [(values[source], source) for _, source in made.incoming]
        self._body.blocks[label].insert(0, phi(self._phis[vector.value, index], kind, incoming))
