"""The exchange between CMake and the resolver."""

import shutil

import pytest
from support import tools

pytestmark = pytest.mark.slow

CALL = "project(p NONE)\ninclude(ArchResolve)\narchresolve_cuda(OPTIONAL)"


@pytest.mark.parametrize(
    "damage",
    ["def decide(*_): return 1 / 0", "def decide(", "import ctypes; ctypes.string_at(0)"],
)
def test_a_crash_of_the_resolver_is_not_blamed_on_python(project, tmp_path, damage):
    for folder in ("cmake", "src"):
        shutil.copytree(tools.CHECKOUT / folder, tmp_path / "copy" / folder)
    with (tmp_path / "copy/src/archresolve/resolver/decide.py").open("a") as file:
        file.write(damage)
    # Without site-packages, so that an editable install cannot stand in for the copy.
    python = tools.script("python", f'exec {tools.program("python")} -S "$@"')
    copy = [f"-DCMAKE_MODULE_PATH={tmp_path}/copy/cmake", f"-DArchResolve_PYTHON={python}"]
    said = project(text=CALL).configure(*copy, fails=True)
    assert "[internal-error]" in said and "no-python" not in said


def test_a_field_that_is_not_declared_is_an_error(project):
    built = project(
        text=f"""{CALL}
        _archresolve_add_field(colour red)
        _archresolve_run_resolver(require)
        _archresolve_report()"""
    )
    assert "KeyError('colour')" in built.configure(fails=True)


def test_a_fix_is_spelled_for_cmake(project):
    settings = ("-DARCHRESOLVE_NVCC=13.0", "-DARCHRESOLVE_CUDA=70")
    said = project(text=CALL).configure(*settings, fails=True)
    assert "install CUDA 12.9 and pass -DARCHRESOLVE_NVCC=/usr/local" in said
