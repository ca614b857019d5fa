"""The stand-in CUDA toolkit: a folder in the cache, which keeps its path as the tool and the settings change."""

import json
import os
import shutil
import sys
from typing import NamedTuple

from hipify_build._base import cache, package
from hipify_build._base.errors import HipifyError
from hipify_build._base.presented import VERSION_MACROS
from hipify_build._frontends.nvcc import stand_in_libcu
from hipify_build._frontends.nvcc.project import Project
from hipify_build._project.options_header import general_options
from hipify_build._toolchain import choice
from hipify_build._toolchain.installed_torch import package_folder
from hipify_build._toolchain.toolkits import STAND_IN_MARK, Toolkit

FORMAT = 1
# Headers declare `struct CUstream_st` so as not to need CUDA's, and a file that sees no more must get the same symbols.
HANDLES = {"ihipStream_t": "CUstream_st", "ihipEvent_t": "CUevent_st"}
_NVCC_VERSION = {f"HIPIFY_{name.strip('_')}": str(VERSION_MACROS[name]) for name in VERSION_MACROS if name[0] == "_"}
COMMON_MACROS = {"__HIP_PLATFORM_AMD__": "1", "USE_ROCM": "1", "HIPIFY_BY_NVCC": "1", **_NVCC_VERSION, **HANDLES}
_ROCM_VARIABLES = ("ROCM_PATH", "ROCM_HOME", "HIP_PATH", "HIPCXX", "CONDA_PREFIX")


class StandIn(NamedTuple):
    """All that its nvcc needs to work with no help from the environment."""

    folder: str
    rocm: Toolkit
    targets: list[str]  # empty if each compile is to choose
    settings_file: str  # for the host compiler's headers, and for units that lie outside the project
    python: str
    import_path: list[str]
    libcu: str = ""  # the include folder of a real libcu++

    @property
    def cache_folder(self) -> str:
        return os.path.dirname(os.path.dirname(self.folder))

    @property
    def stamp(self) -> str:
        """A file for objects to depend on: it changes with the tool, the compiler and the settings."""
        return f"{self.folder}/stamp"

    @property
    def state_file(self) -> str:
        """Says what the toolkit was written from, and is written last."""
        return f"{self.folder}/state"

    @property
    def openmp_library(self) -> str | None:
        """LLVM's, which clang's code needs."""
        path = f"{self.folder}/lib64/libhipify_openmp.so"
        return path if os.path.exists(path) else None

    def is_written_from(self, state: bytes) -> bool:
        """Not if a cleaner of old files has been at it since."""
        has_marks = all(map(os.path.exists, (self.stamp, f"{self.folder}/{STAND_IN_MARK}")))
        return has_marks and _content(self.state_file) == state + self.inventory()

    def inventory(self) -> bytes:
        return cache.inventory(*(f"{self.folder}/{part}" for part in ("bin", "include", "lib64", "fallback", "nvvm")))

    def serialised(self) -> bytes:
        return json.dumps({"version": FORMAT, **self._asdict()}, indent=1).encode()


def default_folder() -> str:
    return prepare([], "").folder


def prepare(targets: list[str], settings_file: str) -> StandIn:
    """The toolkit for the ROCm that the environment chooses, made or brought up to date."""
    rocm = _find_rocm()
    packages = (package.ROOT, package_folder("pathspec"), package_folder("torch"))
    import_path = [*dict.fromkeys(os.path.dirname(folder) for folder in packages if folder)]
    libcu = stand_in_libcu.find(rocm.root)
    key = cache.digest(rocm.root, rocm.compiler, targets, settings_file, sys.executable, package.ROOT, libcu)[:12]
    cache.check_usable_in_builds(cache.default_folder())
    folder = os.path.join(cache.default_folder(), "toolkits", key)
    return _up_to_date(StandIn(folder, rocm, targets, settings_file, sys.executable, import_path, libcu))


def load(folder: str) -> StandIn:
    """The toolkit that an earlier `prepare` made, brought up to date."""
    remedy = "run the build, or its configure step, under hipify-env again"
    try:
        with open(f"{folder}/{STAND_IN_MARK}", "rb") as file:
            fields = json.load(file)
        if fields.pop("version") != FORMAT:
            raise ValueError("another version of hipify-build made it")
        *rocm, flags = fields["rocm"]
        stand_in = StandIn(**fields | {"folder": folder, "rocm": Toolkit._make([*rocm, tuple(flags)])})
    except (OSError, ValueError, KeyError, TypeError) as error:
        raise HipifyError(f"the stand-in toolkit in {folder} cannot be read ({error}); {remedy}") from error
    if not os.path.exists(stand_in.rocm.compiler):
        raise HipifyError(f"{stand_in.rocm.compiler}, which this build was set up with, is gone; {remedy}")
    return _up_to_date(stand_in if os.path.exists(stand_in.settings_file) else stand_in._replace(settings_file=""))


def _up_to_date(stand_in: StandIn) -> StandIn:
    options, rocm = general_options(Project(stand_in.settings_file).settings), stand_in.rocm
    installed = cache.file_states((rocm.compiler, f"{rocm.root}/include/hip/hip_version.h"))
    installed += cache.file_states([f"{stand_in.libcu}/cuda/std/version"] if stand_in.libcu else [])
    fingerprint = cache.digest(cache.tool_fingerprint(), installed, rocm.flags, options, stand_in.import_path)
    # At __TIME__, ccache stops trusting its list of a unit's files, which cannot show it a new setting or GPU.
    stamp = f"{fingerprint} __TIME__\n".encode()
    # A library that is installed later needs its stub, but no object has to be compiled again for it.
    compilers_libraries = os.path.join(os.path.realpath(rocm.compiler), "../../lib")
    folders = cache.file_states((f"{rocm.root}/include", os.path.normpath(compilers_libraries)))
    state = cache.digest(stamp, folders).encode()
    if not stand_in.is_written_from(state):
        from hipify_build._frontends.nvcc.stand_in_writer import write  # it loads the translator

        write(stand_in, options, stamp, state)
    return stand_in


def _content(path: str) -> bytes | None:
    try:
        with open(path, "rb") as file:
            return file.read()
    except OSError:
        return None


def _find_rocm() -> Toolkit:
    """A distribution's hipcc takes a tenth of a compile to say which clang it uses, so the answer is kept."""

    def search() -> Toolkit:
        return choice.choose_backend(choice.Preference("rocm", "hipify-nvcc"), {})[2]

    if not (hipcc := shutil.which("hipcc")):
        return search()
    watched = (hipcc, "/usr/bin", "/opt", *sys.path[1:])
    key = cache.digest(
        cache.tool_fingerprint(), [os.environ.get(name) for name in _ROCM_VARIABLES], cache.file_states(watched)
    )
    *fields, flags = json.loads(cache.Cache(cache.default_folder()).get(key, lambda: json.dumps(search()).encode()))
    rocm = Toolkit._make([*fields, tuple(flags)])
    return rocm if rocm.root == "/usr" and os.path.exists(rocm.compiler) else search()
