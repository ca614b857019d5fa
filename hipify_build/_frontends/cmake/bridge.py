"""The CMake module's front door: `run.py STEP REQUEST`. The answer is CMake code, in `REQUEST.cmake`."""

import os
import sys
from collections.abc import Sequence

from hipify_build._base.errors import HipifyError
from hipify_build._base.text import decode, encode, read_bytes
from hipify_build._frontends.boundary import exit_on_error
from hipify_build._frontends.cmake import archives, compiler_setup, install, onnxruntime, script, sets
from hipify_build._frontends.cmake.files import write_if_changed
from hipify_build._frontends.cmake.records import Request, read_request
from hipify_build._report import for_people
from hipify_build._toolchain import installed_torch
from hipify_build._tree.plan.planner import make_plan
from hipify_build._tree.run import pipeline


def main(arguments: Sequence[str]) -> int:
    step, path, *files = arguments
    with exit_on_error():
        if step == "resolve":
            archives.resolve(path, *files)
        elif step == "toolchain":
            write_if_changed(f"{path}.cmake", compiler_setup.answer(read_request(path).run))
        elif step == "install":
            _install(path, *files)
        else:
            return _run(step, path, read_request(path))
    return 0


def _install(request_path: str, manifest: str) -> None:
    """Prints the files that it adds, as a list. CMake names all of them without DESTDIR."""
    staging = os.environ.get("DESTDIR", "").rstrip("/")
    staging = staging and os.path.abspath(staging)
    installed = [os.path.abspath(staging + file) for file in decode(read_bytes(manifest, manifest)).split(";")]
    added = install.adapt([build.settings for build in sets.builds(read_request(request_path))], installed)
    added += archives.add_resolved_copies(request_path, installed)
    sys.stdout.buffer.write(encode(";".join(path.removeprefix(staging) for path in added)))


def _run(step: str, path: str, request: Request) -> int:
    """`list` and `configure` run while CMake configures; `generate` and `audit` while it builds."""
    is_onnxruntime = bool(request.run["REPO_ROOT"])
    builds = [sets.Build(onnxruntime.settings_for(request), {})] if is_onnxruntime else [*sets.builds(request)]
    if step == "list":
        for_cuda = (line for build in builds for line in script.for_cuda(build, make_plan(build.settings)))
        write_if_changed(f"{path}.cmake", onnxruntime.listing(builds[0].settings) if is_onnxruntime else for_cuda)
        return 0
    outcomes = [pipeline.run(build.settings, write=step != "audit") for build in builds]
    if step == "audit":
        for outcome in outcomes:
            lines = for_people.findings(outcome.findings, verbose=True, colour=False, root=outcome.settings.root)
            print(*lines, *for_people.summary(outcome), sep="\n")
        return int(any(outcome.fails_audit(request.run.is_on("HIPIFY_STRICT")) for outcome in outcomes))
    shown = [
        f"{line}\n"
        for outcome in outcomes
        for line in for_people.findings(outcome.findings, verbose=False, colour=False, root=outcome.settings.root)
    ]
    if any(outcome.failed for outcome in outcomes):
        raise HipifyError("the tree was not written.\n" + "".join(shown))
    for outcome in outcomes:
        installed_torch.check_for_rocm(outcome.foreign_headers, outcome.settings.engine == "hipify-torch")
    results = [*zip(builds, outcomes, strict=True)]
    answer = onnxruntime.driver(request, outcomes[0]) if is_onnxruntime else script.for_rocm(request, results)
    # CMake includes the answer, so if a build changes it, the next one configures again and learns of new outputs.
    write_if_changed(f"{path}.cmake", answer)
    if step == "generate" and (write_if_changed(f"{path}.shown", shown) or any(each.written for each in outcomes)):
        sys.stderr.writelines(shown)
    return 0
