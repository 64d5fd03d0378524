"""What the resolver tells CMake, which reads each field as the variable `reply_FIELD`."""

import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from ..base.notes import Note, respell
from ..resolver.plan import Plan
from ..settings.table import SETTINGS

# As CMake regular expressions. The dot is an equals sign, a space or a list's separator.
_NATIVE_NVCC_FLAGS = ("--?arch.native", "--gpu-architecture.native")


class Reply(NamedTuple):
    notes: str = ""
    warnings: str = ""
    errors: str = ""
    inputs: Sequence[str] = ()  # a change to one of these files configures again
    environment: Sequence[str] = ()  # the settings that came from there

    cuda_found: bool = False
    cuda_architectures: Sequence[str] = ()
    cuda_sms: Sequence[int] = ()
    cuda_gencode: Sequence[str] = ()
    cuda_reason: str = ""
    cuda_compiler: str = ""
    cuda_root: str = ""  # set where the build has to be told of the toolkit
    cuda_host: str = ""
    cuda_replaces: Sequence[str] = ()
    cuda_user_overrides: bool = False

    cpu_level: str = ""
    cpu_spec: str = ""
    cpu_features: Sequence[str] = ()
    cpu_flags: Sequence[str] = ()
    cpu_reason: str = ""
    cpu_replaces: Sequence[str] = ()
    cpu_user_overrides: bool = False
    cpu_adopted: bool = False  # the flags are the user's own CXXFLAGS

    guard: bool = False
    guard_table: str = ""
    guard_flags: Sequence[str] = ()

    def with_plan(self, plan: Plan) -> "Reply":
        cpu, cuda = plan.cpu, plan.cuda
        reply = self._replace(
            cpu_level=cpu.level or "",
            cpu_spec=cpu.spec,
            cpu_features=cpu.features,
            cpu_flags=cpu.flags,
            cpu_reason=cpu.reason,
            cpu_replaces=[_pattern(flag) for flag in cpu.replaces],
        )
        if cuda is None:
            return reply
        if toolkit := cuda.toolkit:
            reply = reply._replace(cuda_compiler=toolkit.compiler.replace("\\", "/"))
            if toolkit.must_be_announced:
                reply = reply._replace(cuda_root=toolkit.root.replace("\\", "/"))
        return reply._replace(
            cuda_found=True,
            cuda_architectures=cuda.architectures,
            cuda_sms=cuda.sms,
            cuda_gencode=cuda.gencode_flags,
            cuda_reason=cuda.reason,
            cuda_host=cuda.host_compiler,
            cuda_replaces=_NATIVE_NVCC_FLAGS,
        )

    def with_notes(self, notes: Iterable[Note], *, under_pip: bool) -> "Reply":
        """One text for each severity, indented so that CMake does not reflow it."""
        lines: dict[str, list[str]] = {"note": [], "warning": [], "error": []}
        for note in notes:
            lines[note.severity] += str(for_cmake_users(note, under_pip=under_pip)).split("\n")
        text = {
            severity: "\n".join(f" {line}" for line in each) for severity, each in lines.items()
        }
        return self._replace(notes=text["note"], warnings=text["warning"], errors=text["error"])


def for_cmake_users(note: Note, *, under_pip: bool) -> Note:
    """Whoever reads the fix is typing a cmake or pip command, which has none of our options."""
    form = "set {}={}" if under_pip else "pass -D{}={}"
    fix = respell(note.fix, lambda name, value: form.format(SETTINGS[name].variable, value))
    return note._replace(fix=fix)


def _pattern(flag: str) -> str:
    """A CMake regular expression. On Arm, `native` may have extras, as in -mcpu=native+crypto."""
    pattern = re.sub(r"[.+]", r"[\g<0>]", flag)
    return f"{pattern}[+a-z0-9]*" if flag.endswith("=native") else pattern
