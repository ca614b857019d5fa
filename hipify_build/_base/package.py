"""Where the files that ship with the package are."""

import os
import sys

ROOT = os.path.dirname(os.path.dirname(os.path.abspath(__file__)))
CMAKE = os.path.join(ROOT, "cmake")
DATA = os.path.join(ROOT, "data")
INCLUDE = os.path.join(ROOT, "include")


def python_command(module: str) -> list[str]:
    """Runs `main` of one of our modules. It ignores PYTHONPATH and the like, which pip sets to hide packages."""
    path = f"import sys; sys.path.append({os.path.dirname(ROOT)!r})"
    return [sys.executable, "-I", "-S", "-c", f"{path}; from hipify_build.{module} import main; main(sys.argv[1:])"]
