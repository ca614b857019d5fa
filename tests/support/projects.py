"""Miniature projects, and the command line run on them."""

import contextlib
import io
import json
from pathlib import Path
from typing import NamedTuple


class Outcome(NamedTuple):
    status: int
    out: str
    err: str


class Project:
    def __init__(self, root: Path):
        self.root = root
        self.out = root / "build" / "amdgpu"
        root.mkdir(parents=True, exist_ok=True)

    def write(self, files):
        for name, content in files.items():
            path = self.root / name
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return self

    def cli(self, *arguments, expect=0):
        from hipify_build._frontends.cli.main import main

        out, err = io.StringIO(), io.StringIO()
        with contextlib.chdir(self.root), contextlib.redirect_stdout(out), contextlib.redirect_stderr(err):
            status = main([str(argument) for argument in arguments])
        assert expect is None or status == expect, out.getvalue() + err.getvalue()
        return Outcome(status, out.getvalue(), err.getvalue())

    def audit(self, *arguments):
        """The JSON report of a dry run."""
        return json.loads(self.cli("--dry-run", "--format", "json", *arguments, expect=None).out)

    def findings(self, *arguments):
        return [(found["code"], found["file"], found["line"]) for found in self.audit(*arguments)["findings"]]

    def output(self, name):
        return (self.out / name).read_text()

    def translate(self, text, name="k.cu", settings=""):
        """Translate one file, with top-level TOML `settings`, and return the path of its output."""
        self.write({f"src/{name}": text, "hipify-build.toml": f'{settings}\n[sources.main]\ndirs = ["src"]\n'})
        self.cli()
        return self.out / "src" / name
