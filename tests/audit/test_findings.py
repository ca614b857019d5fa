import json

import pytest

from hipify_build._base.findings import known_codes

PTX = 'asm("mma.sync.aligned.m16n8k8;");\n'
UNSUPPORTED = "cuGreenCtxDestroy(context);"


def codes(project, text, *arguments):
    return [(code, line) for code, _, line in project.write({"src/k.cu": text}).findings("src", *arguments)]


@pytest.mark.parametrize(
    ("code", "planted", "look_alike"),
    [
        ("unsupported-api", UNSUPPORTED, f"cudaHelper(); cudaFree(0); // {UNSUPPORTED}"),
        ("unsupported-api", "x == CU_CTX_FLAGS_MASK;", "typedef enum { CU_TARGET_COMPUTE_52 = 52 } CUctx_flags;"),
        ("unsupported-api", "cuGreenCtxDestroy(s);", "extern Loaded *cuGreenCtxCreate; cuGreenCtxCreate(s);"),
        ("unsupported-header", "#include <cupti.h>", "#include <cuda_helpers.h>"),
        ("inline-ptx", PTX, 'asm volatile("" ::: "memory");'),
        ("cuda-arch", "#if __CUDA_ARCH__ >= 900\nx\n#endif", "#ifdef __CUDA_ARCH__\n#endif"),
        ("cuda-version", "#if CUDNN_VERSION >= 8900\n#endif", "#if defined(USE_ROCM) || CUDNN_VERSION > 9\n#endif"),
        ("cuda-version", "int v = CUDNN_MAJOR;", "int w = MY_CUDNN_MAJOR + CUDA_VERSION;"),
        ("fp8-format", "__nv_fp8_e4m3 x;", "my_fp8_e4m3 y;"),
        ("token-pasting", "#define G(x) cuGreenCtx##x", "#define H(x) cuda_helper_##x + x##cuda + current##x"),
        ("dynamic-symbol", 'dlsym(h, "cuInit");', 'dlsym(h, "cute"); check(e, "cudaFree");'),
        ("dynamic-symbol", 'dlopen("libcuda.so.1", 0);', 'dlopen("libcurl.so.4", 0);'),
        ("kernel-string", 'R"(__global__ void k() {})";', '"a __global__ function"; // __global__ void k()'),
        ("computed-include", "#include HEADER", "#include_next <x.h>"),
        ("shift-jis", "// 表\n".encode("shift_jis"), "// 表。".encode("shift_jis")),
    ],
)
def test_each_portability_finding_beside_a_look_alike(project, code, planted, look_alike):
    planted, look_alike = (text if isinstance(text, bytes) else text.encode() for text in (planted, look_alike))
    assert codes(project, look_alike + b"\n" + planted) == [(code, look_alike.count(b"\n") + 2)]


def test_a_finding_has_a_column_and_the_tree_is_still_written(project):
    project.write({"src/k.cu": f"\n  {UNSUPPORTED}"})
    assert project.cli("src").out.startswith("src/k.cu:2:3: warning: cuGreenCtxDestroy has no HIP")
    assert (project.out / "src/k.cu").exists()
    assert "unsupported-api" in project.cli("src", "--strict", expect=1).out


@pytest.mark.parametrize(("test", "result"), [(">= 12020", "skipped"), ("< 11000", "taken")])
def test_a_version_test_says_which_branch_results(project, test, result):
    project.write({"src/k.cu": f"#if CUDNN_VERSION {test}\n#endif"})
    assert f"this branch is {result}" in project.cli("src").out
    assert f"#if CUDNN_VERSION {test}" in project.output("src/k.cu")
    assert (
        "#define CUDA_VERSION 12040" in project.translate("", settings='defines = ["CUDA_VERSION=12040"]').read_text()
    )


@pytest.mark.parametrize(
    ("opening", "live"),
    [
        ("#if 0", False),
        ("#ifndef USE_ROCM", False),
        ("#  if !defined USE_ROCM && \\\n OTHER", False),
        ("#ifdef __HIP_PLATFORM_AMD__\n#else", False),
        ("#if A\n#elif defined(USE_ROCM) || B(1, (2))\n#elif C", False),
        ("#if 0\n#if 1\n#else\n#endif", False),
        ("#if (1 + 2) * 2 != 6 /* a\n b */", False),
        ("#if defined(__CUDACC__) && !defined(__HIPCC_RTC__) && !defined(__HIP_DEVICE_COMPILE__)", False),
        ("#ifdef __CUDACC__", True),
        ("#if 0\n#else", True),
        ("#if 0\n#endif\n#if A", True),
        ("#if !defined(USE_ROCM) || OTHER", True),
        ("#ifdef USE_ROCM", True),
        ("#undef USE_ROCM\n#ifndef USE_ROCM", True),
        ("#if 1 / 0 ? (", True),
        ("// #if 0", True),
    ],
)
def test_only_code_that_rocm_provably_skips_is_quiet(project, opening, live):
    assert bool(codes(project, f"{opening}\n{UNSUPPORTED}\n#endif")) == live


