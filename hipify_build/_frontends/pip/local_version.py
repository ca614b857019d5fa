"""Add a local version to what scikit-build-core has built, which takes its version from the project alone."""

import base64
import csv
import hashlib
import io
import json
import os
import re
from copy import copy
from pathlib import Path
from zipfile import ZipFile

from hipify_build._base.errors import SettingsError


def local_version(backend: str, toolkit_version: str) -> str:
    """As PyTorch's wheels have them."""
    major, minor, *_ = (*toolkit_version.split("."), "0")
    return f"rocm{major}.{minor}" if backend == "rocm" else f"cu{major}{minor}"


def label_metadata(folder: str, name: str, label: str) -> str:
    """Returns the new name of the .dist-info folder."""
    metadata = Path(folder, name, "METADATA")
    metadata.write_bytes(_labelled_metadata(metadata.read_bytes(), label))
    new_name = f"{_labelled(name.removesuffix('.dist-info'), label)}.dist-info"
    os.replace(os.path.join(folder, name), os.path.join(folder, new_name))
    return new_name


def label_wheel(built: str, folder: str, label: str) -> str:
    """Write the wheel at `built` into `folder`, and return its name there."""
    project, version, tags = os.path.basename(built).split("-", 2)
    old = f"{project}-{version}"
    new = _labelled(old, label)
    with ZipFile(built) as original:
        _check_toolkit(original, f"{old}.dist-info/hipify-build.json", label)
        os.makedirs(folder, exist_ok=True)
        with ZipFile(os.path.join(folder, f"{new}-{tags}"), "w") as wheel:
            _copy_members(original, wheel, old, new, label)
    return f"{new}-{tags}"


def _check_toolkit(wheel: ZipFile, name: str, label: str) -> None:
    record = json.loads(wheel.read(name)) if name in wheel.namelist() else None
    if record and (built_for := local_version(record["backend"], record["toolkit_version"])) != label:
        raise SettingsError(
            f"the wheel was to be +{label}, but CMake built it for {built_for}. "
            "Choose the toolkit with -C gpu-backend and the environment, not in CMake alone."
        )


def _copy_members(original: ZipFile, wheel: ZipFile, old: str, new: str, label: str) -> None:
    record = io.StringIO()
    rows = csv.writer(record, lineterminator="\n")
    for member in sorted(original.infolist(), key=lambda each: each.filename == f"{old}.dist-info/RECORD"):
        data, renamed = original.read(member), copy(member)
        if member.filename.startswith((f"{old}.dist-info/", f"{old}.data/")):
            renamed.filename = new + member.filename.removeprefix(old)
        if renamed.filename == f"{new}.dist-info/METADATA":
            data = _labelled_metadata(data, label)
        if renamed.filename == f"{new}.dist-info/RECORD":
            rows.writerow((renamed.filename, "", ""))
            data = record.getvalue().encode()
        digest = base64.urlsafe_b64encode(hashlib.sha256(data).digest()).rstrip(b"=").decode()
        rows.writerow((renamed.filename, f"sha256={digest}", len(data)))
        wheel.writestr(renamed, data)


def _labelled(version: str, label: str) -> str:
    return f"{version}{'.' if '+' in version else '+'}{label}"


def _labelled_metadata(metadata: bytes, label: str) -> bytes:
    return re.sub(rb"(?m)^Version: \S+", lambda line: _labelled(line[0].decode(), label).encode(), metadata, count=1)
