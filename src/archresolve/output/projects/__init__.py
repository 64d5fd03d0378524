"""Projects that have options of their own for the GPU or the CPU.

Flags changed behind such a project's back would disagree with the macros and sources that it
chose, so it gets the plan through those options. To add one, add an entry to PROJECTS.
"""

from . import fastllm, ggml, gromacs, kokkos, opencv, simple
from .entry import Entry

PROJECTS: tuple[Entry, ...] = (
    fastllm.ENTRY,
    ggml.ENTRY,
    gromacs.ENTRY,
    kokkos.ENTRY,
    opencv.ENTRY,
    *simple.ENTRIES,
)
