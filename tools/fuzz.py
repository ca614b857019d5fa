"""Feed the parsers random text. Each must give a result or a clear error, in time that is no worse than linear.

python -m tools.fuzz --rounds 5000 --seed 7 [FOLDER of sources to mutate]
"""

import argparse
import random
import signal
import sys
import traceback
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from hipify_build._base.errors import HipifyError
from hipify_build._base.suffixes import SOURCES
from hipify_build._compile.nvcc import clang, parser
from hipify_build._frontends.cmake import flags, generator_expressions
from hipify_build._project.matching import match
from hipify_build._settings.lists import clean
from hipify_build._settings.model import Pattern
from hipify_build._translate.builtin import translate
from hipify_build._translate.options import Options
from hipify_build._translate.registry import rules_by_name

_PATIENCE = 10  # seconds of processor time, for an input that should take a hundredth of that
_LONG = 40_000  # characters; at this length a quadratic parser runs out of patience
_DATA = Path(__file__).with_name("fuzz_words.txt")


class Target(NamedTuple):
    consume: Callable[[str], object]
    words: Sequence[str]
    frames: Sequence[str] = ("@",)  # the text goes at the @


class Failure(NamedTuple):
    target: str
    text: str
    report: str


def _translate(text: str) -> None:
    data = text.encode("latin-1", "replace")
    body = translate("k.cu", data, Options(), lambda *_: None, "full", device=True).body
    assert body.count(b"\n") == data.count(b"\n"), "a line has moved"


def _nvcc(text: str) -> None:
    clang.device_unit_flags(parser.parse(parser.split_words(text)))


def _cmake(text: str) -> None:
    generator_expressions.map_items(text, flags.FlagMapper())
    generator_expressions.plain_items(generator_expressions.for_hip(text))


def _pattern(text: str) -> None:
    match([Pattern(clean(text))], ["a/b.cu", "a" * 200, "a/" * 100 + "b"], "")


def targets() -> dict[str, Target]:
    sections = (section.split() for section in _DATA.read_text().split("\n\n")[1:])
    words = {name: [word.replace("~", " ").replace("\\n", "\n") for word in rest] for name, *rest in sections}
    keyed = sorted(name.decode() for name in rules_by_name())
    operands = ' : "=r"(a), "+f"(b) : "l"(c), "n"(4));'
    return {
        "scanner": Target(_translate, words["scanner"]),
        "rules": Target(
            _translate, words["rules"] * (1 + len(keyed) // len(words["rules"])) + keyed, ("@", "#define M @")
        ),
        "conditions": Target(_translate, words["conditions"], ("#if @\ncuInit(0);\n#endif\n", "#if 0\n#elif @")),
        "ptx": Target(_translate, words["ptx"], (f'asm("@"{operands}', f'#define M(n) asm volatile("@" #n{operands}')),
        "nvcc": Target(_nvcc, words["nvcc"]),
        "cmake": Target(_cmake, words["cmake"] + words["nvcc"], ("@", "$<$<COMPILE_LANGUAGE:CUDA>:@>")),
        "patterns": Target(_pattern, words["patterns"]),
    }


def _invented(draw: random.Random, target: Target) -> str:
    def run(most: int) -> str:
        return draw.choice(["", " "]).join(draw.choices(target.words, k=draw.randint(1, most)))

    if draw.random() < 0.97:
        text = run(draw.choice([4, 12, 40]))
    else:
        opening, closing = run(3), draw.choice(["", run(2)])
        count = _LONG // len(opening + closing)
        text = run(3) + opening * count + run(3) + closing * count
    return draw.choice(target.frames).replace("@", text)


def _mutated(draw: random.Random, text: str, words: Sequence[str]) -> str:
    for _ in range(draw.randint(1, 8)):
        start = draw.randrange(len(text) + 1)
        text = text[:start] + draw.choice(["", *words]) + text[start + draw.choice([0, 1, 5, 50]) :]
    return text


def _attempt(target: Target, text: str) -> str | None:
    def give_up(*_: object) -> None:
        raise TimeoutError(f"no answer in {_PATIENCE} s")

    signal.signal(signal.SIGVTALRM, give_up)
    signal.setitimer(signal.ITIMER_VIRTUAL, _PATIENCE)
    try:
        with suppress(HipifyError):
            target.consume(text)
    except Exception:
        return traceback.format_exc(limit=-4)
    finally:
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)
    return None


def failures(name: str, rounds: int, seed: int, sources: Sequence[Path] = ()) -> Iterator[Failure]:
    draw, target = random.Random(seed), targets()[name]
    for _ in range(rounds):
        mutates = sources and target.consume is _translate and draw.random() < 0.5
        text = (
            _mutated(draw, draw.choice(sources).read_text("latin-1"), target.words)
            if mutates
            else _invented(draw, target)
        )
        if report := _attempt(target, text):
            yield Failure(name, text, report)


def main() -> int:
    options = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    options.add_argument("folder", nargs="?", type=Path)
    options.add_argument("--rounds", type=int, default=1000, help="for each parser")
    options.add_argument("--seed", type=int, default=0)
    options.add_argument("--only", choices=targets(), action="append")
    arguments = options.parse_args()
    sources = sorted(path for path in arguments.folder.rglob("*") if path.suffix in SOURCES) if arguments.folder else []
    places: set[str] = set()
    for name in arguments.only or targets():
        for failure in failures(name, arguments.rounds, arguments.seed, sources):
            if (place := failure.report.rpartition("  File")[2].partition("\n")[0]) not in places:
                places.add(place)
                print(
                    f"{name}: {failure.text[:200]!r}, of {len(failure.text)} characters\n{failure.report}", flush=True
                )
    print(f"{len(places)} places failed")
    return bool(places)


if __name__ == "__main__":
    sys.exit(main())
