import os

import pytest
from support import tools


@pytest.fixture
def nvcc_on_path(monkeypatch):
    """nvcc_on_path("12.4") makes that real one the first on PATH, and nvcc_on_path() any."""

    def use(version=None):
        nvcc = tools.nvcc(version)
        folders = [str(nvcc.parent), str(nvcc.parents[1] / "nvvm/bin"), os.environ["PATH"]]
        monkeypatch.setenv("PATH", os.pathsep.join(folders))
        return nvcc

    return use
