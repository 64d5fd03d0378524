"""The notes of a plan that hold only if the build goes on to use it."""

from collections.abc import Iterable

from ..base.notes import Note

# True only once the build has been given the other toolkit or host compiler.
SWITCHES = ("toolkit-switched", "toolkit-off-path", "host-switched")
# True only of a build that uses our list of GPU architectures.
ABOUT_OUR_LIST = ("no-gpu", "cuda-portable", "hip-portable")
# True only of a build that gets our CPU flags.
ABOUT_OUR_FLAGS = ("cpu-portable", "cpu-features-dropped", "cpu-held-down")


def before_the_build(notes: Iterable[Note]) -> list[Note]:
    """The notes, as far as they are true of a project that has not been seen yet."""
    kept = []
    for note in notes:
        if note.code in (*SWITCHES, "cpu-flags-unconfirmed"):
            continue
        proviso = ""
        if note.code in ABOUT_OUR_LIST:
            proviso = "\nA list of the project's own stays."
        elif note.code == "cpu-portable":
            proviso = "\nCMake says what the project gets, which depends on its own flags."
        kept.append(note._replace(message=note.message + proviso))
    return kept
