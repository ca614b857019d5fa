"""python -m benchmarks.compile_rate ROOT PATTERN --work DIR"""

import argparse
import hashlib
import json
import shlex
import subprocess
from pathlib import Path
from typing import Any

from . import __doc__ as description
from .programs import Program, Unit, find_programs
from .translators import TRANSLATORS, Setup, TranslationError, sources

RESULTS_FORMAT = 1
Result = dict[str, Any]


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.compile_rate", description=description)
    parser.add_argument("root", type=Path, help="the folder that holds every program and shared header")
    parser.add_argument("pattern", help="a glob under ROOT; each matching file or folder is one program")
    parser.add_argument("--work", type=Path, required=True, help="where translations and results are kept")
    parser.add_argument("--tool", action="append", choices=list(TRANSLATORS), help="default: all")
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
        *("env", "HIP_PLATFORM=amd", "hipcc", f"--offload-arch={options.arch}", "-D__HIP_PLATFORM_AMD__", "-w"),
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


def count_compiling(tool: str, programs: list[Program], options: argparse.Namespace) -> int:
    setup = Setup(options.root, options.work / tool, tuple(shlex.split(options.wrapper)), options.torch)
    setup.work.mkdir(parents=True, exist_ok=True)
    file = options.work / f"{tool}.json"
    stored = json.loads(file.read_text()) if file.exists() else {}
    results: dict[str, Result] = stored["programs"] if stored.get("version") == RESULTS_FORMAT else {}
    for program in programs:
        last = results.get(program.name, {})
        if not (options.failed and last and last["error"] is None):
            results[program.name] = measure(tool, program, setup, options, last)
            file.write_text(json.dumps({"version": RESULTS_FORMAT, "programs": results}, indent=1))
        if error := results[program.name]["error"]:
            print(f"{tool}: {program.name}: {error}", flush=True)
    return sum(results[program.name]["error"] is None for program in programs)


def main() -> None:
    options = parse_arguments()
    options.root, options.work = options.root.resolve(), options.work.resolve()
    if options.work.is_relative_to(options.root):
        raise SystemExit(f"--work must lie outside {options.root}, which the other translators get a copy of")
    programs = find_programs(options.root, options.pattern, shlex.split(options.flags))
    if not programs:
        raise SystemExit(f"no program under {options.root} matches {options.pattern!r}; check the pattern")
    counts = {tool: count_compiling(tool, programs, options) for tool in options.tool or TRANSLATORS}
    for tool, count in counts.items():
        print(f"{tool}: {count} of {len(programs)} compile")


if __name__ == "__main__":
    main()
