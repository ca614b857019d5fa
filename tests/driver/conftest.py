import os
import re
import sys
from textwrap import dedent

import pytest

from support.toolchains import REPO, run


class Driver:
    """The two commands, run in a project's folder against the system's ROCm."""

    def __init__(self, project, cache):
        self.project, self.cache = project, cache
        self.variables = {"HIPIFY_CACHE_DIR": str(cache), "HIPIFY_GPU_TARGETS": "gfx90a", "PYTHONPATH": str(REPO)}

    def command(self, module):
        return [sys.executable, "-m", f"hipify_build._frontends.{module}.main"]

    def run(self, *command, check=True, **variables):
        environment = os.environ | self.variables | variables
        return run(*command, cwd=self.project.root, env=environment, check=check)

    def nvcc(self, *words, **options):
        return self.run(*self.command("nvcc"), *words, **options)

    def env(self, *words, **options):
        return self.run(*self.command("env"), *words, **options)

    def outside(self, *command):
        """With none of our variables set."""
        environment = {name: value for name, value in os.environ.items() if name not in self.variables}
        return run(*command, cwd=self.project.root, env=environment)

    def write(self, files):
        self.project.write({name: dedent(text) for name, text in files.items()})
        return self

    def tokens(self, *words, **options):
        """What the compiler sees between `BEGIN` and `END`, which is cheaper to learn than to compile it."""
        lines = self.nvcc("-E", *words, **options).stdout.splitlines()
        code = " ".join(" ".join(line for line in lines if not line.startswith("#")).split())
        return " ".join(re.findall(r"\bBEGIN (.*?) END\b", code))

    def read(self, name):
        return (self.project.root / name).read_bytes()


@pytest.fixture(scope="session")
def shared_cache(tmp_path_factory):
    return tmp_path_factory.mktemp("cache")


@pytest.fixture
def cold_driver(project, system_rocm, tmp_path):
    """With a cache of its own."""
    return Driver(project.write({"README": ""}), tmp_path / "cache")


@pytest.fixture
def driver(project, system_rocm, shared_cache):
    return Driver(project.write({"README": ""}), shared_cache)
