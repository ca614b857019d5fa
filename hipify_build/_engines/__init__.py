"""Other people's translators, run with our plan, audit and tree round them."""

from collections.abc import Mapping
from typing import Protocol

from hipify_build._base.errors import SettingsError, nearest
from hipify_build._settings.model import Settings
from hipify_build._toolchain.installed_torch import find_torch
from hipify_build._translate.results import Translation

_OPTIONS = {
    "builtin": (),
    "hipify-perl": ("roc", "miopen", "experimental", "hip-kernel-execution-syntax"),
    "hipify-torch": ("v2", "hip-clang-launch"),
}


class Translator(Protocol):
    # Changes whenever it could give another result: its version, its files, its options.
    fingerprint: str

    def translate(self, files: Mapping[str, bytes]) -> dict[str, bytes]:
        """Translate a batch of ASCII files, by source path. Raises HipifyError naming the file that failed."""


class Engine:
    def __init__(self, translator: Translator, settings: Settings) -> None:
        self._translator, self._settings = translator, settings
        self.fingerprint = translator.fingerprint

    def translate(self, drafts: Mapping[str, Translation]) -> dict[str, bytes]:
        """Finish files whose project includes and user's renames are done. It may run in a forked process."""
        from hipify_build._engines.shield import Shield

        shields = {path: Shield(path, draft, self._settings) for path, draft in drafts.items()}
        results = self._translator.translate({path: shield.text for path, shield in shields.items()})
        return {path: shield.restore(results[path]) for path, shield in shields.items()}


def load_engine(settings: Settings) -> Engine | None:
    """None stands for the built-in engine."""
    options = _options(settings)
    if settings.engine == "hipify-perl":
        from hipify_build._engines.perl import HipifyPerl

        return Engine(HipifyPerl(options), settings)
    if settings.engine == "hipify-torch":
        from hipify_build._engines.torch_engine import find_hipify_torch

        return Engine(find_hipify_torch(options), settings)
    return None


def environment_fingerprint() -> str:
    """Changes with anything outside this package that the built-in engine's output depends on."""
    torch = find_torch()
    return torch.version if torch else ""


def _options(settings: Settings) -> list[str]:
    known, options = _OPTIONS[settings.engine], sorted({option.lstrip("-") for option in settings.engine_options})
    for option in options:
        if option not in known:
            remedy = nearest(option, known) if known else "remove it, or choose another engine"
            raise SettingsError(f"the {settings.engine} engine has no option {option}; {remedy}")
    return options
