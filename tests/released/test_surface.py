"""What the first release offered still works. Add to these lists; never take from them."""

import dataclasses
import inspect
import json
import shutil
from pathlib import Path

import pytest

import hipify_build
from hipify_build import backend
from hipify_build._frontends.cli.arguments import parser
from support.cmake import HEADING, Build, kernel
from support.projects import Project
from support.toolchains import REPO

HERE = Path(__file__).parent
FLAGS = """-o --output --root --config -I --exclude --exclude-from --engine-option --engine -j --jobs --dry-run --diff
    --strict --format -v --verbose --select --ignore --why --compile --mark-reviewed --init --doctor --explain
    --cmake-dir --version --gpu-targets --compile-flag"""
CODES = """compile-error computed-include counterpart-drift cuda-arch cuda-version dead-pattern dynamic-symbol
    engine-gap fp8-format includes-excluded inline-ptx kernel-string
    needless-exclusion output-collision outside-source-set redundant-pattern shift-jis texture-fetch token-pasting
    torch-missing unlisted-counterpart unsupported-api unsupported-header wave64-code"""
RECORDS = {
    "PlannedFile": "source action output pattern rocm_only",
    "Finding": "code severity file line column message",
    "Tree": "path device_sources host_sources include_dirs findings",
}
CALLS = """
hipify_add_library(a STATIC EXCLUDE_FROM_ALL SET named)
hipify_add_library(b SHARED DIRS src INCLUDE_DIRS src SUFFIXES .cu .h EXCLUDE x.cu EXCLUDE_FROM list.txt COPY c.h
                   ROCM_ONLY r.h WARP cuda NATIVE_WARP n.h)
hipify_add_library(c MODULE SOURCES src/k.cu)
hipify_add_library(d OBJECT SOURCES src/k.cu)
hipify_add_executable(e SOURCES src/k.cu)
add_library(f src/k.cu)
hipify_target(f EXCLUDE x.cu EXCLUDE_FROM list.txt COPY c.h WARP cuda NATIVE_WARP n.h)
hipify_target(ALL)
target_link_libraries(e PRIVATE hipify::runtime hipify::driver)
message(STATUS "chosen: ${HIPIFY_BACKEND} ${HIPIFY_GPU_TARGETS} ${HIPIFY_TOOLKIT_VERSION}")
include(HipifyOnnxRuntime)
if(NOT COMMAND hipify)
  message(FATAL_ERROR "no hipify()")
endif()
"""


@pytest.fixture
def stored(tmp_path):
    """A project with every setting, and files that the first release wrote: a tree, a review and a counterpart."""
    project = Project(shutil.copytree(HERE / "stored", tmp_path / "project"))
    project.out = project.root / "tree"
    return project


def test_python_names(stored):
    assert issubclass(hipify_build.SettingsError, hipify_build.HipifyError) and hipify_build.__version__
    for name, fields in RECORDS.items():
        assert {field.name for field in dataclasses.fields(getattr(hipify_build, name))} >= {*fields.split()}
    arguments = {"include_dirs": [], "exclude": [], "exclude_from": [], "engine": "builtin"}
    api = hipify_build.Project(dirs=[], root=stored.root, config=stored.root / "hipify-build.toml", **arguments)
    assert len(api.plan()) == 6 and api.findings() == [] and api.generate(out=stored.out).path == stored.out


@pytest.mark.parametrize("kind", ["wheel", "editable", "sdist"])
def test_backend_hooks(kind):
    for hook in (f"build_{kind}", f"get_requires_for_build_{kind}"):
        assert "config_settings" in inspect.signature(getattr(backend, hook)).parameters


def test_flags():
    assert {flag for action in parser()._actions for flag in action.option_strings} >= {*FLAGS.split()}


def test_finding_codes(stored):
    for code in CODES.split():
        assert stored.cli("--explain", code).out.startswith(f"{code}: ")
    for flag in ("--select", "--ignore"):
        stored.cli("--dry-run", flag, ",".join(CODES.split()))


def test_a_code_that_is_gone_gets_a_warning_at_its_line(project):
    project.translate("", settings='\nignore = ["independent-scheduling"]')
    assert project.findings() == [("unknown-code", "hipify-build.toml", 2)]
    assert "did you mean inline-ptx?" in project.cli("--ignore", "inline-ptz", expect=2).err


def test_the_json_report(stored):
    released, report = json.loads((HERE / "report.json").read_text()), stored.audit("--exclude", "absent")
    assert report["version"] == released.pop("version")
    for key, rows in released.items():
        assert len(report[key]) == len(rows)
        for old, new in zip(rows, report[key], strict=True):
            # Words may improve, and ready-made lists change.
            assert new.keys() >= old.keys() and all(new[name] == old[name] for name in old.keys() - {"message"})


def test_stored_settings_keep_their_meaning(stored):
    stored.cli()
    output = stored.output("src/rocm/plain.cu")
    assert '#include "stddef.h"\nint Yours, After, redLight, greenKept;' in output and "#define WIDTH 4" in output


def test_a_stored_tree_is_brought_up_to_date(stored, tmp_path):
    (stored.root / "src/cuda/plain.cu").rename(stored.root / "src/cuda/moved.cu")
    stored.cli()
    stored.cli("-o", tmp_path / "fresh")
    ours, fresh = (
        {path.relative_to(top): path.read_bytes() for path in top.rglob("*") if path.is_file()}
        for top in (stored.out, tmp_path / "fresh")
    )
    assert ours == fresh


def test_a_stored_review_still_counts(stored):
    assert stored.findings() == []
    stored.write({"src/cuda/by_hand.cu": "// changed"})
    assert stored.findings() == [("counterpart-drift", "src/cuda/by_hand.cu", 1)]


@pytest.mark.parametrize("header", ["bf16.h", "cub.h", "numeric/vectors.h"])
def test_a_public_header_is_in_the_tree_of_a_file_that_includes_it(stored, header):
    stored.write({"src/cuda/includer.cu": f"#include <hipify/{header}>\n"}).cli()
    assert (stored.out / "hipify" / header).is_file()


def test_the_licence_is_in_every_tree(stored):
    stored.cli()
    assert stored.output("hipify/LICENSE").endswith((REPO / "LICENSE").read_text())


def test_cmake_commands(project):
    project.write({"src/k.cu": kernel("k"), "list.txt": "", "CMakeLists.txt": HEADING + CALLS})
    project.write({"settings.toml": '[sources.named]\ndirs = ["src"]'})
    build = Build(project)
    assert "chosen: rocm gfx90a 5.2" in build.configure("-DHIPIFY_CONFIG=settings.toml", "-DHIPIFY_STRICT=OFF").stdout
    assert "dead-pattern" in build.build("--target", "hipify-audit").stdout
