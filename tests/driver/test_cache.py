"""Never stale, and safe side by side."""

import os
import shutil
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from hipify_build._base.cache import Cache, digest
from hipify_build._base.errors import SettingsError
from support.toolchains import REPO, require

FILES = {"k.cu": '#include "a.h"\nBEGIN Name END', "a.h": "BEGIN cudaEvent_t END"}
# Dies in place of its nth renaming of a finished file.
KILLED_DRIVER = """
import os, signal, sys
from hipify_build._frontends.nvcc.main import main
left, replace = int(sys.argv[1]), os.replace
def dying(*paths):
    global left
    if (left := left - 1) < 0:
        os.kill(os.getpid(), signal.SIGKILL)
    replace(*paths)
os.replace = dying
main(sys.argv[2:])
"""


def entries(folder):
    return {path: path.stat().st_ino for path in (folder / "entries").glob("*/*")}


def test_a_header_a_setting_and_the_tool_are_all_seen(cold_driver, tmp_path):
    tool = shutil.copytree(REPO / "hipify_build", tmp_path / "tool/hipify_build")
    driver = cold_driver.write(FILES)
    driver.variables["PYTHONPATH"] = str(tool.parent)
    assert driver.tokens("k.cu") == "hipEvent_t Name"
    before = entries(driver.cache)
    assert driver.tokens("k.cu") == "hipEvent_t Name" and entries(driver.cache) == before

    header = driver.project.root / "a.h"
    old = header.stat()
    header.write_text("BEGIN cudaGraph_t END")
    os.utime(header, ns=(old.st_atime_ns, old.st_mtime_ns))
    assert driver.tokens("k.cu") == "hipGraph_t Name"

    assert driver.write({"hipify-build.toml": 'rename = { Name = "New" }'}).tokens("k.cu") == "hipGraph_t New"

    with open(tool / "_translate/builtin.py", "a") as file:
        file.write("\n_edited = edited\nedited = lambda *given: _edited(*given).replace(b'New', b'Newer')\n")
    assert driver.tokens("k.cu") == "hipGraph_t Newer"


def test_make_compiles_again_after_a_setting_changes(driver):
    makefile = "a.o: a.cpp\n\tnvcc -MMD -c a.cpp\n-include a.d\n"
    driver.project.write({"Makefile": makefile, "a.cpp": "int Name;", "hipify-build.toml": ""})
    driver.env(require("make"))
    assert "up to date" in driver.env("make").stdout
    driver.write({"hipify-build.toml": 'rename = { Name = "Renamed" }'}).env("make")
    assert b"Renamed" in driver.read("a.o")


def test_make_compiles_again_after_a_settings_file_or_a_counterpart_appears(driver):
    makefile = "a.o: cuda/a.cpp\n\tnvcc -MMD -c cuda/a.cpp\n-include a.d\n"
    driver.project.write({"Makefile": makefile, "cuda/a.cpp": "int Name;"})
    driver.env(require("make"))
    driver.write({"hipify-build.toml": 'rename = { Name = "Renamed" }'}).env("make")
    assert b"Renamed" in driver.read("a.o")
    driver.write({"rocm/a.cpp": "int by_hand;"}).env("make")
    assert b"by_hand" in driver.read("a.o") and "up to date" in driver.env("make").stdout


def test_drivers_start_together_on_an_empty_cache(cold_driver):
    driver = cold_driver.write({**FILES, **{f"{n}.cu": f'#include "a.h"\nBEGIN {n} END' for n in range(4)}})
    with ThreadPoolExecutor(4) as pool:
        assert [*pool.map(lambda n: driver.tokens(f"{n}.cu"), range(4))] == [f"hipEvent_t {n}" for n in range(4)]
    assert len([*driver.project.root.iterdir()]) == 7


def test_kills_and_damage_leave_the_cache_sound(cold_driver, tmp_path):
    driver = cold_driver.write(FILES)

    def kill_after(files):
        command = (sys.executable, "-c", KILLED_DRIVER, files, "-E", "k.cu")
        assert driver.run(*command, check=False, TMPDIR=str(tmp_path)).returncode == -signal.SIGKILL

    kill_after(30)  # in the toolkit
    driver.nvcc("--dryrun", "-c", "-x", "cu", "README")
    kill_after(1)  # between two translations
    assert driver.tokens("k.cu") == "hipEvent_t Name"
    for path in entries(driver.cache):
        path.write_bytes(path.read_bytes().replace(b"hipEvent_t", b"hipGraph_t")[:-1])
    assert driver.tokens("k.cu") == "hipEvent_t Name"
    shutil.rmtree(driver.cache / "entries")
    for path in driver.cache.glob("toolkits/*/include/hipify/runtime/*.h"):  # as a cleaner of old files would
        path.unlink()
    assert driver.tokens("k.cu") == "hipEvent_t Name"


