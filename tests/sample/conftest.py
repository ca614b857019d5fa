import ctypes
import fcntl
import importlib
import os
import shutil
import sys

import pytest

from support import cpu_model

from . import builds


@pytest.fixture(scope="session")
def built_once(tmp_path_factory):
    """Run `build(folder)` in only one of pytest-xdist's workers, and give them all the folder."""
    base = tmp_path_factory.getbasetemp()
    shared = base.parent if "PYTEST_XDIST_WORKER" in os.environ else base

    def folder_of(name, build):
        folder = shared / f"sample-{name}"
        with (shared / f"sample-{name}.lock").open("w") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX)
            if not (folder / "done").exists():
                shutil.rmtree(folder, ignore_errors=True)
                folder.mkdir()
                build(folder)
                (folder / "done").touch()
        return folder

    return folder_of


@pytest.fixture(scope="session")
def model_site(built_once):
    """A folder with `fused_kernels` in it, translated and built for the CPU model."""
    return built_once("model", builds.build_for_model) / "site"


@pytest.fixture(scope="session")
def fk(model_site):
    sys.path.insert(0, str(model_site))
    try:
        return importlib.import_module("fused_kernels")
    finally:
        sys.path.remove(str(model_site))


@pytest.fixture(scope="session")
def library(fk):
    """The C side of that build: the model's controls and the stand-ins' records."""
    fk.device()
    return ctypes.CDLL(fk._native.__file__)


@pytest.fixture(scope="session")
def reference(fk):
    return importlib.import_module("fused_kernels.reference")


@pytest.fixture(params=cpu_model.WIDTHS, ids="{}-lanes".format)
def lanes(request, library):
    before = library.cpu_model_wavefront()
    library.cpu_model_set_wavefront(request.param)
    yield request.param
    library.cpu_model_set_wavefront(before)


@pytest.fixture
def tuning(fk):
    fk.tuning.enable()
    yield fk.tuning
    fk.tuning.disable()
    fk.tuning.clear()