def test_a_comment_silences_one_line(project):
    text = f"""{UNSUPPORTED} // hipify: ignore
        {UNSUPPORTED}
        // hipify: ignore[inline-ptx, unsupported-api]
        {UNSUPPORTED}
        {UNSUPPORTED} /* hipify: ignore[inline-ptx] */"""
    assert codes(project, text) == [("unsupported-api", 2), ("unsupported-api", 5)]


def test_findings_are_chosen_by_code_and_path(project):
    assert codes(project, PTX + UNSUPPORTED, "--select", "inline-ptx") == [("inline-ptx", 1)]
    assert codes(project, PTX + UNSUPPORTED, "--ignore", "inline-ptx,dead-pattern") == [("unsupported-api", 2)]
    settings = 'ignore-paths = { "old/" = ["*"], "k.cu" = ["inline-ptx"] }\n[sources.a]\ndirs = ["src"]'
    project.write({"src/old/j.cu": PTX, "hipify-build.toml": settings})
    assert project.findings() == [("unsupported-api", "src/k.cu", 2)]


def test_dead_and_redundant_patterns(project):
    project.write(dict.fromkeys(("src/cuda_check_memory.cc", "src/trt/a.cu", "src/memo.cc", "more/b.cu"), PTX))
    project.write({"list.txt": "trt/*\ncuda_memory_check.cc\ntrt/a.cu\nb.cu\ngone.cu # hipify: ignore\n"})
    dead, redundant = project.audit("src", "more", "--exclude-from", "list.txt", "--ignore", "inline-ptx")["findings"]
    assert (dead["code"], dead["file"], dead["line"]) == ("dead-pattern", "list.txt", 2)
    assert dead["message"].endswith("did you mean cuda_check_memory.cc?")
    assert (redundant["code"], redundant["line"]) == ("redundant-pattern", 3)
    assert "trt/* (list.txt:1)" in redundant["message"]


def test_including_an_excluded_file(project):
    text = '#include "gone.h"\n#include "replaced.h"\n#ifndef USE_ROCM\n#include "gone.h"\n#endif'
    project.write({"cuda/k.cu": text, "cuda/gone.h": PTX, "cuda/replaced.h": PTX, "rocm/replaced.h": ""})
    assert project.findings("cuda", "--exclude", "*.h") == [("includes-excluded", "cuda/k.cu", 1)]


def test_a_counterpart_on_no_list(project):
    project.write(dict.fromkeys(("cuda/a.cu", "cuda/b.cu", "rocm/a.cu", "rocm/b.cu"), ""))
    assert project.findings("cuda", "--exclude", "b.cu") == [("unlisted-counterpart", "cuda/a.cu", 1)]


def test_a_header_outside_the_sets_that_uses_cuda(project):
    text = '#include "../lib/gpu.h"\n#include "../lib/plain.h"\n#if 0\n#include "../lib/unused.h"\n#endif'
    project.write(
        {"src/k.cu": text, "lib/gpu.h": "\ncudaStream_t s;", "lib/plain.h": "// cudaFree", "lib/unused.h": PTX}
    )
    assert project.findings("src") == [("outside-source-set", "lib/gpu.h", 2)]


def test_an_exclusion_with_nothing_unportable_behind_it_is_a_note(project):
    files = {
        "plain.cu": "#include <vector>\ncudaFree(0);",
        "ptx.cu": PTX,
        "ptx.h": "",
        "trt.cc": "#include <NvInfer.h>",
    }
    project.write({f"src/{name}": text for name, text in files.items()} | {"list.txt": "\n".join(files)})
    assert project.findings("src", "--exclude-from", "list.txt") == [("needless-exclusion", "src/plain.cu", 1)]
    project.cli("src", "--exclude-from", "list.txt", "--dry-run", "--strict")


def test_drift_is_opt_in_and_cleared_by_one_command(project):
    project.write({"cuda/a.cu": "one\n", "rocm/a.cu": "", "cuda/b.cu": ""})
    arguments = ("cuda", "--exclude", "a.cu")
    assert project.findings(*arguments) == []
    project.cli(*arguments, "--mark-reviewed")
    assert json.loads((project.root / "hipify-reviewed.json").read_text())["version"] == 1
    assert project.write({"cuda/a.cu": "one\r\n", "cuda/b.cu": "new"}).findings(*arguments) == []
    assert project.write({"cuda/a.cu": "two\n"}).findings(*arguments) == [("counterpart-drift", "cuda/a.cu", 1)]
    project.cli(*arguments, "--mark-reviewed")
    assert project.findings(*arguments) == []
    assert "damaged" in project.write({"hipify-reviewed.json": "<<<<"}).cli(*arguments, expect=2).err


def test_version_1_of_the_review_file_still_opens(project):
    digest = "2c8b08da5ce60398e1f19af0e5dccc744df274b826abe585eaba68c525434806"
    stored = json.dumps({"version": 1, "originals": {"cuda/a.cu": digest}})
    project.write({"cuda/a.cu": "one\n", "rocm/a.cu": "", "hipify-reviewed.json": stored})
    assert project.findings("cuda", "--exclude", "a.cu") == []


@pytest.mark.parametrize("code", known_codes())
def test_every_code_is_explained_with_examples(project, code):
    said = project.cli("--explain", code).out.lower()
    assert said.startswith(code) and "bad" in said and "good" in said