def test_a_driver_that_is_stopped_clears_up(driver, tmp_path):
    (tmp_path / "scratch").mkdir()
    driver.write({"main.c": '#include <unistd.h>\nint main() { write(1, "\\n", 1); pause(); }'})
    environment = os.environ | driver.variables | {"TMPDIR": str(tmp_path / "scratch")}
    command = [*driver.command("nvcc"), "-run", "main.c"]
    with subprocess.Popen(command, cwd=driver.project.root, env=environment, stdout=subprocess.PIPE) as process:
        assert process.stdout.readline()
        process.terminate()
        assert process.communicate(timeout=60) and process.returncode == 128 + signal.SIGTERM
    assert not [*(tmp_path / "scratch").iterdir()]


def test_the_cache_keeps_to_its_size(tmp_path, monkeypatch):
    monkeypatch.setenv("HIPIFY_CACHE_MB", "1")
    cache = Cache(str(tmp_path))
    for number in range(2000):
        assert cache.get(digest(number), lambda: bytes(1500)) == bytes(1500)
    assert cache.get(digest("large"), lambda: bytes(2**21)) == bytes(2**21)
    assert 2**19 < sum(path.stat().st_size for path in entries(tmp_path)) <= 2**20
    monkeypatch.setenv("HIPIFY_CACHE_MB", "1G")
    with pytest.raises(SettingsError, match="whole number of megabytes"):
        Cache(str(tmp_path))


def test_a_cache_that_cannot_be_made_is_named(driver):
    said = driver.nvcc("-c", "k.cu", check=False, HIPIFY_CACHE_DIR="README/cache").stderr
    assert "cannot write to the cache" in said and "HIPIFY_CACHE_DIR" in said


@pytest.mark.parametrize("name", ["a$b", "a:b"])
def test_a_cache_path_that_builds_cannot_carry_is_refused(driver, tmp_path, name):
    said = driver.env("true", check=False, HIPIFY_CACHE_DIR=str(tmp_path / name)).stderr
    assert f"holds `{name[1]}`" in said and "HIPIFY_CACHE_DIR" in said


def test_translations_are_private(tmp_path):
    (tmp_path / "entries").mkdir(mode=0o755)
    Cache(str(tmp_path)).get(digest("key"), lambda: b"secret")
    assert [path.stat().st_mode & 0o077 for path in (tmp_path / "entries", *entries(tmp_path))] == [0, 0]


def test_ccache_hits_and_is_never_stale(driver, tmp_path):
    """The header is installed, and the host's alone, which preprocessing for the device would not show."""
    unit = '#ifndef __CUDA_ARCH__\n#include "site-packages/host.h"\n#endif\n__global__ void Name() {}'
    driver.write({"k.cu": unit, "site-packages/host.h": "int first;", "hipify-build.toml": ""})
    log = tmp_path / "results"
    ccache = {"CCACHE_DIR": str(tmp_path / "ccache"), "CCACHE_STATSLOG": str(log)}
    ccache["CCACHE_SLOPPINESS"] = "include_file_mtime,include_file_ctime"  # or it would not trust files so new

    def is_a_hit(**variables):
        log.unlink(missing_ok=True)
        driver.env(require("ccache"), "nvcc", "-c", "k.cu", "-o", "k.o", **ccache, **variables)
        return "cache_hit" in log.read_text()

    assert not is_a_hit() and is_a_hit()
    driver.write({"site-packages/host.h": "int second;"})
    assert not is_a_hit() and b"second" in driver.read("k.o")
    driver.write({"hipify-build.toml": 'rename = { Name = "Renamed" }'})
    assert not is_a_hit() and b"Renamed" in driver.read("k.o")
    assert not is_a_hit(HIPIFY_GPU_TARGETS="gfx1030") and b"gfx1030" in driver.read("k.o")
