"""The command line's flags."""

import argparse

from hipify_build._settings.fields import ENGINES
from hipify_build._version import __version__


def parser() -> argparse.ArgumentParser:
    result = argparse.ArgumentParser(
        prog="hipify-build",
        usage="%(prog)s [DIR ...] [options]",
        description="Translate a project's CUDA sources to HIP, in a generated tree.",
        epilog="Exit status: 0 done; 1 an error, or with --strict a warning; 2 bad usage or settings.",
        allow_abbrev=False,
        # Asking the terminal for its width would import shutil and its compressors on every run.
        formatter_class=lambda prog: argparse.HelpFormatter(prog, max_help_position=32, width=110),
    )
    add = result.add_argument_group("what to translate").add_argument
    add("dirs", nargs="*", metavar="DIR", help="source folders; without any, the settings file names them")
    add("-o", "--output", dest="out", metavar="OUT", help="the generated tree (default: build/amdgpu)")
    add("--root", metavar="DIR", help="what OUT mirrors (default: the settings file's folder, else this one)")
    add("--config", metavar="FILE", help="a TOML settings file, or hipify-torch's config JSON")
    for flags, dest, metavar, text in (
        (["-I"], "include_dirs", "DIR", "a folder of the project's headers"),
        (["--exclude"], "exclude", "PATTERN", "leave out what this gitignore pattern matches in each DIR"),
        (["--exclude-from"], "exclude_from", "FILE", "a file of such patterns, or builtin:NAME"),
        (["--engine-option"], "engine_options", "OPTION", "a choice for the engine, as in --engine-option=-roc"),
    ):
        add(*flags, dest=dest, metavar=metavar, action="append", default=[], help=text)
    add("--engine", choices=ENGINES, help="the translator (default: builtin)")
    add("-j", "--jobs", type=_positive, metavar="N", help="use at most N processes")

    add = result.add_argument_group("what to report").add_argument
    add("--dry-run", action="store_true", help="audit, and write nothing")
    add("--diff", action="store_true", help="show the translation, and write nothing")
    add("--strict", action="store_true", help="fail on warnings too")
    add("--format", choices=("text", "json", "github", "sarif"), default="text")
    add("-v", "--verbose", action="store_true", help="list every file and every finding")
    add("--select", action="append", default=[], metavar="CODE", help="report only these codes")
    add("--ignore", action="append", default=[], metavar="CODE", help="do not report these codes")

    other = result.add_argument_group("other jobs")
    add = other.add_mutually_exclusive_group().add_argument
    add("--why", metavar="FILE", help="say what becomes of one file, and why")
    add("--compile", action="store_true", help="compile each unit with ROCm, and report its first error")
    add("--mark-reviewed", action="store_true", help="record that the counterparts match today's originals")
    add("--init", action="store_true", help="write settings for this project, and say what to add to its build")
    add("--doctor", action="store_true", help="show the toolchains found, and what a build would choose")
    add("--explain", metavar="CODE", help="explain a finding")
    add("--cmake-dir", action="store_true", help="print the folder for CMAKE_MODULE_PATH")
    add("--vendor-cmake", metavar="DIR", help="write DIR/HipifyBuild.cmake, to commit with a CMake project")
    add("--version", action="version", version=f"hipify-build {__version__}")
    add = other.add_argument
    add("--gpu-targets", metavar="LIST", help="the GPUs for --compile and --doctor")
    add("--compile-flag", action="append", default=[], metavar="FLAG", help="as in --compile-flag=-std=c++20")
    return result


def _positive(text: str) -> int:
    if not text.isdigit() or int(text) < 1:
        raise argparse.ArgumentTypeError(f"{text!r} is not a whole number of 1 or more")
    return int(text)
