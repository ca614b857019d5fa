import os
from importlib.util import find_spec
from pathlib import Path

import pytest

from support import toolchains
from support.projects import Project


def pytest_addoption(parser):
    parser.addoption("--full", action="store_true", help="run under every ROCm, and build each program every way")


def pytest_generate_tests(metafunc):
    """The main tier has one ROCm. A test marked `every_rocm` is the thin tier of the others, or of those it names."""
    is_full, mark = metafunc.config.getoption("full"), metafunc.definition.get_closest_marker("every_rocm")
    wanted = (
        toolchains.EVERY_ROCM
        if is_full or (mark and not mark.args)
        else (toolchains.MAIN_ROCM, *(mark.args if mark else ()))
    )
    chosen = {mark.args[0] for mark in metafunc.definition.iter_markers("parametrize")}
    for fixture, names in (("rocm", toolchains.EVERY_ROCM), ("recent_rocm", [*toolchains.WRAPPERS])):
        if fixture in metafunc.fixturenames and fixture not in chosen:
            metafunc.parametrize(fixture, [name for name in names if name in wanted], indirect=True)


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """A file's tests share their fixtures, so one worker gets them all. Programs share nothing, and are spread."""
    for item in items:
        if item.path.parent.name != "programs":
            item.add_marker(pytest.mark.xdist_group(f"{item.path.parent.name}.{item.path.stem}"))


@pytest.fixture(scope="session", autouse=True)
def own_cache(tmp_path_factory):
    """Tests leave nothing in the developer's."""
    os.environ["HIPIFY_CACHE_DIR"] = str(tmp_path_factory.mktemp("hipify-cache"))


@pytest.fixture
def project(tmp_path):
    return Project(tmp_path / "project")


@pytest.fixture(scope="session")
def torch_folder():
    """A folder that holds the torch package."""
    if folder := os.environ.get("HIPIFY_TEST_TORCH"):
        return Path(folder)
    return Path((find_spec("torch") or toolchains.missing("torch")).origin).parents[1]


@pytest.fixture(scope="session")
def nvcc():
    return toolchains.require("nvcc")


@pytest.fixture(scope="session")
def system_rocm():
    return toolchains.rocm_named("system")


@pytest.fixture(scope="session")
def reference_rocm():
    return toolchains.rocm_named(toolchains.MAIN_ROCM)


@pytest.fixture(scope="session")
def rocm(request):
    return toolchains.rocm_named(request.param)


@pytest.fixture(scope="session")
def recent_rocm(request):
    """One that knows gfx942 and gfx1100."""
    return toolchains.rocm_named(request.param)
