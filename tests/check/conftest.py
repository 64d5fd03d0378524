import json

import pytest
from support import tools


@pytest.fixture
def check():
    """The JSON for one input, given the status that `check` has to return."""

    def run(*arguments, status=0):
        said = tools.archresolve("check", *arguments, "--json", status=status).stdout
        return json.loads(said)["inputs"][0]

    return run
