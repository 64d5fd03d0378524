"""What is known of the build that the answer is for."""

from typing import NamedTuple


class Build(NamedTuple):
    """The command line knows little of this. CMake fills it in once the compilers are known."""

    uses_cuda: bool = False
    needs_toolkit: bool = False
    for_torch: bool = False
    cross: bool = False
    universal: bool = False  # several macOS architectures in one binary
    cxx: tuple[str, ...] = ()  # the command, with --target and the like
    other_compilers: tuple[tuple[str, ...], ...] = ()  # those that also get the CPU flags
    cxx_flags: str | None = None  # None: CXXFLAGS
    cuda_compiler: str = ""  # set once CUDA is enabled in the build folder, and final from then on
    cuda_root: str = ""  # where clang, as the CUDA compiler, finds the toolkit
    cuda_host: str = ""
    cuda_flags: str = ""
    include_dirs: tuple[str, ...] = ()
    prefixes: tuple[str, ...] = ()


class Elsewhere(NamedTuple):
    """Why the result is evidently for another machine."""

    reason: str
    binding: bool  # even `native` may take no fact from this machine
