"""python -m benchmarks.compile_rate ROOT PATTERN --work DIR"""

import argparse
import hashlib
import json
import shlex
import subprocess
from pathlib import Path
from typing import Any

from .. import HIPIFY_CC
from . import __doc__ as description
from . import own_builds
from .programs import Program, Unit, find_programs
from .translators import TRANSLATORS, Setup, TranslationError, sources

RESULTS_FORMAT = 1
OWN_BUILD = "hipify-env"
Result = dict[str, Any]


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.compile_rate", description=description)
    parser.add_argument("root", type=Path, help="the folder that holds every program and shared header")
    parser.add_argument(
        "patterns", nargs="+", metavar="pattern", help="a glob under ROOT; each matching file or folder is one program"
    )
    parser.add_argument("--work", type=Path, required=True, help="where translations and results are kept")
    tools = f"default: all the translators. {OWN_BUILD} runs each program's own Makefile or CMakeLists.txt, and links"
    parser.add_argument("--tool", action="append", choices=[*TRANSLATORS, OWN_BUILD], help=tools)
    parser.add_argument("--every", type=int, default=1, metavar="N", help="a sample: only every Nth program")
    parser.add_argument("--flags", default="", help="-I, -D and -std flags for programs with no Makefile")
    parser.add_argument("--hipcc-flags", default="", help="added to every compile, whichever the translator")
    parser.add_argument("--arch", default="gfx942")
    parser.add_argument("--wrapper", default="", help="a command that runs its arguments where ROCm is installed")
    parser.add_argument("--torch", type=Path, help="the folder that holds the torch package")
    parser.add_argument("--quick", action="store_true", help="only parse, and only the device pass")
    parser.add_argument("--failed", action="store_true", help="take a program that compiled last time as passing")
    return parser.parse_args()


def compile_command(unit: Unit, options: argparse.Namespace) -> list[str]:
    language = "hip" if unit.is_cuda else "c" if unit.path.suffix == ".c" else "c++"
    flags = [flag for flag in unit.flags if language != "c" or not flag.startswith("-std=c++")]
    flags += shlex.split(options.hipcc_flags)
    if not options.quick:
        flags += ["-c", "-o", "/dev/null"]
    else:
        flags += ["-fsyntax-only", "--cuda-device-only"] if unit.is_cuda else ["-fsyntax-only"]
    return [
        *(*HIPIFY_CC, "hipcc", f"--offload-arch={options.arch}", "-D__HIP_PLATFORM_AMD__", "-w"),
        *("-Wfatal-errors", *flags, *(f"-I{folder}" for folder in unit.include_dirs), "-x", language, str(unit.path)),
    ]


def first_error(commands: list[list[str]], setup: Setup) -> Result:
    for command in commands:
        run = subprocess.run([*setup.wrapper, *command], cwd=setup.work, capture_output=True)
        if run.returncode:
            lines = run.stderr.decode(errors="replace").splitlines() or ["the compiler failed silently"]
            return {"error": next((line for line in lines if "error" in line), lines[0]), "command": command}
    return {"error": None}


def measure(tool: str, program: Program, setup: Setup, options: argparse.Namespace, last: Result) -> Result:
    if tool == OWN_BUILD:
        built_from = own_builds.digest(program, setup, options.arch)
        if last.get("digest") == built_from:
            return last
        return {"error": own_builds.first_error(program, setup, options.arch), "digest": built_from}
    try:
        translation = TRANSLATORS[tool](program, setup)
    except TranslationError as error:
        return {"error": str(error)}
    commands = [compile_command(unit, options) for unit in translation.units]
    digest = hashlib.sha256(repr((setup.wrapper, commands)).encode())
    for path in sources(translation.folders):
        digest.update(path.read_bytes())
    outcome = last if last.get("digest") == digest.hexdigest() else first_error(commands, setup)
    return {**outcome, "digest": digest.hexdigest(), "findings": translation.findings}


def stored_results(file: Path) -> dict[str, Result]:
    stored = json.loads(file.read_text()) if file.exists() else {}
    results: dict[str, Result] = stored["programs"] if stored.get("version") == RESULTS_FORMAT else {}
    return results


def passing(tool: str, programs: list[Program], work: Path) -> set[str]:
    results = stored_results(work / f"{tool}.json")
    return {each.name for each in programs if each.name in results and results[each.name]["error"] is None}


def measure_all(tool: str, programs: list[Program], options: argparse.Namespace) -> None:
    """Each result is stored at once, so a run that is stopped goes on where it was."""
    setup = Setup(options.root, options.work / tool, tuple(shlex.split(options.wrapper)), options.torch)
    setup.work.mkdir(parents=True, exist_ok=True)
    file = options.work / f"{tool}.json"
    results = stored_results(file)
    for program in programs:
        last = results.get(program.name, {})
        if not (options.failed and last and last["error"] is None):
            results[program.name] = measure(tool, program, setup, options, last)
            unfinished = file.with_suffix(".tmp")
            unfinished.write_text(json.dumps({"version": RESULTS_FORMAT, "programs": results}, indent=1))
            unfinished.replace(file)
        if error := results[program.name]["error"]:
            print(f"{tool}: {program.name}: {error}", flush=True)


def main() -> None:
    options = parse_arguments()
    options.root, options.work = options.root.resolve(), options.work.resolve()
    if options.work.is_relative_to(options.root):
        raise SystemExit(f"--work must lie outside {options.root}, which the other translators get a copy of")
    found = (find_programs(options.root, pattern, shlex.split(options.flags)) for pattern in options.patterns)
    programs = [program for matches in found for program in matches][:: options.every]
    if not programs:
        raise SystemExit(f"no program under {options.root} matches {' '.join(options.patterns)}; check the pattern")
    tools = options.tool or [*TRANSLATORS]
    for tool in tools:
        measure_all(tool, programs, options)
    for tool in tools:
        count = len(passing(tool, programs, options.work))
        print(f"{tool}: {count} of {len(programs)} {'link' if tool == OWN_BUILD else 'compile'}")
    if OWN_BUILD in tools and (in_tree := passing("hipify-build", programs, options.work)):
        linked = in_tree & passing(OWN_BUILD, programs, options.work)
        print(f"{OWN_BUILD}: {len(linked)} link of the {len(in_tree)} that compile through the tree")


if __name__ == "__main__":
    main()
