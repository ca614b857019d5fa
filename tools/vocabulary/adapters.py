"""python -m tools.vocabulary.adapters --cuda DIR ... --rocm DIR ...

Writes what gives translated code NVIDIA's numbers and handles. It reads the tables, so it follows tools.vocabulary.
"""

import argparse
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from textwrap import fill
from typing import NamedTuple

from . import enumerations, wrappers
from .declarations import Api, code_of, read_api
from .derivation import find_headers
from .output import GENERATED, PACKAGE, read_table, write_header

_BRIDGES = PACKAGE / "data/bridges/adapters.txt"
_HANDLE = re.compile(r"cu(?:blas|blasLt|solver[A-Z][a-z])Handle_t|cusolverDnParams_t")
# These meet hand-written HIP and PyTorch, and every ROCm from 6.0 has their counterparts.
_EXCHANGED = re.compile(
    r"cublas(?:Status|Operation|FillMode|DiagType|SideMode|ComputeType|GemmAlgo)_t|cusolver(?:Status|Eig\w+)_t"
)
# Statuses that only ROCm has, by their endings. Any other is an internal error.
_NEAREST_STATUSES = {"HANDLE_IS_NULLPTR": "NOT_INITIALIZED", "INVALID_ENUM": "INVALID_VALUE"}
# hipBLAS 1 gives these other parameters.
_FROM_HIPBLAS_2 = re.compile(r"cublas\w*(?:trmm|Ex)(?:_64)?")
_LAST_CHANGE_OF_FORM = 11000
_NO_ENTRY_POINT = re.compile(r"cuMemAdvise|cuMemPrefetchAsync|cuTexRef\w+")  # overloaded, or not for our textures
# ROCm 5.2 declares these, but does not export them.
_EXPORTED_LATER = ("cuGraphKernelNodeGetAttribute", "cuGraphKernelNodeSetAttribute", "cuLaunchHostFunc")


class Adapted(NamedTuple):
    stem: str  # of the generated headers' names
    support: str  # the support header that supplies its names
    cuda_headers: str
    rocm_headers: str
    status: str = ""  # what its functions return; without one, they are all written by hand
    macro: str = ""


_HIPBLAS = "hipblas/hipblas.h hipblas-common/*.h"
_HIPFFT = "hipfft/hipfft.h hipfft/hipfftXt.h"
ADAPTED = (
    Adapted("blas", "optional_blas.h", "cublas_api.h cublas_v2.h", _HIPBLAS, "cublasStatus_t", "HIPIFY_BLAS"),
    Adapted("blaslt", "optional_blaslt.h", "cublasLt.h", "hipblaslt/hipblaslt.h"),
    Adapted(
        "solver",
        "optional_solver.h",
        "cusolver_common.h cusolverDn.h cusolverSp.h cusolverRf.h",
        "hipsolver/hipsolver.h hipsolver/internal/*.h hipblas-common/*.h",
        "cusolverStatus_t",
        "HIPIFY_SOLVER",
    ),
    Adapted("fft", "fft.h", "cufft.h", _HIPFFT, "cufftResult", "HIPIFY_FFT"),
    Adapted("fft_xt", "fft_xt.h", "cufftXt.h", _HIPFFT, "cufftResult", "HIPIFY_FFT"),
)


