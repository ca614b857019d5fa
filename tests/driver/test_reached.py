"""The driver prints a finding once, and only where the compile goes."""

import re

FINDING = "cudaLaunchHostFunc(0, [](void*) { cudaFree(0); }, 0);"
HEADER = f"""\
#pragma once
#include <cuda_runtime.h>
#if LEVEL * 2 > 2
void skipped() {{ {FINDING} }}
#else
inline void taken() {{ {FINDING} }}
#endif
template <class T> void unused() {{ {FINDING} }}
template <class T> struct Both {{
  void used() {{ {FINDING} }}
  void unused() {{ {FINDING} }}
}};
#if LEVEL * 2 > 2
#include "unread.h"
#endif
"""


def places(result):
    return re.findall(r"(?m)^(?:\./)?(\S+:\d+):\d+: warning: .*\]$", result.stderr)


def test_only_what_is_compiled_is_reported_and_only_once(driver):
    unit = '#include "a.h"\nvoid f() { taken(); Both<int>().used(); }'
    driver.write({"a.h": HEADER, "unread.h": f"void g() {{ {FINDING} }}", "a.cpp": unit, "b.cpp": unit})
    assert places(driver.nvcc("-c", "a.cpp", "b.cpp", "-DLEVEL=1")) == ["a.h:6", "a.h:10"]
    assert places(driver.write({"c.cpp": '#include "unread.h"'}).nvcc("-c", "c.cpp", "-w", check=False)) == []


def test_a_failure_is_explained_to_someone_who_does_not_own_the_project(driver):
    unit = "#if LEVEL > 1\n#include <cupti_target.h>\n#elif __CUDA_ARCH__ * 2\n#include <cupti.h>\n#endif\n"
    result = driver.write({"k.cu": unit}).nvcc("-c", "k.cu", check=False)
    assert places(result) == ["k.cu:4"]
    assert "without editing the project" in result.stderr and "USE_ROCM" not in result.stderr
