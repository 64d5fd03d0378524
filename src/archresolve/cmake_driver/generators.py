"""Programs that the build makes and then runs, on a CPU that may lack what they are built for."""

import os
import re
from collections.abc import Sequence

from ..base.notes import some, warning
from ..base.system import System
from ..cpu.detect import detect
from ..flags.cpu.hardware import CpuRules
from ..flags.line import Line
from ..flags.protocol import Problem
from . import custom_commands
from .audit_record import Record

_PROGRAM = re.compile(r"""\s*(?:.*? -E env )?(?:\w+=\S* )*(?:"([^"]+)"|(\S+))""")


def that_die(record: Record, lines: Sequence[Line], system: System) -> list[Problem]:
    """As on a login node that is older than the machines which the build is for."""
    all_rules = [each.rules for each in record.expectations if isinstance(each.rules, CpuRules)]
    if record.is_cross or not all_rules or all_rules[0].goal.is_native:
        return []
    goal, (cpu, _) = all_rules[0].goal, detect(system)
    if cpu is None or cpu.table is not goal.family or goal.features <= cpu.features:
        return []
    here = all_rules[0]._replace(goal=goal._replace(features=cpu.features))
    above = {line.target for line in lines if here.runs(line) is False}
    names = []
    for name in _programs_that_are_run(record, system):
        if name in above or (above and name not in record.targets):
            names.append(name)
    if not names:
        return []
    lacks = some(goal.family.ordered(goal.features - cpu.features), 6)
    message = (
        f"the build runs {some(names)}, which is built for {goal}, and this machine lacks {lacks}\n"
        'It may die of "Illegal instruction".'
    )
    fix = (
        "configure here and build on a machine that has that, as with `srun cmake --build`; "
        f"or give {some(names)} and its libraries -march={goal.family.baseline} "
        "with target_compile_options()"
    )
    return [Problem(warning("generator-above-cpu", message, fix))]


def _programs_that_are_run(record: Record, system: System) -> list[str]:
    names = set()
    for command in custom_commands.find(record, _PROGRAM, system):
        found = _PROGRAM.match(command.text)
        program = (found[1] or found[2]) if found else ""
        path = os.path.normpath(os.path.join(command.folder, program))
        if "/" not in program or not path.startswith(record.binary_dir + os.sep):
            continue
        name = os.path.basename(path)
        is_target = name in record.targets and record.targets[name].type == "EXECUTABLE"
        if is_target or not os.path.exists(path):  # its file may have another name
            names.add(name)
    return sorted(names)
