import os

import pytest
from support import tools
from support.cards import RTX4090


@pytest.fixture
def machine(gpus, monkeypatch):
    """The one that the manual describes."""
    gpus(RTX4090)
    monkeypatch.setenv("PATH", str(tools.nvcc().parent) + os.pathsep + os.environ["PATH"])
