"""hipify-torch, from its own package or from inside PyTorch, run on a copy of one file at a time."""

import contextlib
import hashlib
import io
import os
import tempfile
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from hipify_build._base.errors import HipifyError
from hipify_build._toolchain.installed_torch import find_torch, load_hipify, package_folder, version_fields


class HipifyTorch:
    def __init__(self, folder: str, submodule: str = "hipify_python", keep_launches: bool = False) -> None:
        self._folder, self._submodule, self._keep_launches = folder, submodule, keep_launches
        code = b"".join(file.read_bytes() for file in sorted(Path(folder).rglob("*.py")))
        self.fingerprint = repr((hashlib.sha256(code).hexdigest(), submodule, keep_launches))

    def translate(self, files: Mapping[str, bytes]) -> dict[str, bytes]:
        return {path: self._translate_file(path, text) for path, text in files.items()}

    def _translate_file(self, path: str, text: bytes) -> bytes:
        module = load_hipify(self._folder, self._submodule)
        breadcrumb = getattr(module, "HIPIFY_C_BREADCRUMB", "").encode()
        with tempfile.TemporaryDirectory(prefix="hipify-build-") as stage:
            staged = Path(stage, os.path.basename(path))  # it goes by the suffix, and knows some files by name
            staged.write_bytes(text.removeprefix(breadcrumb))  # it would skip what looks like its own output
            try:
                with contextlib.redirect_stdout(io.StringIO()), contextlib.redirect_stderr(io.StringIO()):
                    results = module.hipify(
                        project_directory=stage,
                        output_directory=stage,
                        includes=(),
                        extra_files=[staged.as_posix()],
                        hipify_extra_files_only=True,
                        is_pytorch_extension=True,
                        hip_clang_launch=self._keep_launches,
                    )
                output = _output_of(results.pop(str(staged)))  # it would keep every result for good
            except (Exception, SystemExit) as error:
                remedy = "exclude the file, or use another engine"
                raise HipifyError(f"{path}: hipify-torch failed ({error!r}); {remedy}") from error
        return output.replace(os.linesep.encode(), b"\n").removeprefix(breadcrumb)


def _output_of(result: Any) -> bytes:
    """Before PyTorch 2.1 the result is a dictionary."""
    fields = result if isinstance(result, dict) else vars(result)
    if not fields["hipified_path"] or "permissions" in fields["status"]:
        raise OSError(fields["status"])
    return Path(fields["hipified_path"]).read_bytes()


def find_hipify_torch(options: list[str]) -> HipifyTorch:
    torch, package, keep_launches = find_torch(), package_folder("hipify_torch"), "hip-clang-launch" in options
    torch_is_v2 = torch is not None and version_fields(torch.hipify_folder, "__version__")[0][:2] not in ("", "1.")
    # The two versions give PyTorch's classes different names, so the one used has to match the installed PyTorch.
    wants_v2 = "v2" in options or torch_is_v2
    if package and (not wants_v2 or os.path.isdir(os.path.join(package, "v2"))):
        return HipifyTorch(package, "v2.hipify_python" if wants_v2 else "hipify_python", keep_launches)
    if torch and wants_v2 == torch_is_v2:
        return HipifyTorch(torch.hipify_folder, keep_launches=keep_launches)
    raise HipifyError(
        f"{'version 2 of ' * wants_v2}hipify-torch is not installed; "
        "install PyTorch or the hipify_torch package where the build can see it, or use another engine"
    )
