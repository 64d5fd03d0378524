import shutil
import sys
from pathlib import Path

import pytest
from support import tools

ASK = """
import importlib.metadata, sys
group = "scikit-build-core.config.default"
print(len(importlib.metadata.entry_points(group=group)))
sys.modules["scikit_build_core"] = sys
[provider] = importlib.metadata.entry_points(group=group)
print(*provider.load()(state="wheel"))
"""


def test_only_scikit_build_core_sees_the_hook_and_only_the_table_turns_it_on():
    Path("pyproject.toml").write_text("[build-system]\nrequires = ['archresolve']\n")
    assert tools.run(sys.executable, "-c", ASK).stdout == "0\n\n"
    Path("pyproject.toml").write_text("[tool.archresolve]\n")
    assert tools.run(sys.executable, "-c", ASK).stdout == "0\ncmake\n"


# As PEP 829 has Python 3.15 read a .start file.
RUN_START_FILE = """
for line in open("site/archresolve.start", encoding="utf-8-sig").read().splitlines():
    if line.strip() and not line.lstrip().startswith("#"):
        assert ":" in line
        pkgutil.resolve_name(line.strip())()
"""
RUN_PTH_FILE = "site.addsitedir('site')"
COUNT = """
import importlib.metadata, pkgutil, site, sys
sys.path.append("site")
{start_up}
sys.modules["scikit_build_core"] = sys
print(sum(found.name == "archresolve-provider" for found in importlib.metadata.distributions()))
"""


def providers(start_up, package_file="__init__.py"):
    """How many there are after `start_up`, in a Python that has no other site folder."""
    tools.tree("site", {f"archresolve/{package_file}": ""})
    for name in ("archresolve.pth", "archresolve.start", "_archresolve_provider.py"):
        shutil.copy(tools.CHECKOUT / "src" / name, "site")
    return int(tools.run(sys.executable, "-I", "-S", "-c", COUNT.format(start_up=start_up)).stdout)


@pytest.mark.parametrize(
    "start_up",
    [RUN_START_FILE, RUN_PTH_FILE, RUN_START_FILE * 2 + RUN_PTH_FILE],
    ids=["start", "pth", "repeated"],
)
def test_the_start_up_files_announce_the_hook_once(start_up):
    assert providers(start_up) == 1


def test_what_an_uninstall_leaves_behind_announces_no_hook():
    assert providers(RUN_PTH_FILE, package_file="__pycache__/hook.cpython-311.pyc") == 0
