"""What the CMake module tells us: records of `key=value` lines, each under a `[kind]` line.

Both ends ship together, and each configure writes the file anew, so the format is private.
"""

from typing import NamedTuple

from hipify_build._base.cmake_syntax import split_list
from hipify_build._base.text import decode, read_bytes


class Record(dict[str, str]):
    def __missing__(self, key: str) -> str:
        return ""

    def listed(self, key: str) -> list[str]:
        return split_list(self[key])

    def is_on(self, key: str) -> bool:
        return self[key].upper() not in ("", "0", "OFF", "NO", "FALSE", "N") and not self[key].endswith("NOTFOUND")


class Request(NamedTuple):
    run: Record
    calls: list[Record]  # of our CMake commands
    targets: dict[str, Record]  # by name and by alias
    files: dict[str, dict[str, Record]]  # by target, then by absolute path


def read_request(path: str) -> Request:
    records: dict[str, list[Record]] = {"run": [], "call": [], "target": [], "file": []}
    record = Record()
    for line in decode(read_bytes(path, path)).replace("\r\n", "\n").split("\n"):
        if line.startswith("["):
            records[line[1:-1]].append(record := Record())
        elif line:
            key, _, record[key] = line.partition("=")
    targets = {target["NAME"]: target for target in records["target"]}
    targets |= {name: targets[each["ALIASED_TARGET"]] for name, each in targets.items() if each["ALIASED_TARGET"]}
    files: dict[str, dict[str, Record]] = {name: {} for name in targets}
    for file in records["file"]:
        files[file["target"]][file["path"]] = file
    return Request(records["run"][0], records["call"], targets, files)
