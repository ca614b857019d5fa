"""Every rule and check that an identifier sets off. Those for one name run in the order of this list."""

from functools import cache

from hipify_build._translate.checks import (
    host_calls,
    launch_limits,
    libcu,
    lookups,
    portability,
    releases,
    wave64,
)
from hipify_build._translate.rule import Rule, provided_by
from hipify_build._translate.rules import (
    architecture,
    blas_numbers,
    device_queries,
    dialect,
    fallbacks,
    handles,
    host_api,
    inline_ptx,
    intrinsics,
    last_error,
    libraries,
    matrix,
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
)
from hipify_build._vocabulary import bridges

_TABLES = (
    architecture.RULES,
    blas_numbers.RULES,
    device_queries.RULES,
    dialect.RULES,
    fallbacks.RULES,
    handles.RULES,
    host_api.RULES,
    host_calls.RULES,
    inline_ptx.RULES,
    intrinsics.RULES,
    last_error.RULES,
    libcu.RULES,
    libraries.RULES,
    lookups.RULES,
    matrix.RULES,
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
)


@cache
def rules_by_name() -> dict[bytes, tuple[Rule, ...]]:
    providers = {header: (provided_by(header),) for header in set(bridges.names().values())}
    merged: dict[bytes, tuple[Rule, ...]] = {name: providers[header] for name, header in bridges.names().items()}
    for table in _TABLES:
        for name, rule in table.items():
            merged[name] = (*merged.get(name, ()), rule)
    return merged
