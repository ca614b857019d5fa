"""The sample away from its clone: uv makes an sdist, and builds the wheel from that."""

import sys
import zipfile

from support.toolchains import run

from . import builds


def test_uv_builds_a_wheel_from_the_sdist(tmp_path, system_rocm):
    clone = builds.fresh_clone(tmp_path / "clone")
    settings = ("-Cgpu-backend=rocm", "-Cgpu-targets=gfx90a")
    # Unoptimised, since test_wheels.py looks at the code. The system's certificates, as pip would use.
    environment = builds.users_environment(HIPIFY_QUICK="1", UV_CACHE_DIR=str(tmp_path / "cache"), UV_NATIVE_TLS="1")
    uv = (sys.executable, "-m", "uv", "build", "--python", sys.executable, "-Ccmake.build-type=None")
    run(*uv, "sample_project", "-o", tmp_path / "dist", *settings, cwd=clone, env=environment)
    assert [path.name for path in tmp_path.glob("dist/*.tar.gz")] == ["fused_kernels-0.1.0.tar.gz"]
    (path,) = tmp_path.glob("dist/fused_kernels-0.1.0-*.whl")
    with zipfile.ZipFile(path) as wheel:
        (module,) = (name for name in wheel.namelist() if name.endswith(".so"))
        assert b"gfx90a" in wheel.read(module)
        assert not any("hipify_build" in name for name in wheel.namelist())
