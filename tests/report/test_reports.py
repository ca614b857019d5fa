import json
import os
import pty
import subprocess
import sys
from urllib.parse import unquote

import pytest

import hipify_build
from support.toolchains import REPO, run

FP8 = "__NV_E4M3;\n"
AWKWARD = 'src/a,b: "c" 100%\n::error::é\x1b.cu'
COMMAND = (sys.executable, "-m", "hipify_build")
ENVIRONMENT = {name: value for name, value in os.environ.items() if name != "NO_COLOR"}
ENVIRONMENT |= {"PYTHONPATH": str(REPO), "TERM": "xterm"}


def test_a_dry_run_writes_nothing(project):
    project.write({"src/a.cu": FP8})
    for flags in (["--dry-run"], ["--diff"], ["--why", "src/a.cu"]):
        project.cli("src", *flags)
    assert [path.name for path in project.root.rglob("*")] == ["src", "a.cu"]


def test_the_default_report_is_short_and_verbose_has_everything(project):
    project.write({f"src/k{number}.cu": FP8 for number in range(50)})
    short, long = (project.cli("src", "--dry-run", *flags).out.splitlines() for flags in ([], ["-v"]))
    assert len(short) <= 24 and short[-2:] == long[-2:] == [
        "50 sources: 50 translated",
        "50 findings: 50 fp8-format",
    ]
    assert len(long) == 102 and long[0] == "translate src/k0.cu -> src/k0.cu"


def test_why_gives_the_pattern_its_place_and_its_reason(project):
    project.write({"src/a.cu": FP8, "src/b.txt": "", "c.cu": "", "list.txt": "# Old.\n\n# Needs\n# mma.\nb.cu\na.*\n"})

    def why(file):
        return project.cli("src", "--exclude-from", "list.txt", "--why", file).out

    assert why("src/a.cu").startswith("exclude   src/a.cu  (a.* at list.txt:6: Needs mma.)")
    assert "its suffix" in why("src/b.txt")
    assert "outside the dirs" in why("c.cu")


def test_the_diff_applies(project):
    project.write({"a.cu": "cudaFree(p);\n" + "x\n" * 9 + "cudaFree(q);\ny\ncudaFree(r);", "same.cu": "x\n"})
    run("git", "apply", "-", input=project.cli(".", "--diff").out, cwd=project.root)
    assert (project.root / "a.cu").read_text() == "hipFree(p);\n" + "x\n" * 9 + "hipFree(q);\ny\nhipFree(r);"


def test_names_stay_text_in_every_format(project, monkeypatch):
    monkeypatch.delenv("GITHUB_WORKSPACE", raising=False)
    project.write({AWKWARD: FP8})

    def report(name):
        return project.cli("src", "--dry-run", "--format", name, "--exclude", "{0}[x]%.cu").out

    assert 'src/a,b: "c" 100%\\n::error::é\\x1b.cu:1:1: warning' in report("text")
    assert json.loads(report("json"))["findings"][1]["file"] == AWKWARD
    pattern, finding, _ = report("github").split("\n")
    assert pattern.startswith("::warning title=dead-pattern::{0}[x]%25.cu matches nothing")
    assert finding.startswith('::warning file=src/a%2Cb%3A "c" 100%25%0A%3A%3Aerror%3A%3Aé\x1b.cu,line=1,col=1,')
    sarif = json.loads(report("sarif"))
    pattern, finding = sarif["runs"][0]["results"]
    assert sarif["version"] == "2.1.0" and pattern["message"]["text"].startswith("{{0}}\\[x\\]%.cu")
    uri = finding["locations"][0]["physicalLocation"]["artifactLocation"]["uri"]
    assert unquote(uri) == AWKWARD and uri.isascii() and " " not in uri
    assert sarif["runs"][0]["tool"]["driver"]["rules"][finding["ruleIndex"]]["id"] == "fp8-format"


def on_terminal(project, *command, **environment):
    ours, theirs = pty.openpty()
    subprocess.run(command, cwd=project.root, env=ENVIRONMENT | environment, stdout=theirs, stderr=theirs, check=True)
    printed = os.read(ours, 4096)
    os.close(ours)
    os.close(theirs)
    return printed


def test_colour_needs_a_terminal_and_no_objection(project):
    project.write({"src/a.cu": FP8})
    assert b"\x1b[" in on_terminal(project, *COMMAND, "src")
    assert b"\x1b[" not in on_terminal(project, *COMMAND, "src", NO_COLOR="1")
    assert "\x1b[" not in project.cli("src").out


def test_a_long_run_shows_progress_on_a_terminal(project):
    impatient = "from hipify_build._frontends.cli import main; main._ProgressLine._PATIENCE = 0; main.main(['src'])"
    assert b"translating 1/1" in on_terminal(project.write({"src/a.cu": ""}), sys.executable, "-c", impatient)
    assert run(sys.executable, "-c", impatient, cwd=project.root, env=ENVIRONMENT).stderr == ""


def test_a_closed_pipe_gives_no_traceback(project):
    project.write({"src/a.cu": FP8 * 3000})
    with subprocess.Popen(
        [*COMMAND, "src", "-v"], cwd=project.root, env=ENVIRONMENT, stdout=subprocess.PIPE, stderr=subprocess.PIPE
    ) as process:
        process.stdout.close()
        assert process.stderr.read() == b""


def test_the_python_api(project):
    project.write({"src/cuda/a.cu": FP8, "src/cuda/b.cc": "", "src/cuda/c.cu": FP8})
    api = hipify_build.Project(
        project.root / "src/cuda", root=project.root, exclude=["c.cu"], include_dirs=[project.root / "src"]
    )
    assert [(file.action, file.pattern) for file in api.plan()] == [("translate", None)] * 2 + [("exclude", "c.cu")]
    assert [str(found).partition(": ")[0] for found in api.findings()] == ["src/cuda/a.cu:1:1"]
    assert not project.out.exists()
    tree = api.generate()
    assert (tree.device_sources, tree.host_sources) == (
        [project.out / "src/rocm/a.cu"],
        [project.out / "src/rocm/b.cc"],
    )
    assert tree.include_dirs == [project.out / "src", project.out]
    with pytest.raises(hipify_build.HipifyError, match="output-collision"):
        project.write({"src/cuda/A.cu": ""})
        api.generate()


def test_the_sample_passes_a_strict_audit(project):
    assert "No findings" in project.cli("--root", REPO / "sample_project", "--dry-run", "--strict").out
