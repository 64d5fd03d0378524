"""Our flags as values of CMake's COMPILE_OPTIONS."""

from collections.abc import Sequence

# Always true. It lets the options of an archresolve_cpu() call be known again.
MARK = "$<BOOL:archresolve>"
_NVCC = "$<COMPILE_LANG_AND_ID:CUDA,NVIDIA>"


def for_cpu(flags: Sequence[str], languages: Sequence[str], *, marked: bool = False) -> list[str]:
    """For a target. One option holds them all, since CMake evaluates each many times."""
    if not flags or not languages:
        return []
    condition = f"$<COMPILE_LANGUAGE:{','.join(languages)}>"
    if marked:
        condition = f"$<AND:{MARK},{condition}>"
    return [f"$<{condition}:SHELL:{' '.join(_for_host(flags, languages))}>"]


def for_source(flags: Sequence[str], language: str, target: str) -> list[str]:
    """Other targets of the directory may share a source, and its properties with it."""
    is_target = f"$<STREQUAL:$<TARGET_PROPERTY:NAME>,{target}>"
    return [f"$<{is_target}:{flag}>" for flag in _for_host(flags, [language])]


def for_cuda(flags: Sequence[str]) -> list[str]:
    return [f"$<$<COMPILE_LANGUAGE:CUDA>:{flag}>" for flag in flags]


def in_config(options: Sequence[str], config: str) -> list[str]:
    return [f"$<$<CONFIG:{config}>:{option}>" for option in options]


def _for_host(flags: Sequence[str], languages: Sequence[str]) -> list[str]:
    if "CUDA" not in languages:
        return list(flags)
    return [f"$<{_NVCC}:-Xcompiler=>{flag}" for flag in flags]
