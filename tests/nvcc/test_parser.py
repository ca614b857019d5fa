import random
import re
import shlex
import sys

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from hipify_build import SettingsError
from hipify_build._compile.command import values_of
from hipify_build._compile.nvcc import clang, option_table
from hipify_build._compile.nvcc.parser import parse
from hipify_build._frontends.cmake.flags import FlagMapper
from hipify_build._frontends.cmake.generator_expressions import for_hip, map_items
from support.toolchains import run

FLUSH, KEEP = "-fgpu-flush-denormals-to-zero", "-fno-gpu-flush-denormals-to-zero"
FAST = "-DHIPIFY_FAST_MATH"
CASES = {
    "-DA=1,B=2": "-DA=1 -DB=2",
    "-Ia,b": "-Ia -Ib",
    "-Werror reorder": "-Werror=reorder",
    "-std c++17": "-std=c++17",
    "--use_fast_math": f"{FAST} {FLUSH}",
    "--use_fast_math --ftz=false": f"{FAST} {KEEP}",
    "--ftz=false --use_fast_math": f"{KEEP} {FAST}",
    "-prec-div=true -prec-sqrt=false": "-DHIPIFY_PRECISE_DIVISION",
    "-fmad=false -fmad true": "",
    "-Xcompiler -ffp-contract=off": "-Xarch_host -ffp-contract=off",
    "-Xcompiler=-Wall,-ffast-math,-flto -Xptxas -v -gencode arch=compute_80,code=[sm_80,compute_80]": "-Wall",
    "-g -lineinfo -O2 -t4 -m64": "-g -O2",
}


@pytest.mark.parametrize("written", CASES)
def test_a_command_line_is_mapped(written):
    assert clang.device_unit_flags(parse(written.split())) == CASES[written].split()


@pytest.mark.parametrize(
    ("written", "expected"), [*CASES.items(), ("-Xlinker -rpath,/x", "-Xlinker -rpath -Xlinker /x")]
)
def test_cmake_options_are_mapped_alike(written, expected):
    items = FlagMapper()(written.split(), "$<COMPILE_LANGUAGE:CUDA>")
    assert " ".join(items).replace("SHELL:", "") == expected


@pytest.mark.parametrize(
    ("shared", "expected"),
    [
        ("-DA,B", "$<HIP:-DA>;$<HIP:-DB>;$<$<NOT:HIP>:-DA,B>"),
        ("-DA=$<IF:1,a,b>;-Werror;-Wall;-Os;-march=native;-flto;-MD;-Werror=reorder", None),
        ("-Werror;all-warnings;-extended-lambda;-x;c++", "SHELL:-x c++"),
    ],
)
def test_options_for_every_language_keep_their_meaning_to_gcc(shared, expected):
    mapped = for_hip(map_items(shared, FlagMapper()))
    assert mapped.replace("$<COMPILE_LANGUAGE:HIP>", "HIP") == (expected or shared)


@pytest.mark.parametrize(
    ("written", "said"),
    [
        ("-fPIC", "unknown option -fPIC; .*-Xcompiler"),
        ("--use_fastmath", "did you mean --use_fast_math"),
        ("-std=gnu++17", r"-std takes one of c\+\+03"),
        ("a.cu -o", "-o takes a value"),
        ("-lineinfo=true", "takes no value"),
        ('-DA="x', "is not closed"),
        ("-optf absent", "cannot read absent"),
        ("-optf itself", "does itself name itself"),
    ],
)
def test_mistakes_are_named(written, said, tmp_path):
    (tmp_path / "itself").write_text("-optf itself")
    with pytest.raises(SettingsError, match=said):
        parse(written.split(), str(tmp_path))


def test_the_table_has_all_of_nvccs_options(nvcc):
    listed = re.findall(r"(?m)^(--\S+)(.*?)\((-\S+)\)\s*$", run(nvcc, "--help").stdout)
    assert len(listed) > 100
    for name, value, short in listed:
        option = option_table.BY_SPELLING[name]
        assert option is option_table.BY_SPELLING[short]
        assert (option.takes != "nothing") == bool(value.strip()) or short in ("-MF", "-qpp-config"), name


