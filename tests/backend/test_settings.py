"""A project's own scikit-build-core settings mean what they do under the plain backend."""

import zipfile

import pytest
from scikit_build_core.settings.skbuild_read_settings import SettingsReader

from hipify_build import SettingsError, backend
from hipify_build._frontends.pip.local_version import label_wheel
from hipify_build._frontends.pip.settings import forwarded

HEADING = '[project]\nname = "tiny"\nversion = "1.0"\n[tool.scikit-build]\n'
OVERRIDE = '[[tool.scikit-build.overrides]]\nif.state = "wheel"\ncmake.version = ">=3.30"'


@pytest.mark.parametrize(
    ("table", "given", "allowed"),
    [
        ("", {}, "3.25 3.28 3.30"),
        ('minimum-version = "0.7"', {}, "3.25 3.28 3.30"),
        ('minimum-version = "0.7"\ncmake.minimum-version = "3.28"', {}, "3.28 3.30"),
        ('cmake.version = "<3.30"', {}, "3.25 3.28"),
        (OVERRIDE, {}, "3.30"),
        ("", {"skbuild.cmake.version": "==3.28"}, "3.28"),
    ],
)
def test_the_projects_demand_on_cmake_is_joined_to_ours(project, monkeypatch, table, given, allowed):
    monkeypatch.chdir(project.write({"pyproject.toml": HEADING + table}).root)
    reader = SettingsReader.from_file("pyproject.toml", forwarded(given, "wheel").settings, state="wheel")
    reader.validate_may_exit()
    assert [*reader.settings.cmake.version.filter(["3.24", "3.25", "3.28", "3.30"])] == allowed.split()
    assert backend.build_sdist("dist", given) == "tiny-1.0.tar.gz"


@pytest.mark.parametrize(
    ("given", "said"), [({"gpu-local-version": "rocm"}, "use true or false"), ({"gpu-target": "80"}, "gpu-targets")]
)
def test_a_wrong_setting_is_named(project, monkeypatch, capsys, given, said):
    monkeypatch.chdir(project.write({"pyproject.toml": HEADING}).root)
    with pytest.raises(SystemExit):
        backend.build_wheel("dist", given)
    assert said in capsys.readouterr().err


def test_a_wheel_is_not_labelled_for_a_toolkit_that_did_not_build_it(tmp_path):
    with zipfile.ZipFile(tmp_path / "tiny-1.0-py3-none-any.whl", "w") as wheel:
        wheel.writestr("tiny-1.0.dist-info/hipify-build.json", '{"backend": "cuda", "toolkit_version": "13.0"}')
    with pytest.raises(SettingsError, match="CMake built it for cu130"):
        label_wheel(wheel.filename, str(tmp_path / "dist"), "rocm6.4")
    assert not (tmp_path / "dist").exists()
