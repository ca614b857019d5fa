"""Let `cp.async` in a loop overlap with the work that follows it.

AMD's GPUs copy through registers, so the load is made at once, and the store is what would wait. No thread may look at
the data before it has waited for it. So the store can be put off until such a wait, or the end of the round.
hipify/device/pipeline.h shows the stage each store, commit and wait by a call.
"""

import re
from collections.abc import Container, Iterator

from hipify_build._base.patterns import deferred
from hipify_build._compile.ir.flow import Body, Graph, Loop, name_values
from hipify_build._compile.ir.instructions import PRIVATE, SHARED, Instruction
from hipify_build._compile.ir.module import Module
from hipify_build._compile.ir.operands import typed
from hipify_build._compile.ir.tools import Tools

MARK = 'asm sideeffect "hipify_late_'
_STORE, _COMMIT, _WAIT = "store", "commit", "wait"
_NAMESPACE = "@_ZN6hipify4late"
_CALL = deferred(rf"(?m)^  call [^@\n]*{_NAMESPACE}\d({_STORE}|{_COMMIT}|{_WAIT})[IE].*")
_MANY = 2**31
_FINISH = """\
define internal void @{name}({private} %slot) alwaysinline {target} {{
  %saved = load {slot}, {private} %slot
  %is.due = extractvalue {slot} %saved, 2
  br i1 %is.due, label %due, label %done
due:
  %value = extractvalue {slot} %saved, 0
  %to = extractvalue {slot} %saved, 1
  store {kind} %value, {shared} %to
  br label %done
done:
  store {slot} {{ {kind} undef, {shared} undef, i1 false }}, {private} %slot
  ret void
}}"""


def hide(module: Module, tools: Tools) -> None:
    def hidden(found: re.Match[str]) -> str:
        call = Instruction(found[0])
        operands = [" ".join(typed(each)) for each in call.arguments]
        effects = "nounwind willreturn" + " inaccessiblememonly" * (found[1] == _COMMIT)
        constraints = ",".join("v" * len(operands))
        return f'  call void {MARK}{found[1]}", "{constraints}"({", ".join(operands)}) {effects}{call.debug_location}'

    for function in () if tools.is_quick else module.functions.values():
        if _NAMESPACE in function.body and "optnone" not in module.attributes(function):
            function.body = _CALL.sub(hidden, function.body)


def put_off(module: Module, but_for: Container[str] = ()) -> set[str]:
    """Returns the functions where it did. The optimiser must follow, to bring what is saved back into registers."""
    finishers: dict[str, str] = {}
    changed = set[str]()
    for function in [each for each in module.functions.values() if MARK in each.body]:
        name_values(function)
        graph = Graph(body := Body(function))
        before: dict[Instruction, list[str]] = {}
        for label, store in [pair for pair in body.instructions() if _kind_of(pair[1]) == _STORE]:
            to, value = map(typed, store.arguments)
            loop = min(
                (each for each in graph.loops if label in each.blocks), key=lambda each: len(each.blocks), default=None
            )
            if not (
                loop
                and function.name not in but_for
                and graph.is_reducible
                and any(_kind_of(each) == _WAIT for _, each in body.instructions(loop.blocks))
            ):
                before.setdefault(store, []).append(f"store {' '.join(value)}, {' '.join(to)}{store.debug_location}")
                continue
            changed.add(function.name)
            slot, name = f"{{ {value.kind}, {SHARED}, i1 }}", body.new_name("late")
            if value.kind not in finishers:
                finishers[value.kind] = f"hipify.finish.copy.{len(finishers)}"
                fields = {"slot": slot, "kind": value.kind, "private": PRIVATE, "shared": SHARED}
                module.append(_FINISH.format(name=finishers[value.kind], target=module.target_of(function), **fields))
            unused = f"{{ {value.kind} undef, {SHARED} undef, i1 %s }}"
            start = [f"{name} = alloca {slot}, addrspace(5)", f"store {slot} {unused % 'false'}, {PRIVATE} {name}"]
            before.setdefault(body.blocks[body.entry][0], []).extend(start)
            before.setdefault(store, []).append(
                f"{name}.1 = insertvalue {slot} {unused % 'true'}, {' '.join(value)}, 0"
            )
            before[store] += [f"{name}.2 = insertvalue {slot} {name}.1, {' '.join(to)}, 1"]
            before[store] += [f"store {slot} {name}.2, {PRIVATE} {name}"]
            for place in _deadlines(graph, loop, label, store):
                before.setdefault(place, []).append(f"call void @{finishers[value.kind]}({PRIVATE} {name})")
        for label, block in body.blocks.items():
            pieces = ([*(Instruction(f"  {line}") for line in before.get(each, ())), each] for each in block)
            body.blocks[label] = [each for piece in pieces for each in piece if not _kind_of(each)]
        body.store()
    return changed


def _kind_of(each: Instruction) -> str:
    return each.rest.partition(MARK)[2].partition('"')[0]


def _deadlines(graph: Graph, loop: Loop, home: str, store: Instruction) -> Iterator[Instruction]:
    """The instructions ahead of which it must be made. A wait leaves out the groups that were committed last."""
    blocks, commits = graph.body.blocks, {home: 0}
    inner = {label for each in graph.loops if each.blocks < loop.blocks for label in each.blocks}
    for label in (each for each in graph.order[graph.rank[home] :] if each in commits):
        most = _MANY if label in inner else commits[label]
        for each in blocks[label][blocks[label].index(store) + 1 if label == home else 0 :]:
            most += _kind_of(each) == _COMMIT
            allowed = typed(each.arguments[0]).value if _kind_of(each) == _WAIT else str(_MANY * 2)
            is_call = each.callee and not each.callee.startswith(("@llvm.", "@hipify_"))
            if is_call or not allowed.isdigit() or most > int(allowed):
                yield each
        for target in graph.successors[label]:
            if target == loop.header:
                yield blocks[label][-1]
            elif target in loop.blocks:
                commits[target] = max(commits.get(target, 0), most)
            else:
                yield next(each for each in blocks[target] if each.opcode != "phi")
