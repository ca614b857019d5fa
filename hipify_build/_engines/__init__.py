"""Other people's translators, run with our plan, audit and tree round them."""

from collections.abc import Mapping
from typing import Protocol

from hipify_build._errors import SettingsError
from hipify_build._settings.model import Settings


class Engine(Protocol):
    # Changes whenever the engine could give another result: its version, its files, its options.
    fingerprint: str

    def translate(self, files: Mapping[str, bytes]) -> dict[str, bytes]:
        """Translate a batch, by source path. Project includes and the user's renames are done already.

        Raises HipifyError, naming the file, rather than return less. It may run in a forked process.
        """


def load_engine(settings: Settings) -> Engine | None:
    """None stands for the built-in engine."""
    if settings.engine != "builtin":
        raise SettingsError(f"the {settings.engine} engine is not available")
    return None


def environment_fingerprint() -> str:
    """Changes with anything outside this package that the built-in engine's output depends on."""
    return ""