class Generator:
    def __init__(self, cuda: Sequence[Path], rocm: Sequence[Path]) -> None:
        self._cuda_folders, self._rocm_folders = cuda, rocm
        self._renames: dict[str, str] = dict(read_table(PACKAGE, "renames"))
        self._since: dict[str, str] = dict.fromkeys(_EXPORTED_LATER, "5.7") | dict(read_table(PACKAGE, "since"))
        self._listed = {path.name: _sections(path) for path in _BRIDGES.parent.glob("*.txt") if path != _BRIDGES}
        self._by_hand = {name for sections in self._listed.values() for names in sections.values() for name in names}
        self._converters = {"cufftHandle": "hipifyFftPlan"}
        self._own_types = {"cufftHandle"}
        self.bridged: dict[str, set[str]] = defaultdict(set)

    def add_library(self, library: Adapted) -> None:
        headers = find_headers(self._cuda_folders, library.cuda_headers)
        cuda, rocm = read_api(headers), read_api(find_headers(self._rocm_folders, library.rocm_headers))
        names = self.bridged[f"libraries/{library.support}"]
        if not library.stem.startswith("fft"):  # hipFFT has cuFFT's numbers
            lines = list(self._types(library, cuda, rocm, names))
            write_header(PACKAGE, f"{library.stem}_types", lines, "libraries")
        if library.status:
            spelled = wrappers.spelled_parameters(headers, library.status)
            lines = list(self._calls(library, spelled, cuda, rocm, names))
            write_header(PACKAGE, f"{library.stem}_calls", lines, "libraries")

    def _types(self, library: Adapted, cuda: Api, rocm: Api, names: set[str]) -> Iterator[str]:
        ours, theirs = enumerations.numbers(cuda), enumerations.numbers(rocm)
        if library.stem == "blaslt":
            ours = enumerations.numbers(read_api(find_headers(self._cuda_folders, "cublas_api.h cublasLt.h")))
        for handle, tag in cuda.handles.items():
            if _HANDLE.fullmatch(handle):
                self._own_types.add(handle)
                names |= {handle, tag}
                yield f"typedef struct {tag}* {handle};"
        for enum, members in cuda.enums.items():
            paired = {name: theirs[self._renames[name]] for name in members if self._renames.get(name) in theirs}
            differs = any(ours[name] != number for name, number in paired.items())
            # Every hipBLAS has the enumerations that agree. Those of the other libraries came release by release.
            if not paired or not (differs or library.stem != "blas"):
                continue
            self._own_types.add(enum)
            names |= {enum, *(members if enum == library.status else paired)}
            yield "\n" + enumerations.listing(f"HIPIFY_{enum}", {name: ours[name] for name in members})
            if differs:
                self._converters[enum] = f"hipify_to_{enum}"
                there = {ours[name]: number for name, number in paired.items()}
                yield from enumerations.conversion(f"hipify_to_{enum}", there, enumerations.NO_NUMBER)
                yield from _conversion_back(enum, there, {name: ours[name] for name in members}, theirs)
            is_exchanged = _EXCHANGED.fullmatch(enum)
            yield f"HIPIFY_EXCHANGED({enum}, {self._renames[enum]})" if is_exchanged else f"HIPIFY_ENUM({enum})"

    def _calls(
        self, library: Adapted, spelled: Mapping[str, list[str]], cuda: Api, rocm: Api, names: set[str]
    ) -> Iterator[str]:
        plain_names = {symbol: name for name, symbol in cuda.aliases.items() if symbol in spelled}
        # hipBLAS takes no pedantic or fast type.
        converters = self._converters | {"cublasComputeType_t": "hipifyPlainComputeType"}
        conditional = defaultdict(list)
        for symbol in sorted(spelled.keys() & self._renames.keys()):
            name, target = plain_names.get(symbol, symbol), self._renames[symbol]
            if library.macro == "HIPIFY_FFT" and "cufftHandle" not in " ".join(spelled[symbol]):
                continue
            if symbol != name:
                names.add(symbol)
                yield f"#define {symbol} {name}"
            if name not in self._by_hand:
                names.add(name)
                forms = rocm.signatures(rocm.resolve(target)) or rocm.signatures(target)
                theirs = min(form for form in forms if len(form) == len(spelled[symbol]))
                listed = list(wrappers.parameters(spelled[symbol], theirs, rocm, self._spell, converters))
                line = wrappers.wrapper(library.macro, name, target, listed)
                if _FROM_HIPBLAS_2.fullmatch(name):
                    conditional["HIPIFY_HAS_HIPBLAS_2"].append(line)
                elif "__half" in line:
                    conditional["__cplusplus"].append(line)
                else:
                    yield line
        for macro, lines in conditional.items():
            yield from (f"\n#ifdef {macro}", *lines, "#endif")

    def _spell(self, word: str) -> str:
        return word if word in self._own_types else self._renames.get(word, word)

    def add_missing_statuses(self) -> None:
        """cuFFT and cuSPARSE keep ROCm's type, which has NVIDIA's numbers, but not all of its statuses."""
        cuda = read_api(find_headers(self._cuda_folders, "cufft.h cusparse.h"))
        values, lines = enumerations.numbers(cuda), []
        for enum in ("cufftResult_t", "cusparseStatus_t"):
            for name in (name for name in cuda.enums[enum] if name not in self._renames):
                self.bridged["libraries/generated/missing_statuses.h"].add(name)
                lines.append(
                    f"#define {name} ((__typeof__({self._renames[next(iter(cuda.enums[enum]))]})){values[name]})"
                )
        write_header(PACKAGE, "missing_statuses", lines, "libraries")

    def add_attributes(self) -> None:
        cuda = read_api(find_headers(self._cuda_folders, "driver_types.h cuda.h"))
        values = enumerations.numbers(cuda)
        for stem, function, runtime, driver in (
            ("attributes", "hipifyRenamedAttribute", "cudaDeviceAttr", "CUdevice_attribute"),
            ("peers", "hipifyRenamedPeerAttribute", "cudaDeviceP2PAttr", "CUdevice_P2PAttribute"),
        ):
            lines = ["#include <hipify/detail/version.h>"]
            members = [*cuda.enums[runtime], *cuda.enums[f"{driver}_enum"]]
            self.bridged[f"runtime/{stem}.h"] |= {runtime, driver, f"{driver}_enum", *self._renames.keys() & members}
            for enum, opening, ending in ((runtime, "", ""), (f"{driver}_enum", "typedef ", f" {driver}")):
                rows = ",\n".join(f"  {name} = {values[name]}" for name in cuda.enums[enum])
                lines.append(f"\n{opening}enum {enum} {{\n{rows}\n}}{ending};")
            named = {values[name]: name for name in reversed(members) if name in self._renames}
            cases = {
                name: f"    case {number}: return {self._renames[name]};" for number, name in sorted(named.items())
            }
            lines += [f"\nstatic inline int {function}(int attribute) {{", "  switch (attribute) {"]
            lines += [*self._by_release(cases), "    default: return -1;", "  }", "}"]
            write_header(PACKAGE, stem, lines)

    def add_entry_points(self) -> None:
        """The driver's functions that have one form in all the releases of CUDA that are served."""
        code = code_of(find_headers(self._cuda_folders, "cudaTypedefs.h")[0])
        versions = defaultdict(set)
        for name, version in re.findall(r"\*PFN_(cu\w+)_v(\d+)\)", code):
            versions[name].add(int(version))
        sections = self._listed["runtime.txt"] | self._listed["generated.txt"]
        headers = {name: header for header, names in sections.items() for name in names if name in versions}
        apart = ("runtime/graphics.h", "runtime/driver/entry_points.h")
        names = [
            name
            for name in sorted(headers)
            if headers[name] not in apart and (len(versions[name]) == 1 or max(versions[name]) < _LAST_CHANGE_OF_FORM)
            if not _NO_ENTRY_POINT.fullmatch(name)
        ]
        types = {name: f"typedef __typeof__({name}) *PFN_{name}, *PFN_{name}_v{max(versions[name])};" for name in names}
        tests = {name: f'  if (!strcmp(_0, "{name}")) return __extension__(void*) {name};' for name in names}
        lines = ["#include <string.h>\n", *sorted({f"#include <hipify/{headers[name]}>" for name in names}), ""]
        lines += [*self._by_release(types), "\nstatic inline void* hipifyEntryPoint(const char* _0) {"]
        write_header(PACKAGE, "entry_points", [*lines, *self._by_release(tests), "  return 0;", "}"])

    def _by_release(self, lines: Mapping[str, str]) -> Iterator[str]:
        """`lines` are by CUDA's name. Each is kept from a ROCm that may lack that name."""
        for release in sorted({self._since.get(name, "") for name in lines}):
            group = [line for name, line in lines.items() if self._since.get(name, "") == release]
            yield from (
                [f"#if HIPIFY_HIP_AT_LEAST({release.replace('.', ', ')})", *group, "#endif"] if release else group
            )

    def write_bridges(self) -> None:
        listed = ((header, sorted(names - self._by_hand)) for header, names in self.bridged.items())
        sections = (f"[{header}]\n{fill(' '.join(names), 120)}" for header, names in listed)
        _BRIDGES.write_text("\n".join([f"# {GENERATED}", *sections, ""]))


