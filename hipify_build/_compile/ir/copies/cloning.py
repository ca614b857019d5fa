"""Write the copies that the plan has chosen."""

import re
from collections.abc import Mapping

from hipify_build._base.patterns import deferred
from hipify_build._compile.ir.calls import Calls
from hipify_build._compile.ir.copies import far_memory, plan
from hipify_build._compile.ir.flow import reach
from hipify_build._compile.ir.module import Function, Module

# A debugger's notes belong to one function.
_DEBUGGING = deferred(r"(?m)^ +(?:#dbg_|(?:tail )?call void @llvm\.dbg\.).*\n|,? !dbg !\d+|, !DIAssignID !\d+")
_BUDGETS = deferred(r'"amdgpu-(?:flat-work-group-size|waves-per-eu)"="[^"]*"')
# CDNA's second set of registers is slower to use, and adds to the first only for the smallest blocks.
_FIRST_SET_ONLY = deferred(r'"amdgpu-agpr-alloc"="0"|"amdgpu-no-agpr"')


def add_to_device(module: Module, copies: Mapping[str, plan.Copies]) -> None:
    calls = Calls(module)
    kernels = {name: copies[name].kinds for name in sorted(copies.keys() & module.functions.keys())}
    far = reach((name for name, kinds in kernels.items() if kinds & plan.FAR), calls.direct)
    far_memory.redirect(module, {name: _copy(module, name, plan.FAR) for name in sorted(far)})
    for name, kinds in kernels.items():
        for threads, kind in ((threads, kind) for threads, kind in plan.NARROW.items() if kinds & kind):
            most = min(threads, plan.most_threads(module, module.functions[name]))
            _narrow(_copy(module, name, kind), most)
            if kinds & plan.FAR:
                far_copy, both = module.functions[plan.name_of(name, plan.FAR)], plan.name_of(name, plan.FAR | kind)
                _narrow(module.add(Function(both, far_copy.header.replace(far_copy.name, both), far_copy.body)), most)


def _narrow(copy: Function, threads: int) -> None:
    header = _FIRST_SET_ONLY.sub("", copy.header) if threads <= min(plan.NARROW) else copy.header
    copy.header = f'{_BUDGETS.sub("", header)[:-1]}"amdgpu-flat-work-group-size"="1,{threads}" {{'


def add_to_host(module: Module, copies: Mapping[str, plan.Copies]) -> None:
    """The unit's launches and registrations go through the header's functions, which read this list."""
    listing = "".join(f"\n{name} {each.kinds} {each.parameters}" for name, each in sorted(copies.items())) + "\0"
    escaped = listing.replace("\n", r"\\0A").replace("\0", r"\\00")
    module.substitute(r"^(@hipify_copies_list) = .*", rf'\1 = internal constant [{len(listing)} x i8] c"{escaped}"')
    # A unit from another engine has no support headers, and so keeps to the plain kernels.
    for ours in filter(None, map(module.functions.get, ("hipify_copies_launch", "hipify_copies_register"))):
        theirs = re.findall(r"@(?:hipLaunchKernel\w*|__hipRegisterFunction)\(", ours.body)[0]
        for function in module.functions.values():
            function.body = function.body if function is ours else function.body.replace(theirs, f"@{ours.name}(")


def _copy(module: Module, name: str, kind: int) -> Function:
    """Its attributes are written out, and end its header."""
    original = module.functions[name]
    before, after = original.signature
    parameters = re.split(r"(?: (?:local_)?unnamed_addr)? #\d+", after, maxsplit=1)[0]
    before = (
        before
        if original.is_kernel
        else re.sub(
            r"^define(?: (?:internal|linkonce\w*|weak\w*|protected|hidden|dso_local))*", "define internal", before
        )
    )
    header = f"{before}@{plan.name_of(name, kind)}{parameters} {module.attributes(original)} {{"
    return module.add(Function(plan.name_of(name, kind), header, _DEBUGGING.sub("", original.body)))
