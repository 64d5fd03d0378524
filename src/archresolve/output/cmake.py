"""The answer as a CMake script that only sets variables."""

import re
from collections.abc import Iterable, Mapping

from ..base.notes import Note
from ..resolver.plan import Plan
from ..settings.table import SETTINGS

# As CMake regular expressions. The dot is an equals sign, a space or a list's separator.
_NATIVE_NVCC_FLAGS = ("--?arch.native", "--gpu-architecture.native")

Values = Mapping[str, str | bool | Iterable[object]]


def script(values: Values) -> str:
    return "".join(f"set(answer_{name} {_literal(value)})\n" for name, value in values.items())


def plan_values(plan: Plan) -> Values:
    cuda, cpu = plan.cuda, plan.cpu
    toolkit = cuda.toolkit if cuda else None
    return {
        "cuda_architectures": cuda.architectures if cuda else "",
        "cuda_sms": cuda.sms if cuda else "",
        "cuda_gencode": cuda.gencode_flags if cuda else "",
        "cuda_reason": cuda.reason if cuda else "",
        "cuda_compiler": toolkit.compiler.replace("\\", "/") if toolkit else "",
        "cuda_root": toolkit.root.replace("\\", "/")
        if toolkit and toolkit.must_be_announced
        else "",
        "cuda_host": cuda.host_compiler if cuda else "",
        "cuda_replaces": _NATIVE_NVCC_FLAGS if cuda else "",
        "cpu_level": cpu.level or "",
        "cpu_spec": cpu.spec,
        "cpu_features": cpu.features,
        "cpu_flags": cpu.flags,
        "cpu_replaces": map(_pattern, cpu.replaces),
        "cpu_reason": cpu.reason,
    }


def note_values(notes: Iterable[Note], *, under_pip: bool) -> Values:
    """One text for each severity, indented so that CMake does not reflow it."""
    texts = {"note": "", "warning": "", "error": ""}
    for note in notes:
        respelled = note._replace(fix=_respell(note.fix, under_pip))
        texts[note.severity] += "".join(f"\n {line}" for line in str(respelled).split("\n"))
    return {f"{severity}s": text.removeprefix("\n") for severity, text in texts.items()}


def _pattern(flag: str) -> str:
    """A CMake regular expression. On Arm, `native` may have extras, as in -mcpu=native+crypto."""
    return re.sub(r"[.+]", r"[\g<0>]", flag) + "[+a-z0-9]*" * flag.endswith("=native")


def _respell(fix: str, under_pip: bool) -> str:
    """A fix names an option, and whoever reads this is typing a cmake or pip command."""
    form = "set {}=" if under_pip else "pass -D{}="
    options = "|".join(SETTINGS)
    return re.sub(rf"pass --({options}) ", lambda m: form.format(SETTINGS[m[1]].variable), fix)


def _literal(value: str | bool | Iterable[object]) -> str:
    if isinstance(value, bool):
        return str(value).upper()
    text = value if isinstance(value, str) else ";".join(map(str, value))
    # In a bracket argument nothing is expanded. CMake drops a newline that follows the opening.
    equals = "=" * (max(map(len, re.findall(r"=+", text)), default=0) + 1)
    return f"[{equals}[\n{text}]{equals}]"
