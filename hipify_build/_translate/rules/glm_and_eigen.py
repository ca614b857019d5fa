"""Two libraries that ask whether nvcc is compiling, and that translation alone would not serve."""

from collections.abc import Iterable

from hipify_build._base.suffixes import is_host_unit, unit_language
from hipify_build._translate.lex.directives import Include
from hipify_build._translate.lex.source import Edit, Source

_EIGENS_NOTICE = b"// This file is part of Eigen,"


def has_own_port(source: Source) -> bool:
    """Eigen supports HIP through macros of its own. Translated, it would take both vendors' paths at once."""
    is_eigens = source.data.startswith(_EIGENS_NOTICE) or "Eigen/src/" in source.path
    return is_eigens and unit_language(source.path) is None


def glm_edits(source: Source, includes: Iterable[Include]) -> list[Edit]:
    """An installed GLM is not translated. Our header stands in place, since macros just above may configure it."""
    own = (each for each in includes if each.name == "glm/glm.hpp" and each.kind == "include")
    return [(each.start, each.end, b"<hipify/libraries/glm.h>") for each in own if not is_host_unit(source.path)]
