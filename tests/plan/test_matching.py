"""Patterns mean what they mean to git."""

import os
import random
from itertools import product

import pytest

from hipify_build._project.matching import match
from hipify_build._settings.lists import read_list
from hipify_build._settings.model import Pattern
from support.toolchains import require, run

FOLDERS = ["", "d/", "e/", "d/d/", "d/e/", "e/d/deep/", "Deep/e/"]
FILES = [folder + name for folder, name in product(FOLDERS, ["k.cu", "K.cu", "ka.h", "a-b.cu", "[x].h", "]", "1"])]
NAMES = [
    "d",
    "e",
    "deep",
    "k.cu",
    "*",
    "**",
    "**",
    "*.cu",
    "k*",
    "?",
    "?.cu",
    "*e*p",
    "[[:upper:]]*",
    "[!k]*",
    "[^a-k]*",
]
NAMES += ["[d-e]", "[]]", "[[:digit:][:punct:]]", r"\[x\].h", "[[]x].h", "a[-+]b.*", "*a*.*", "k**u", "[a-]*"]


def excluded(patterns, files=FILES):
    return set(match([*map(Pattern, patterns)], files, "").chosen)


@pytest.fixture(scope="module")
def ignored_by_git(tmp_path_factory):
    folder = tmp_path_factory.mktemp("git")
    environment = os.environ | {"GIT_CONFIG_GLOBAL": os.devnull, "XDG_CONFIG_HOME": str(folder)}
    run(require("git"), "init", "-q", folder)
    for file in FILES:
        (folder / file).parent.mkdir(parents=True, exist_ok=True)
        (folder / file).touch()
    paths = "\0".join(FILES + [each.rstrip("/") for each in FOLDERS if each])

    def ask(patterns):
        (folder / ".gitignore").write_text("\n".join(patterns))
        said = run("git", "check-ignore", "-z", "--stdin", input=paths, cwd=folder, env=environment, check=False)
        assert said.returncode in (0, 1), said.stderr
        return set(said.stdout.split("\0"))

    return ask


def random_pattern(draw, negations):
    names = "/".join(draw.choices(NAMES, k=draw.choice([1, 1, 2, 2, 3])))
    return "!" * (draw.random() < negations) + draw.choice(["", "", "/"]) + names + draw.choice(["", "", "/"])


@pytest.mark.parametrize("count", [1, 4, 80])
def test_without_negation_it_agrees_with_git(ignored_by_git, count):
    draw = random.Random(count)
    for _ in range(300 // count):
        patterns = [random_pattern(draw, 0) for _ in range(count)]
        # Long lists go through an index; without their catch-alls, its misses would show.
        patterns = [each for each in patterns if count < 10 or len(excluded([each])) < 3] * (1 + count // 10)
        assert excluded(patterns) == ignored_by_git(patterns).intersection(FILES), patterns


def test_negation_differs_only_inside_a_folder_that_git_never_enters(ignored_by_git):
    draw = random.Random(0)
    for _ in range(300):
        patterns = [random_pattern(draw, 0.4) for _ in range(5)]
        ours, gits = excluded(patterns), ignored_by_git(patterns)
        assert ours <= gits, patterns
        assert all(os.path.dirname(file) in gits for file in gits.intersection(FILES) - ours), patterns


@pytest.mark.parametrize(
    ("patterns", "expected"),
    [
        (["d/**/"], {"d/sub/k.cu"}),
        (["[[:upper:]].cu"], {"K.cu"}),
        (["d/", "!d/sub/k.cu"], {"d/k.cu"}),
        (["!d/sub/k.cu", "d/"], {"d/k.cu", "d/sub/k.cu"}),
        (["?.h"], {"é.h"}),
        (["K[.cu"], set()),
    ],
)
def test_examples(patterns, expected):
    assert excluded(patterns, ["K.cu", "d/k.cu", "d/sub/k.cu", "é.h"]) == expected


def test_many_stars_do_not_backtrack():
    files = ["a" * 200, "a/" * 100 + "a"]
    assert excluded(["*a" * 40 + "*b", "**/a/" * 40 + "b"], files) == set()


def test_an_escaped_space_may_end_a_line(tmp_path):
    (tmp_path / "list").write_text("x\\ \ny\\   \r\nz\\ # a folder\n")
    files = ["x ", "x/k.cu", "y ", "z/k.cu"]
    assert [*match(read_list(str(tmp_path / "list"), "list"), files, "").chosen] == ["x ", "y ", "z/k.cu"]