def _sections(path: Path) -> dict[str, list[str]]:
    return {header: names.split() for header, names in re.findall(r"(?m)^\[(.*)\]\n([^\[]*)", path.read_text())}


def _conversion_back(
    enum: str, there: dict[int, int], ours: Mapping[str, int], theirs: Mapping[str, int]
) -> Iterable[str]:
    back = {number: mine for mine, number in reversed(there.items())}
    prefix = next(iter(ours)).removesuffix("SUCCESS")
    if prefix.endswith("_STATUS_"):
        back |= {theirs[f"HIP{prefix[2:]}{old}"]: ours[prefix + new] for old, new in _NEAREST_STATUSES.items()}
    otherwise = ours.get(f"{prefix}INTERNAL_ERROR", enumerations.NO_NUMBER)
    return enumerations.conversion(f"hipify_from_{enum}", dict(sorted(back.items())), otherwise)


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m tools.vocabulary.adapters", description=__doc__)
    parser.add_argument("--cuda", type=Path, nargs="+", required=True, help="include folders, the newest first")
    parser.add_argument("--rocm", type=Path, nargs="+", required=True, help="include folders of one ROCm release")
    options = parser.parse_args()
    generator = Generator(options.cuda, options.rocm)
    for library in ADAPTED:
        generator.add_library(library)
    generator.add_missing_statuses()
    generator.add_attributes()
    generator.add_entry_points()
    generator.write_bridges()


if __name__ == "__main__":
    main()
