"""How operating systems differ, as one value, so that no other module has to ask which this is."""

import sys
from typing import NamedTuple


class Platform(NamedTuple):
    name: str  # as in sys.platform
    is_posix: bool = True
    has_glibc_loader: bool = False  # with /etc/ld.so.cache and LD_PRELOAD
    has_sysctl_cpu: bool = False
    compilers: tuple[str, ...] = ("c++", "g++", "clang++")  # in the order that CMake tries them
    word_separator: str = " "  # for --cmake-args
    include_variable: str = "CPATH"
    usual_nvcc: str = "/usr/local/cuda-{}/bin/nvcc"
    assignment: str = "export {}={}"
    how_to_get_a_compiler: str = "`apt install g++` or `conda install -c conda-forge cxx-compiler`"

    @classmethod
    def named(cls, name: str) -> "Platform":
        return _KNOWN.get(name) or cls(name)

    def installing(self, conda: str, apt: str) -> str:
        """The commands that install a package."""
        by_conda = f"`conda install -c conda-forge {conda}`"
        return f"`apt install {apt}` or {by_conda}" if self.name == "linux" else by_conda


_KNOWN = {
    "linux": Platform("linux", has_glibc_loader=True),
    "darwin": Platform(
        "darwin", has_sysctl_cpu=True, how_to_get_a_compiler="`xcode-select --install`"
    ),
    "win32": Platform(
        "win32",
        is_posix=False,
        compilers=("cl", "c++", "g++", "clang++"),
        # PowerShell splits $(...) at newlines only. Elsewhere, many a setup.py splits at spaces.
        word_separator="\n",
        include_variable="INCLUDE",
        usual_nvcc=r'"C:\Program Files\NVIDIA GPU Computing Toolkit\CUDA\v{}\bin\nvcc.exe"',
        assignment="set {} to {}",
        how_to_get_a_compiler=(
            "install Visual Studio's C++ tools, and work in its x64 Native Tools Command Prompt"
        ),
    ),
}

# Advice is for whoever runs archresolve, whatever machine the build is for.
HERE = Platform.named(sys.platform)
