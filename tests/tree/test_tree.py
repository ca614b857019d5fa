"""The tree is never stale, and nothing of the user's is lost."""

import json
import os
import re
import shutil
import signal
import subprocess
import sys
import tempfile
from pathlib import Path

import pytest
from hypothesis import Phase, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, rule

from hipify_build._base import manifest
from hipify_build._translate.registry import rules_by_name
from support.projects import Project
from support.toolchains import REPO, run

ENVIRONMENT = os.environ | {"PYTHONPATH": str(REPO)}
MANIFEST = ".hipify-manifest"


def snapshot(folder):
    return {str(path.relative_to(folder)): path.is_file() and path.read_bytes() for path in folder.rglob("*")}


def fresh(project, *arguments):
    with tempfile.TemporaryDirectory() as folder:
        project.cli(*arguments, "-o", folder)
        return snapshot(Path(folder))


def stamps(folder):
    return {path.name: (path.stat().st_ino, path.stat().st_mtime_ns) for path in folder.rglob("*") if path.is_file()}


def in_process(project, prelude, *arguments):
    code = (
        f"import os, sys\n{prelude}\nfrom hipify_build._frontends.cli.main import main\nsys.exit(main({[*arguments]}))"
    )
    return run(sys.executable, "-c", code, cwd=project.root, env=ENVIRONMENT, check=False)


NAMES = ["src/cuda/a.cu", "src/cuda/a.hip", "src/rocm/a.cu", "src/cuda/sub/b.cc", "src/cuda/x.h", "src/x.h", "inc/x.h"]
NAMES += ["src/cuda/sub/x.h", "src/rocm/x.h", "src/cuda/cuda_y.h", "inc/cuda_y.h"]
TEXTS = ["cudaFree(p);", "cudaFree(q);", "warpSize; Mine", '#include "x.h"', "#include <x.h>", '#include "cuda_y.h"']
TEXTS += ['#include "../x.h"\n__NV_E4M3']
TOP = ["", 'include-dirs = ["inc"]', 'include-dirs = ["src", "inc"]', "rename-paths = {}", 'warp = "native"']
TOP += ['rename = { Mine = "Yours" }', 'keep = ["cudaFree"]', 'copy = ["*.h"]', 'engine = "hipify-perl"']
STAND_IN_ENGINE = '#!/bin/sh\nfor file in *.prehip; do sed s/cuda/other/ "$file" > "${file%.prehip}"; done'


