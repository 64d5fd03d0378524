"""A newcomer's slips on the command line get the words that were meant."""

import pytest
from support import tools


@pytest.mark.parametrize(
    ("words", "fix"),
    [
        (["make"], "put `run --` before it"),
        (["--", "make"], "put `run --` before it"),
        (["cmake-args"], "did you mean --cmake-args?"),
        (["docter"], "did you mean doctor?"),
        (["run", "--", "sh -c true"], "take the quotes off"),
    ],
)
def test_the_fix_names_what_was_meant(words, fix):
    assert fix in tools.archresolve(*words, status=2).stderr
