"""Every limit of size, nesting and count. Each lies far above what real projects bring; past it, a run stops."""

from typing import NamedTuple

from hipify_build._base.errors import HipifyError

_SHOWN = 120  # characters of a subject that is itself too long


class Limit(NamedTuple):
    most: int
    unit: str
    remedy: str

    def check(self, count: int, subject: str) -> None:
        if count > self.most:
            shown = subject if len(subject) <= _SHOWN else f"{subject[:_SHOWN]}..."
            raise HipifyError(f"{shown} is over the limit of {self.most:,} {self.unit}. {self.remedy}")


FILE_SIZE = Limit(64 * 2**20, "bytes in a source (64 MiB)", "Split it, or exclude it.")
SETTINGS_SIZE = Limit(8 * 2**20, "bytes in a settings file or list", "Check that it is the right file.")
FILE_COUNT = Limit(1_000_000, "files under one folder", "Name the folders that hold the sources.")
FOLDER_DEPTH = Limit(256, "nested folders", "Move the files higher up, or remove the loop that made them.")
PATTERN_LENGTH = Limit(4096, "characters in a pattern", "Write one pattern on each line.")
DIRECTIVES = Limit(500_000, "preprocessor lines in a source", "Split it, or exclude it.")
NAMES = Limit(1_000_000, "uses of CUDA's names in a source", "Split it, or exclude it.")
PTX = Limit(250_000, "`asm` statements in a source", "Split it, or exclude it.")
EDITS = Limit(5_000_000, "changes to a source", "Split it, or exclude it.")
FINDINGS = Limit(250_000, "findings in a source", "Split it, or exclude it.")
