"""The commands that clang's driver would run, so that we can run them with the device stage in between."""

import os
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from hipify_build._base.patterns import deferred
from hipify_build._compile.workspace import StepError, Workspace

_JOB = deferred(r'(?ms)^((?: "(?:[^"\\]|\\.)*")+)$')
_WORD = deferred(r'(?s)"((?:[^"\\]|\\.)*)"')
_ESCAPE = deferred(r"(?s)\\(.)")
_DIAGNOSTIC = deferred(rb"(?m)^.*(?:warning|error): .*\n")
_ACTIONS = ("-emit-obj", "-S", "-emit-llvm", "-emit-llvm-bc")
# What belongs to reading the source, and must not be done again for its IR.
_FRONT_END_ONLY = ("-dependency-file", "-mlink-builtin-bitcode", "-mlink-bitcode-file", "-serialize-diagnostic-file")


class Job(NamedTuple):
    words: list[str]

    @property
    def is_compiler(self) -> bool:
        return self.words[1:2] == ["-cc1"]

    @property
    def makes_code(self) -> bool:
        return self.is_compiler and any(action in self.words for action in _ACTIONS)

    @property
    def is_for_device(self) -> bool:
        return self.value("-triple").endswith("-amd-amdhsa")

    @property
    def clang_version(self) -> int:
        major = os.path.basename(os.path.normpath(self.value("-resource-dir"))).partition(".")[0]
        return int(major) if major.isdigit() else 0

    def value(self, name: str) -> str:
        return next(self.values(name), "")

    def values(self, name: str) -> Iterator[str]:
        return (value for word, value in zip(self.words, self.words[1:], strict=False) if word == name)

    def adding(self, *flags: str) -> "Job":
        """After the others, so that they win; the last three words name the input."""
        return Job([*self.words[:-3], *flags, *self.words[-3:]])

    def without(self, *names: str, values: int = 0) -> "Job":
        dropped = {index + step for index, word in enumerate(self.words) if word in names for step in range(values + 1)}
        return Job([word for index, word in enumerate(self.words) if index not in dropped])

    def making(self, action: str, output: str) -> "Job":
        return self.without(*_ACTIONS, "-emit-llvm-uselists").without("-o", values=1).adding(action, "-o", output)

    def reading_ir(self, path: str) -> "Job":
        """With LLVM's verifier on, so that a fault in a pass of ours stops the build."""
        job = self.without(*_FRONT_END_ONLY, values=1).without("-disable-llvm-verifier", "-discard-value-names")
        words = [word for word in job.words[:-3] if not word.startswith("-fembed-offload-object=")]
        return Job([*words, "-Wno-pass-failed", "-x", "ir", path])


def jobs_of(command: Sequence[str], workspace: Workspace) -> list[Job]:
    listed = workspace.attempt([*command, "-###"])
    text = os.fsdecode(listed.stderr)
    said = b"".join(_DIAGNOSTIC.findall(os.fsencode(_JOB.sub("", text))))
    jobs = [Job([_ESCAPE.sub(r"\1", word) for word in _WORD.findall(line)]) for line in _JOB.findall(text)]
    if listed.returncode or b"error: " in said:  # an old clang's status is 0 even then
        workspace.messages += said or listed.stderr
        raise StepError(listed.returncode or 1)
    workspace.messages += said
    return jobs
