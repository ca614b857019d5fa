"""What the audit says of the header libraries that a project's CUDA includes."""

KERNEL = """#include <tiles/gemm.h>
#include <tiles/layout.h>
#include <sys/time.h>
#include <torch/extension.h>
#include <fmt_not_here/core.h>  // hipify: ignore[missing-header]
#ifdef __APPLE__
#include <mach/mach_time.h>
#endif
"""


def test_a_missing_library_is_noted_once_and_passes_a_strict_audit(project):
    project.write({"src/k.cu": KERNEL, "src/host.cpp": "#include <only_for_host/log.h>"})
    assert project.findings("src") == [("missing-header", "src/k.cu", 1)]
    assert "tiles/gemm.h" in project.cli("--dry-run", "--strict", "src").out


def test_a_library_in_the_project_is_followed(project):
    library = {
        "lib/tiles/gemm.h": "#define STANDARD(name) <cuda/std/name>\n",
        "lib/tiles/layout.h": "#include STANDARD(utility)\n#include OTHER(utility)\n",
    }
    settings = '[sources.main]\ndirs = ["src", "lib"]\ninclude-dirs = ["lib"]\n'
    project.write({"src/k.cu": KERNEL, "hipify-build.toml": settings, **library})
    assert project.findings() == [("computed-include", "lib/tiles/layout.h", 2)]
