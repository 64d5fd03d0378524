"""Our flags as values of CMake's COMPILE_OPTIONS."""

from collections.abc import Sequence

# Always true. It lets the options of an archresolve_cpu() call be known again.
MARK = "$<BOOL:archresolve>"
_NVCC = "$<COMPILE_LANG_AND_ID:CUDA,NVIDIA>"


def for_cpu(flags: Sequence[str], languages: Sequence[str], *, marked: bool = False) -> list[str]:
    """For a target. An option holds all of the flags, since CMake evaluates each many times."""
    if not flags or not languages:
        return []
    direct = f"$<COMPILE_LANGUAGE:{','.join(languages)}>"
    options = {direct: f"SHELL:{' '.join(flags)}"}
    if "CUDA" in languages:
        options = {
            f"$<AND:{direct},$<NOT:{_NVCC}>>": options[direct],
            _NVCC: f"-Xcompiler={','.join(flags)}",
        }
    if marked:
        options = {f"$<AND:{MARK},{condition}>": value for condition, value in options.items()}
    return [f"$<{condition}:{value}>" for condition, value in options.items()]


def for_source(flags: Sequence[str], language: str, target: str) -> list[str]:
    """Other targets of the directory may share a source, and its properties with it."""
    is_target = f"$<STREQUAL:$<TARGET_PROPERTY:NAME>,{target}>"
    prefix = f"$<{_NVCC}:-Xcompiler=>" if language == "CUDA" else ""
    return [f"$<{is_target}:{prefix}{flag}>" for flag in flags]


def for_cuda(flags: Sequence[str]) -> list[str]:
    return [f"$<$<COMPILE_LANGUAGE:CUDA>:{flag}>" for flag in flags]


def in_config(options: Sequence[str], config: str) -> list[str]:
    return [f"$<$<CONFIG:{config}>:{option}>" for option in options]
