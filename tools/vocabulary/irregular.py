"""The exceptions to the naming rules, from irregular.toml."""

import re
import tomllib
from collections.abc import Iterator
from pathlib import Path

from .declarations import Api


def _number(value: str) -> str:
    return str(int(value, 16)) if value.startswith("0x") else value


class Irregular:
    def __init__(self, runtime: Api) -> None:
        table = tomllib.loads(Path(__file__).with_suffix(".toml").read_text())
        self.targets: dict[str, str] = table["rename"]
        self.unsupported = set(table["unsupported"])
        self.kept = set(table["keep"])
        self.device_headers: str = table["device"]["headers"]
        self.unsupported_on_device = re.compile("|".join(table["device"]["unsupported"]))
        self._runtime = runtime
        self._twins: dict[str, str] = table["twin-enums"]
        self.same_types: dict[str, str] = {
            name: names[0] for names in table["signatures"]["same-types"] for name in names
        }

    def twins_of(self, api: Api) -> Iterator[tuple[str, str]]:
        """Each enumerator of `api` with the runtime's enumerator of the same value."""
        for enum, twin in self._twins.items():
            by_value = {_number(value): name for name, value in reversed(self._runtime.enums[twin].items())}
            for name, value in api.enums.get(enum, {}).items():
                if value and _number(value) in by_value:
                    yield name, by_value[_number(value)]
