import re
from pathlib import Path

from support.toolchains import REPO, run


def test_each_possessive_group_has_the_ending_that_older_pythons_need():
    unguarded = re.compile(r"(?<!\\)(?<!\|\(\?!\))\)[*+?]\+")
    assert [path.name for path in (REPO / "hipify_build").rglob("*.py") if unguarded.search(path.read_text())] == []


def test_an_empty_comment_is_scanned_by_the_systems_python():
    program = r"from hipify_build._translate.lex.scanner import mask; print(mask(b'a //\nb /**/ c'))"
    python = "/usr/bin/python3" if Path("/usr/bin/python3.11").exists() else "python3"
    assert run(python, "-c", program, cwd=REPO, timeout=60).stdout == "b'a   \\nb      c'\n"
