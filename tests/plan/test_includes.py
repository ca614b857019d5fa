"""Each test preprocesses an output with `-I OUT` alone, after the sources are gone."""

import shutil

import pytest

from support.toolchains import require, run


def words(project, output):
    for path in project.root.iterdir():
        if path.is_dir() and path.name != "build":
            shutil.rmtree(path)
    return run("g++", "-E", "-P", "-x", "c++", "-I", project.out, project.out / output).stdout.split()


def test_includes_resolve_from_the_renamed_folder(project):
    includes = '#include "taps.xyz"\n#include "cuda_tile.cuh"\n#include "../shape.h"\n#include "../cuda/./deep/d.h"\n'
    project.write({"ops/cuda/blur.cpp": includes, "ops/cuda/taps.xyz": "taps", "ops/cuda/cuda_tile.cuh": "cudaFree"})
    project.write({"ops/shape.h": '#include "cuda/deep/d.h"\nshape', "ops/cuda/deep/d.h": "deep"})
    project.cli("ops/cuda")
    assert includes.replace("cuda", "rocm") in project.output("ops/rocm/blur.cpp")
    assert words(project, "ops/rocm/blur.cpp") == ["taps", "hipFree", "deep", "shape", "deep"]


def test_only_the_translated_copy_of_a_public_header_is_found(project):
    project.write({"src/a.cpp": "#include <acme/q.h>\n#include <acme/cuda/r.h>", "inc/acme/q.h": "cudaStream_t"})
    project.write({"inc/acme/cuda/r.h": "cudaEvent_t"}).cli("src", "inc", "-I", "inc")
    assert "#include <acme/q.h>\n#include <acme/rocm/r.h>" in project.output("src/a.cpp")
    assert words(project, "src/a.cpp") == ["hipStream_t", "hipEvent_t"]


def test_the_search_order_is_the_compilers(project):
    project.write({"src/a.cpp": '#include "x.h"\n#include <x.h>\n#include "y.h"', "src/x.h": "beside"})
    project.write({"one/x.h": "first", "two/x.h": "second", "two/y.h": "why", "y.h": "root"})
    project.cli(".", "-I", "one", "-I", "two")
    assert words(project, "src/a.cpp") == ["beside", "first", "why"]


def test_hand_written_and_translated_files_include_each_other(project):
    project.write(
        {"src/cuda/a.cpp": '#include "cuda_b.h"', "src/cuda/cuda_b.h": "original", "src/cuda/c.h": "cudaFree"}
    )
    project.write({"src/rocm/rocm_b.h": '#include "c.h"\n#include "../cuda/c.h"\ncudaMalloc'}).cli("src/cuda")
    assert words(project, "src/rocm/a.cpp") == ["hipFree", "hipFree", "cudaMalloc"]


def test_a_header_above_the_root_comes_along(project, tmp_path):
    (tmp_path / "common").mkdir()
    (tmp_path / "common/up.h").write_text("cudaFree")
    project.write({"a.cpp": '#include "../common/up.h"\n#include "up.h"'}).cli(".", "-I", "../common")
    shutil.rmtree(tmp_path / "common")
    assert words(project, "a.cpp") == ["hipFree", "hipFree"]


def test_a_vendored_header_that_supports_hip_is_used_as_it_is(project):
    vendored = (
        "#if defined(__CUDACC__) && !defined(__HIP__)\ncudaStream_t\n#elif defined(__HIP__)\nhipStream_t\n#endif\n"
    )
    project.write({"src/a.cu": "#include <lib/cuda/both.h>", "vendor/lib/cuda/both.h": vendored})
    (project.root / "vendor/lib/cuda/both.h").chmod(0o444)
    project.cli("src", "-I", "vendor", "--strict")
    assert project.output("src/a.cu").endswith("#include <lib/cuda/both.h>")
    assert project.output("vendor/lib/cuda/both.h").endswith(vendored)


def test_a_projects_header_wins_over_a_toolkits_of_the_same_name(project):
    project.write({"src/a.cpp": '#include "cuda.h"', "src/cuda.h": "mine"}).cli("src")
    assert words(project, "src/a.cpp") == ["mine"]


def test_a_moved_header_is_followed_without_its_include_folder(project):
    project.write({"lib/core/cuda/a.cpp": '#include "core/cuda/b.h"\n#include "stddef.h"', "lib/core/cuda/b.h": "bee"})
    project.write({"lib/core/cuda/sub/stddef.h": "#error not the system's"}).cli("lib/core/cuda")
    assert words(project, "lib/core/rocm/a.cpp")[0] == "bee"


@pytest.mark.parametrize(
    ("link", "target", "names"),
    [
        ("src/alias.h", "real/x.h", ("alias.h", "real/x.h")),
        ("src/alias", "real", ("alias/x.h", "real/x.h")),
        ("src/alias", "../far", ("../far/x.h", "alias/x.h")),
        ("alias.h", "far/x.h", ("../alias.h", "../far/x.h")),
    ],
)
def test_a_pragma_once_header_with_two_names_is_one_file(project, link, target, names):
    unit = "".join(f'#include "{name}"\n' for name in names)
    project.write({"src/a.cpp": unit, **dict.fromkeys(["src/real/x.h", "far/x.h"], "#pragma once\nstruct X {};\n")})
    (project.root / link).symlink_to(target)
    project.cli("src")
    assert run(require("g++"), "-E", project.out / "src/a.cpp").stdout.count("struct X") == 1


def test_a_pragma_once_header_with_a_hard_link_is_one_file(project):
    project.write({"src/a.cpp": '#include "x.h"\n#include "y.h"', "src/x.h": "#pragma once\nstruct X {};\n"})
    (project.root / "src/y.h").hardlink_to(project.root / "src/x.h")
    project.cli("src")
    assert run(require("g++"), "-E", project.out / "src/a.cpp").stdout.count("struct X") == 1


def test_climbing_out_of_a_linked_folder_leads_to_its_targets_parent(project):
    files = {"src/cfg.h": "own", "src/real/cfg.h": "real", "src/real/lib/k.h": '#include "../cfg.h"'}
    project.write({"src/a.cpp": '#include "cfg.h"\n#include "lib/k.h"\n#include "lib/../cfg.h"', **files})
    (project.root / "src/lib").symlink_to("real/lib")
    project.cli("src")
    assert run(require("g++"), "-E", "-P", project.out / "src/a.cpp").stdout.split() == ["own", "real", "real"]


def test_a_linked_header_keeps_the_neighbours_of_its_link(project):
    project.write({"src/a.cpp": '#include "x.h"', "src/y.h": "int y;", "far/x.h": '#pragma once\n#include "y.h"'})
    (project.root / "src/x.h").symlink_to("../far/x.h")
    project.cli("src")
    assert "int y;" in run(require("g++"), "-E", project.out / "src/a.cpp").stdout