def random_words(chance):
    def some(*choices):
        return ",".join(chance.choices(choices, k=chance.randint(1, 3)))

    macros = some("A", "B=1", "C=a b", 'D="x,y"', r"E=1\,2", r"F=\"s\"", "G=", "", " H ", "I='c'", "J=a=b")
    folders = some("a", "b/c", "d e", '"f,g"', "", "../h")
    names, value = chance.choice(
        [
            (("-D", "--define-macro"), macros),
            (("-U", "--undefine-macro"), some("A", "B")),
            (("-I", "--include-path"), folders),
            (("-isystem", "--system-include"), folders),
            (("-Xcompiler", "--compiler-options"), some("-DX=1", "-Iy", "-DZ -Iw", "-Wall", r"-DV=1\,2")),
            (("-Xptxas", "-Xlinker"), "-DNOT_A_MACRO"),
        ]
    )
    name = chance.choice(names)
    return chance.choice([[name, value], [f"{name}={value}"], *([[name + value]] * (len(name) == 2 and bool(value)))])


def macros_and_folders(flags):
    macros = ["".join(flag) for flag in clang.grouped(flags) if re.match("-[DU][^_]", "".join(flag))]
    folders = [[path for path in values_of(flags, name) if not path.startswith("/")] for name in ("-I", "-isystem")]
    return macros, folders


@pytest.mark.parametrize("seed", range(40))
def test_macros_and_include_folders_are_those_of_nvcc(nvcc, tmp_path, seed):
    chance = random.Random(seed)
    words = [word for _ in range(6) for word in random_words(chance)]
    in_file = (re.sub(r'["\\]', r"\\\g<0>", word) for word in random_words(chance))
    (tmp_path / "more").write_text("\n".join(f'"{word}"' for word in in_file if word != "") + "\n-DLAST")
    words += ["--options-file", "more"]
    printed = run(nvcc, "--dryrun", "-c", "a.cpp", *words, cwd=tmp_path).stderr.splitlines()[-1]
    ours = clang.host_unit_flags(parse(words, str(tmp_path)))
    assert macros_and_folders(ours) == macros_and_folders(shlex.split(printed)), words


WORDS = st.lists(
    st.sampled_from([*option_table.BY_SPELLING, *"=,\\\"' -\0", "$<", ">", "SHELL:", "true", "1"])
    | st.text(max_size=3),
    max_size=4,
).map("".join)


@settings(derandomize=True, max_examples=300, deadline=None, database=None)
@given(st.lists(WORDS, max_size=6))
def test_any_words_give_flags_or_a_clear_error(words):
    for mapper in (lambda: clang.device_unit_flags(parse(words)), lambda: FlagMapper()(words, "")):
        try:
            assert all(isinstance(flag, str) for flag in mapper())
        except SettingsError as error:
            assert str(error)


def test_trial_compiles_take_nvccs_flags_and_find_torch(project, system_rocm, tmp_path, monkeypatch):
    for name in ("__init__.py", "include/ATen/ATen.h", "include/torch/csrc/api/include/torch/all.h"):
        (tmp_path / "site/torch" / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / "site/torch" / name).touch()
    monkeypatch.syspath_prepend(tmp_path / "site")
    monkeypatch.delitem(sys.modules, "torch", raising=False)
    project.write({"src/a.cpp": "#include <ATen/ATen.h>\n#include <torch/all.h>\nint a[] = {A, B, PAIR};"})
    flags = [f"--compile-flag={flag}" for flag in ("-DA=1,B=2", "-DPAIR=1,2", "--use_fast_math", "-Xcompiler=-fPIC")]
    assert "1 of 1 units compile" in project.cli("src", "--compile", *flags).out
