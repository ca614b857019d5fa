"""What the audit says about the runtime and the driver, each beside a look-alike that it must pass."""

import pytest

CALLBACK = "void CUDART_CB done(void* p) {\n%s; }\nvoid f() { cudaLaunchHostFunc(s, done, p); cudaFree(p); }"
CASES = [
    ("launch-limit", "const int TILE = 200 * 1024;\nk<<<g, b, %s>>>(x);", "TILE", "TILE / 2"),
    ("launch-limit", "#define N 49152\nk<<<g, dim3(8, 8), N * sizeof(%s), s>>>(x);", "float", "short"),
    ("launch-limit", "\ncudaFuncSetAttribute(k, cudaFuncAttributeMaxDynamicSharedMemorySize, %s);", "204800", "most"),
    ("launch-limit", "dim3 grid(1 << %s, 2);\nk<<<grid, 1024>>>(x);", "22", "21"),
    ("rocm-version", "\n%s(stream, &id);", "cudaStreamGetId", "cudaStreamGetDevice"),
    ("callback-call", CALLBACK, "cudaFree(p)", "free(p); cudaGetErrorString(e)"),
    ("callback-call", "cudaStreamAddCallback(s, [](auto, auto, void*) {\n%s; }, p, 0);", "k<<<1, 1>>>()", "k()"),
    ("hip-layout", "\nauto a = static_cast<CUmemorytype>(%s);", "3", "which"),
    ("hip-layout", "\ncudaAccessPolicyWindow window = {%s};", "base, bytes", "0"),
    ("unsupported-api", "%s p;\nint node = p.hostNumaId;", "cudaDeviceProp", "Machine"),
    (
        "unsupported-api",
        "#ifndef USE_ROCM\n%s;",
        "#endif\nnvmlUnitGetCount()",
        "nvmlUnitGetCount();\n#endif\nnvmlHelper()",
    ),
    ("dynamic-symbol", '\ndlsym(library, "%s");', "cuMemAlloc_v2", "cute"),
]


@pytest.mark.parametrize(("code", "text", "bad", "good"), CASES)
def test_reported_beside_a_look_alike(project, code, text, bad, good):
    found = project.write({"src/bad.cu": text % bad, "src/good.cu": text % good}).findings("src")
    assert found == [(code, "src/bad.cu", 2 + bad.count("\n"))]


@pytest.mark.parametrize(
    "name",
    ["cuMemcpyAsync", "cuStreamGetCtx", "cuLaunchGridAsync", "CUFFT_PARSE_ERROR", "CUFFT_INCOMPLETE_PARAMETER_LIST"],
)
def test_what_is_translated_is_not_reported(project, name):
    assert project.write({"src/a.cu": f"{name};"}).findings("src") == []


def test_statuses_that_cuda_13_dropped_are_renamed(project):
    output = project.translate("CUFFT_PARSE_ERROR CUFFT_INCOMPLETE_PARAMETER_LIST").read_text()
    assert output.endswith("HIPFFT_PARSE_ERROR HIPFFT_INCOMPLETE_PARAMETER_LIST")


def test_a_capability_lowered_on_purpose_draws_no_advice_to_raise_it(project):
    kernel = "__global__ void k(int* p) {\n#if __CUDA_ARCH__ >= 750\n*p = 1;\n#endif\n}"
    project.translate(kernel, settings='compute-capability = "7.0"')
    (finding,) = project.audit()["findings"]
    assert finding["message"].endswith("; add a fallback")
