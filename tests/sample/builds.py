"""The ways in which the tests build the sample."""

import json
import os
import shutil
import sys
import sysconfig
from pathlib import Path

import nanobind

from support import cpu_model
from support.toolchains import REPO, run

SAMPLE = REPO / "sample_project"
STAND_INS = Path(__file__).parent / "stand_ins"
_NO_CACHES = shutil.ignore_patterns("__pycache__", "build", ".*_cache")


def audit(*arguments):
    """Run hipify-build on the sample, and return its JSON report."""
    command = (sys.executable, "-m", "hipify_build", "--config", SAMPLE / "pyproject.toml", "--format", "json")
    return json.loads(run(*command, *arguments, cwd=REPO).stdout)


def build_for_model(folder):
    """Everything that a ROCm build has, with stand-ins for hipBLAS and ROCTX."""
    tree, package = folder / "tree", folder / "site" / "fused_kernels"
    outputs = {file["output"] for file in audit("-o", tree)["files"] if file["output"]}
    flags = ["-DSAMPLE_HAVE_BLAS", "-DSAMPLE_HAVE_NVTX"]
    # That header wraps graphs and much else that the model lacks, and the sample calls nothing in it.
    flags.append("-DHIPIFY_OVERLOADS_H")
    flags += [f"-I{path}" for path in (tree, tree / "src", tree / "include", STAND_INS)]
    flags += ["-include", STAND_INS / "shared_rows.h"]
    # A misaligned pack would work on x86, and fault on a GPU.
    flags += ["-include", STAND_INS / "busy_gpu.h", "-fsanitize=alignment", "-fsanitize-undefined-trap-on-error"]
    shutil.copytree(SAMPLE / "python" / "fused_kernels", package, ignore=_NO_CACHES)
    sources = [tree / output for output in sorted(outputs) if output.endswith((".cu", ".cpp"))]
    links = [*_compile_bindings(folder), "-Wl,--no-as-needed", _build_roctx(folder), f"-Wl,-rpath,{folder}"]
    cpu_model.build_library(sources, folder / "_native.so", flags, links).rename(package / "_native.so")


def _build_roctx(folder):
    """The translated code opens ROCTX by name, which finds a library of that name that is already loaded."""
    library = folder / "librocprofiler-sdk-roctx.so.1"
    run("g++", "-shared", "-fPIC", f"-Wl,-soname,{library.name}", STAND_INS / "roctx.cpp", "-o", library)
    return library


def _compile_bindings(folder):
    root = Path(nanobind.__file__).parent
    includes = (SAMPLE / "include", root / "include", root / "ext/robin_map/include", sysconfig.get_path("include"))
    flags = ["-fvisibility=hidden", "-DSAMPLE_PROFILING", *(f"-I{path}" for path in includes)]
    flags += ['-DSAMPLE_BACKEND="rocm"', '-DSAMPLE_TOOLKIT="model"', '-DSAMPLE_TARGETS="cpu-model"']
    sources = (SAMPLE / "src" / "module.cpp", root / "src" / "nb_combined.cpp")
    return [cpu_model.compile_object(source, folder / f"{source.stem}.o", flags) for source in sources]


def fresh_clone(folder):
    """What a clone would hold if the working tree were committed."""
    for part in ("hipify_build", "excludes", "sample_project"):
        shutil.copytree(REPO / part, folder / part, ignore=_NO_CACHES)
    for name in ("pyproject.toml", "README.md", "LICENSE", ".gitignore"):
        shutil.copy(REPO / name, folder)
    run("git", "init", "-q", cwd=folder)
    run("git", "add", "-A", cwd=folder)
    return folder


def users_environment(**extra):
    ours = ("PYTHONPATH", "HIPIFY_BACKEND", "HIPIFY_GPU_TARGETS")
    return {name: value for name, value in os.environ.items() if name not in ours} | extra


def build_wheel(folder, settings, **environment):
    """Build with isolation in `folder`/clone. The wheel and pip.log go into `folder`, and it is installed in site/."""
    pip = (sys.executable, "-m", "pip", "--disable-pip-version-check")
    options = {"cwd": fresh_clone(folder / "clone"), "env": users_environment(**environment)}
    # The host's code is not looked at, and takes most of the time. Device code is optimised regardless.
    settings = {"cmake.build-type": "None", **settings}
    flags = [f"--config-settings={name}={value}" for name, value in settings.items()]
    log = run(*pip, "wheel", "-v", "--no-deps", "-w", folder, "./sample_project", *flags, **options)
    (folder / "pip.log").write_text(log.stdout + log.stderr)
    run(*pip, "install", "--no-deps", "--no-index", "--target", folder / "site", *folder.glob("*.whl"), **options)


def build_with_cmake(rocm, folder, *definitions):
    """Build in `folder`/build with that ROCm's own CMake and Python, which are lent our pure-Python packages."""
    shutil.copytree(Path(nanobind.__file__).parent, folder / "lent/nanobind", ignore=_NO_CACHES)
    cmake = ("env", f"PYTHONPATH={REPO}:{folder / 'lent'}", "cmake")
    paths = (f"-DCMAKE_MODULE_PATH={REPO}/hipify_build/cmake", f"-Dnanobind_DIR={folder}/lent/nanobind/cmake")
    rocm.run(*cmake, "-GNinja", "-S", SAMPLE, "-B", folder / "build", "-DHIPIFY_BACKEND=rocm", *paths, *definitions)
    rocm.run(*cmake, "--build", folder / "build")
