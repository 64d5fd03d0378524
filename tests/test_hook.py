import sys
from pathlib import Path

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
