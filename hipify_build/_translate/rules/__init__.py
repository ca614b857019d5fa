"""What a plain rename cannot do. Each module has a table `RULES`, from an identifier to its rule."""

import os
from functools import cache
from importlib import import_module

from hipify_build._translate.source import Rule


@cache
def rules_by_name() -> dict[bytes, tuple[Rule, ...]]:
    merged: dict[bytes, tuple[Rule, ...]] = {}
    for file in sorted(os.listdir(os.path.dirname(__file__))):
        if file.endswith(".py") and not file.startswith("_"):
            for name, rule in import_module(f"{__name__}.{file[:-3]}").RULES.items():
                merged[name] = (*merged.get(name, ()), rule)
    return merged
