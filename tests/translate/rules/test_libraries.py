import pytest


def test_a_mask_of_bits_is_reported_where_it_is_chosen(project):
    project.translate(
        "bool f(int e) { return e == CUBLASLT_EPILOGUE_RELU_AUX; }\nint e = CUBLASLT_EPILOGUE_RELU_AUX;\n"
    )
    assert project.findings() == [("unsupported-api", "src/k.cu", 2)]


def test_nvml_outside_the_guard_of_its_header_is_reported(project):
    project.translate("#ifndef USE_ROCM\n#include <nvml.h>\n#endif\nvoid f() { nvmlUnitGetCount(); }\n")
    assert project.findings() == [("unsupported-api", "src/k.cu", 4)]


def test_the_cufft_statuses_that_cuda_13_dropped(project, reference_rocm):
    text = "#include <cufft.h>\nstatic_assert(CUFFT_PARSE_ERROR == 12 && CUFFT_INCOMPLETE_PARAMETER_LIST == 10);\n"
    translated = project.translate(text, "k.cpp")
    assert project.findings() == []
    assert "HIPFFT_PARSE_ERROR == 12 && HIPFFT_INCOMPLETE_PARAMETER_LIST" in translated.read_text()
    if reference_rocm.has_header("hipfft/hipfft.h"):
        reference_rocm.run("g++", "-fsyntax-only", "-D__HIP_PLATFORM_AMD__", "-I", project.out, translated)


@pytest.mark.parametrize(
    ("lines", "reported"),
    [
        (["cudaBindTextureToArray(image, array);", "image.filterMode = cudaFilterModeLinear;"], [2]),
        (["image.filterMode = cudaFilterModeLinear;", "cudaBindTextureToArray(image, array);"], []),
        (["cudaBindTexture(0, image, data);", "other.normalized = true;"], []),
        (["cuTexRefSetArray(reference, array, 0);"], [1]),
    ],
)
def test_a_texture_reference_that_cannot_be_followed_is_reported(project, lines, reported):
    project.translate("void f() { " + "\n".join(lines) + " }\n")
    assert project.findings() == [("texture-fetch", "src/k.cu", line) for line in reported]


@pytest.mark.parametrize(("settings", "uses_units"), [("", True), ('textures = "software"', False)])
def test_the_setting_leaves_out_texture_instructions(project, reference_rocm, settings, uses_units):
    text = "__global__ void k(cudaTextureObject_t t, float* x) { *x = tex2D<float>(t, x[0], x[1]); }\n"
    flags = ("--cuda-device-only", "-S", "-o", "-", "-I", project.out, project.translate(text, settings=settings))
    assert ("image_sample" in reference_rocm.hipcc(*flags, arch="gfx1100").stdout) == uses_units


@pytest.mark.parametrize(("call", "lines"), [("nvrtcCreateProgram", []), ("compile_elsewhere", [1])])
def test_a_kernel_in_a_string_is_reported_unless_nvrtc_compiles_it(project, call, lines):
    project.translate(f'auto s = "__global__ void k(int* x) {{}}";\nauto r = {call}(&p, s, 0, 0, 0, 0);')
    assert project.findings() == [("kernel-string", "src/k.cu", line) for line in lines]
