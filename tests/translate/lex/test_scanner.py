import gc
import re
import sys
import tracemalloc

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from hipify_build._toolchain.toolkits import find_rocm
from hipify_build._translate.builtin import translate
from hipify_build._translate.lex.scanner import mask
from hipify_build._translate.lex.source import Source
from hipify_build._translate.options import Options
from hipify_build._translate.registry import rules_by_name
from support.toolchains import REPO, run

PIECES = [
    *"\"'\\/*\n\r ()<>#,;{}[]:%=&",
    'R"',
    'R"x(',
    ')x"',
    "\\\n",
    "//",
    "/*",
    "*/",
    "1'0",
    "u8",
    "L",
    "\xe9",
    "\x95",
]
PIECES += ["#if ", "#else", "#endif", "#define ", "#include ", "##", "cudaFree", "0", "x", "<<<", ">>>", "::", "double"]
NAMES = sorted(name.decode() for name in rules_by_name())


def translated(data):
    return translate("k.cu", data, Options(), lambda *_: None, "full", device=True)


@settings(max_examples=1500, derandomize=True, deadline=None)
@given(st.lists(st.sampled_from(PIECES) | st.sampled_from(PIECES) | st.sampled_from(NAMES), max_size=30))
def test_any_text_keeps_its_offsets_and_its_lines(pieces):
    data = "".join(pieces).encode("latin-1")
    assert len(mask(data)) == len(data)
    assert translated(data).body.count(b"\n") == len(re.findall(rb"\r\n?|\n", data))


@pytest.mark.parametrize(
    "unit", ["/*", "/* * ", '"\\', "'\\", 'R"a( ', "x", "(", "\\\n", "a\\\n", "# ", "1'", "// \\\n"]
)
def test_megabytes_of_one_unclosed_thing_are_scanned(unit):
    """Not timed: a quadratic scan of these would take hours."""
    data = unit.encode() * (2_000_000 // len(unit))
    assert translated(data).body.replace(b"\\\n", b"") == data.replace(b"\\\n", b"")


@pytest.mark.parametrize("unit", ["__launch_bounds__(", "#if 1\n", "asm(", "CUDA_VERSION ", "atomicAdd(", "warpSize "])
def test_rules_stay_linear_on_unclosed_input(unit):
    assert translated(unit.encode() * 30_000).body.count(b"\n") == unit.count("\n") * 30_000


@settings(derandomize=True, deadline=None)
@given(st.text("(){}[]x", max_size=40))
def test_a_bracket_has_one_partner_however_often_it_is_asked_for(text):
    """The first answers come from a search, and later ones from a table."""
    source, expected = Source("k.cu", text.encode(), Options()), [None] * len(text)
    for opener, closer in ("()", "{}", "[]"):
        opened = []
        for offset, letter in enumerate(text):
            if letter == opener:
                opened.append(offset)
            elif letter == closer and opened:
                expected[opened.pop()] = offset
    for _ in range(50):
        assert [*map(source.closing, range(len(text)))] == expected


def test_translating_leaves_no_cycles_since_the_command_line_never_collects_them():
    data = " (x) ".join(NAMES).encode()
    translated(data)
    gc.collect()
    gc.disable()
    try:
        translated(data)
        assert gc.collect() == 0
    finally:
        gc.enable()


def test_the_scanner_agrees_with_clangs_lexer(system_rocm):
    compiler = find_rocm().compiler
    folders = (REPO / "sample_project", REPO / "hipify_build/include/hipify/device")
    said = run(sys.executable, "-m", "tools.check_scanner", "--clang", compiler, *folders, cwd=REPO).stdout
    assert re.fullmatch(r"[1-9]\d+ files, [\d,]+ identifiers, 0 files differ\n", said)


@pytest.mark.parametrize(
    ("before", "findings"),
    [
        (b'puts("caf\xe9\\"x"); ', []),
        ('puts("許功蓋"); '.encode("big5"), ["shift-jis"] * 3),
        (b"// one\r#define A\r", []),
        (b"// one\n// two\r", []),
    ],
    ids=["Latin-1", "Big5", "CR", "mixed"],
)
def test_code_is_found_after_text_from_an_older_editor(project, before, findings):
    output = project.translate(before + b"cudaFree(p);")
    assert output.read_bytes().endswith(before.replace(b"\r", b"\n") + b"hipFree(p);")
    assert [code for code, _, _ in project.findings()] == findings


def test_a_line_is_read_once_for_all_the_findings_that_it_silences(monkeypatch):
    read, line_text = [], Source.line_text
    monkeypatch.setattr(Source, "line_text", lambda *arguments: read.append(1) or line_text(*arguments))
    assert translated(b"cuGreenCtxDestroy(c); " * 32_000 + b"// hipify: ignore").findings == []
    assert len(read) == 1


@pytest.mark.parametrize(
    "unit", ["'a','b',", '"",', "/**/", "\n", "({[", "\r", "__device__ ", "x{", "a\\\n", "cuInit "]
)
def test_memory_is_a_small_multiple_of_the_file(unit):
    data = b"float4 cuGreenCtxDestroy(" + unit.encode() * (150_000 // len(unit))
    translated(data[:100])
    tracemalloc.start()
    translated(data)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 14 * len(data)