class Story(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.folder = Path(tempfile.mkdtemp())
        self.project = Project(self.folder).write({"src/cuda/k.cu": '#include "x.h"', "list.txt": "", "inc/x.h": ""})
        self.project.write({"bin/hipify-perl": STAND_IN_ENGINE})
        (self.folder / "bin/hipify-perl").chmod(0o755)
        self.patches = pytest.MonkeyPatch()
        self.patches.setattr(tempfile, "tempdir", str(self.folder))  # where spoilt outputs are saved
        self.patches.setenv("PATH", f"{self.folder}/bin", prepend=os.pathsep)
        self.configure("")

    @rule(top=st.sampled_from(TOP))
    def configure(self, top):
        self.project.write(
            {"hipify-build.toml": f'{top}\n[sources.a]\ndirs = ["src/cuda"]\nexclude-from = ["list.txt"]'}
        )

    @rule(name=st.sampled_from(NAMES), text=st.sampled_from(TEXTS))
    def edit_keeping_the_timestamp(self, name, text):
        os.utime(self.project.write({name: text}).root / name, ns=(1, 1))

    @rule(old=st.sampled_from(NAMES), new=st.none() | st.sampled_from(NAMES))
    def rename_or_delete(self, old, new):
        if new and (self.folder / old).exists():
            self.project.write({new: (self.folder / old).read_text()})
        (self.folder / old).unlink(missing_ok=True)

    @rule(text=st.sampled_from(["", "a.cu", "sub/*", "x.h"]))
    def change_the_list(self, text):
        self.project.write({"list.txt": text})

    @rule(index=st.integers(0, 20), text=st.none() | st.just("edited"))
    def spoil_an_output(self, index, text):
        paths = sorted(path for path in self.project.out.rglob("*") if path.is_file() and "hipify" not in path.parts)
        path = paths[index % len(paths)]
        path.write_text(text) if text else path.unlink()

    @rule(version=st.sampled_from(["1", "2"]))
    def change_the_tool(self, version):
        from hipify_build._vocabulary import cuda_names

        for module in ("worker", "pipeline"):
            self.patches.setattr(f"hipify_build._tree.run.{module}.own_code", lambda: version)
        self.patches.setitem(cuda_names.renames(), b"cudaFree", b"hipFree" + version.encode())

    @invariant()
    def equals_a_fresh_tree(self):
        report = json.loads(self.project.cli("--format", "json").out)
        report["findings"] = [found for found in report["findings"] if found["code"] != "edited-output"]
        with tempfile.TemporaryDirectory() as folder:
            assert report == json.loads(self.project.cli("--format", "json", "-o", folder).out)
            assert snapshot(self.project.out) == snapshot(Path(folder))

    def teardown(self):
        self.patches.undo()
        shutil.rmtree(self.folder)


TestStory = Story.TestCase
# Shrinking a failed story takes minutes, and twenty steps can be read as they are.
TestStory.settings = settings(
    max_examples=12, stateful_step_count=20, derandomize=True, deadline=None, phases=[Phase.generate]
)


def test_only_what_changed_is_written(project):
    project.write({f"src/{name}.cu": "cudaFree(p);" for name in "abc"}).cli("src")
    before = stamps(project.out)
    assert "up to date" in project.write({"src/a.cu": "cudaFree(p);"}).cli("src").out
    assert stamps(project.out) == before
    project.write({"src/a.cu": "cudaFree(q);"}).cli("src")
    assert {name for name, _ in stamps(project.out).items() - before.items()} == {"a.cu", MANIFEST}


def test_a_new_header_changes_how_an_old_include_resolves(project):
    project.write({"src/a.cu": '#include "cuda_x.h"', "inc/cuda_x.h": ""}).cli("src", "-I", "inc")
    assert project.output("src/a.cu").endswith('"cuda_x.h"')
    project.write({"src/cuda_x.h": ""}).cli("src", "-I", "inc")
    assert project.output("src/a.cu").endswith('"rocm_x.h"')
    assert not (project.out / "inc").exists()


@pytest.mark.parametrize("damage", [None, b"", b"\xff{", b"hipify-build manifest 99 0\n"])
def test_the_manifest_is_disposable_and_the_users_files_stay(project, damage):
    project.write({"src/a.cu": "", "src/old/b.cu": ""}).cli("src")
    shutil.copy(project.out / "src/a.cu", project.out / "src/backup.cu")
    shutil.rmtree(project.root / "src/old")
    (project.out / MANIFEST).unlink() if damage is None else (project.out / MANIFEST).write_bytes(damage)
    project.cli("src")
    assert sorted(os.listdir(project.out / "src")) == ["a.cu", "backup.cu"]


def test_a_manifest_cannot_name_files_outside_the_tree_or_be_edited(project):
    project.write({"src/a.cu": "mine", "build/amdgpu/notes.txt": "mine"}).cli("src")
    (project.out / "link").symlink_to(project.root / "src")
    names = ["../../src/a.cu", str(project.root / "src/a.cu"), "link/a.cu"]
    (project.out / MANIFEST).write_bytes(manifest.serialise(dict.fromkeys(names, b"")))
    project.cli("src")
    (project.out / MANIFEST).write_bytes((project.out / MANIFEST).read_bytes() + b'"notes.txt"\t\n')
    project.cli("src")
    assert (project.root / "src/a.cu").read_text() == project.output("notes.txt") == "mine"


@pytest.mark.parametrize("obstacle", ["file", "file for folder", "folder", "linked file", "linked folder"])
def test_what_we_did_not_write_is_never_overwritten(project, obstacle):
    project.write({"src/a.cu": "", "precious/a.cu": "mine"})
    name = {"file": "src/a.cu", "file for folder": "src", "folder": "src/a.cu/x"}.get(obstacle, "other")
    project.write({f"build/amdgpu/{name}": "mine"})
    if obstacle == "linked folder":
        (project.out / "src").symlink_to(project.root / "precious")
    elif obstacle == "linked file":
        (project.out / "src").mkdir()
        (project.out / "src/a.cu").symlink_to(project.root / "precious/a.cu")
    before = snapshot(project.root)
    assert "hipify-build did not write it" in project.cli("src", expect=1).err
    assert snapshot(project.root) == before


@pytest.mark.parametrize(("call", "count"), [("write", 1), ("write", 4), ("replace", 1), ("replace", 3), ("unlink", 1)])
def test_a_kill_at_any_point_is_recovered_from(project, call, count):
    project.write({f"src/{name}.cu": "old" for name in "abc"}).cli("src")
    project.write({f"src/{name}.cu": "new" for name in "0ab"})
    (project.root / "src/c.cu").unlink()
    kill = f"""
real, calls = os.{call}, []
def fatal(*arguments):
    if real.__name__ == "write" and len(calls) == {count - 1}:
        arguments = arguments[0], arguments[1][:9]
    calls.append(real(*arguments))
    return calls[-1] if len(calls) < {count} else os.kill(os.getpid(), 9)
os.{call} = fatal"""
    assert in_process(project, kill, "src").returncode == -signal.SIGKILL
    assert all(path.read_text().endswith(("old", "new")) for path in (project.out / "src").iterdir())
    project.write({"src/a.cu": "old"})
    (project.root / "src/0.cu").unlink()
    project.cli("src")
    assert snapshot(project.out) == fresh(project, "src")


def test_a_full_disk_leaves_the_earlier_tree_whole(project):
    project.write({"src/a.cu": "old", "src/b.cu": "old"}).cli("src")
    before = snapshot(project.out)
    project.write({"src/a.cu": "new", "src/b.cu": "x" * 200_000})
    limit = "import resource; resource.setrlimit(resource.RLIMIT_FSIZE, (100_000, 100_000))"
    result = in_process(project, limit, "src")
    assert result.returncode == 1 and "Free some space" in result.stderr and "Traceback" not in result.stderr
    assert snapshot(project.out) == before


def test_runs_at_once_and_in_several_processes_give_the_same_tree(project):
    project.write({f"src/d{number % 7}/k{number}.cu": f"cudaFree({number});" + "x " * 8000 for number in range(200)})
    command = [sys.executable, "-m", "hipify_build", "src", "-j", "2"]
    runs = [subprocess.Popen(command, cwd=project.root, env=ENVIRONMENT, stdout=subprocess.DEVNULL) for _ in range(3)]
    assert [each.wait() for each in runs] == [0, 0, 0]
    assert snapshot(project.out) == fresh(project, "src", "-j", "1")


def test_workers_do_not_outlive_a_killed_run_and_keep_its_lock(project):
    project.write({f"src/k{number}.cu": "x " * 8000 for number in range(200)})
    prelude = """
import os
from hipify_build._tree.run import traversal
traversal.Traversal._follow = lambda *_: os.kill(os.getpid(), 9)"""
    assert in_process(project, prelude, "src", "-j", "2").returncode == -9
    assert "written" in project.cli("src").out


def test_the_tree_does_not_depend_on_the_order_of_pythons_sets(project):
    project.write({"src/k.cu": b"(x);\n".join(sorted(rules_by_name()))})
    trees = []
    for seed in "1234":
        shutil.rmtree(project.out, ignore_errors=True)
        environment = ENVIRONMENT | {"PYTHONHASHSEED": seed}
        subprocess.run([sys.executable, "-m", "hipify_build", "src"], cwd=project.root, env=environment, check=True)
        trees.append(snapshot(project.out))
    assert all(tree == trees[0] for tree in trees)


@pytest.mark.parametrize(
    ("fault", "said"),
    [("raise HipifyError('k150.cu is at fault')", "k150.cu is at fault"), ("os.kill(os.getpid(), 9)", "was killed")],
)
def test_a_failing_worker_process_leaves_the_earlier_tree_whole(project, fault, said):
    project.write({"src/first.cu": ""}).cli("src")
    before = snapshot(project.out)
    project.write({f"src/k{number}.cu": "x " * 4000 for number in range(200)})
    prelude = f"""
from hipify_build import HipifyError
from hipify_build._tree.run import worker
main_process, real = os.getpid(), worker.read_bytes
def read(path, shown):
    if shown == "src/k150.cu" and os.getpid() != main_process:
        {fault}
    return real(path, shown)
worker.read_bytes = read"""
    result = in_process(project, prelude, "src", "-j", "2")
    assert result.returncode == 1 and said in result.stderr and "Traceback" not in result.stderr
    assert snapshot(project.out) == before


def test_memory_stays_small_with_many_files(project, pytestconfig):
    count, most_kilobytes = (30_000, 200_000) if pytestconfig.getoption("full") else (6_000, 64_000)
    text = '#include "../d0/k0.h"\n#include <cuda_runtime.h>\nint lanes = warpSize;\n' + "// padding\n" * 300
    project.write({f"src/d{number % 300}/k{number}.h": text for number in range(count)})
    for expected in ("written", "up to date"):
        code = "import atexit; atexit.register(lambda: print(open('/proc/self/status').read()))\n"
        code += "from hipify_build._frontends.cli.main import program; program()"
        said = run(sys.executable, "-c", code, "src", "-j", "1", cwd=project.root, env=ENVIRONMENT).stdout
        assert expected in said and int(re.search(r"VmHWM:\s*(\d+)", said)[1]) < most_kilobytes


def test_the_tree_holds_only_the_support_headers_that_it_reaches(project):
    def held():
        return {str(path.relative_to(project.out / "hipify")) for path in (project.out / "hipify").rglob("*.h")}

    shuffle = "__global__ void k(int* p) { *p = __shfl_sync(~0u, *p, 0); }\n"
    project.translate(shuffle)
    few = held()
    assert "warp/lanes.h" in few and "numeric/fp16.h" not in few
    assert sum(path.read_bytes().count(b"\n") for path in project.out.rglob("*") if path.is_file()) < 10_000
    assert project.output("hipify/warp/lanes.h").count("push_macro") < 5
    project.translate("#include <cuda_bf16.h>\n" + shuffle)
    assert held() >= few | {"numeric/fp16.h", "bf16.h"}
    project.translate(shuffle)
    assert held() == few


def test_a_hand_written_file_brings_the_support_headers_that_it_names(project):
    project.write({"src/own.hip": "#include <hipify/bf16.h>\n"})
    project.translate("")
    assert (project.out / "hipify/numeric/bf16.h").is_file()


def test_the_options_header_follows_a_change_of_warps(project):
    project.translate("")
    project.translate("", settings='warp = "native"')
    assert '"native_warp": true' in project.output("hipify/options.h")
