"""Every rule and check that an identifier sets off. Those for one name run in the order of this list."""

from functools import cache

from hipify_build._translate.checks import (
    host_calls,
    launch_limits,
    libcu_gaps,
    lookups,
    portability,
    releases,
    wave64,
)
from hipify_build._translate.rule import Rule, provided_by
from hipify_build._translate.rules import (
    architecture,
    builtin_maths,
    device_queries,
    dialect,
    fallbacks,
    handles,
    host_api,
    inline_ptx,
    intrinsics,
    lambda_traits,
    last_error,
    library_calls,
    runtime_headers,
    shared_objects,
    small_floats,
    textures,
    vectors,
    versions,
    warp_cub,
    warp_intrinsics,
    warp_size,
    warp_torch,
    wmma,
)
from hipify_build._vocabulary import bridges

_TABLES = (
    architecture.RULES,
    builtin_maths.RULES,
    device_queries.RULES,
    dialect.RULES,
    fallbacks.RULES,
    handles.RULES,
    host_api.RULES,
    host_calls.RULES,
    inline_ptx.RULES,
    intrinsics.RULES,
    lambda_traits.RULES,
    last_error.RULES,
    libcu_gaps.RULES,
    library_calls.RULES,
    lookups.RULES,
    launch_limits.RULES,
    portability.RULES,
    releases.RULES,
    runtime_headers.RULES,
    shared_objects.RULES,
    small_floats.RULES,
    textures.RULES,
    vectors.RULES,
    warp_intrinsics.RULES,
    wave64.RULES,
    versions.RULES,
    warp_cub.RULES,
    warp_size.RULES,
    warp_torch.RULES,
    wmma.RULES,
)


@cache
def rules_by_name() -> dict[bytes, tuple[Rule, ...]]:
    providers = {header: (provided_by(header),) for header in set(bridges.names().values())}
    merged: dict[bytes, tuple[Rule, ...]] = {name: providers[header] for name, header in bridges.names().items()}
    for table in _TABLES:
        for name, rule in table.items():
            merged[name] = (*merged.get(name, ()), rule)
    return merged
