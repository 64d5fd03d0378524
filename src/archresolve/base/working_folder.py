"""The working folder can be deleted under a process, as a build folder often is."""

import contextlib
import os
from collections.abc import Iterator

from .notes import bad_input


def require_working_folder() -> None:
    try:
        os.getcwd()
    except FileNotFoundError:
        message = "the working folder has been deleted"
        fix = 'change to a folder that exists; `cd "$PWD"` does, if it was made again'
        raise bad_input("no-working-folder", message, fix) from None


@contextlib.contextmanager
def explaining_deleted_folder() -> Iterator[None]:
    """Names the cause where a relative path fails for want of a working folder."""
    try:
        yield
    except FileNotFoundError:
        require_working_folder()
        raise
