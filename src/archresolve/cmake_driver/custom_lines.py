"""The GPU code that custom commands compile, by themselves or through FindCUDA's scripts."""

import os
import re

from ..base.system import System
from ..flags import kinds
from ..flags.line import BY_OPTION, Line, is_gpu_language, language_of
from . import custom_commands, findcuda
from .audit_record import Record
from .custom_commands import Command

_COMPILERS = "|".join(hardware.COMPILER for hardware in kinds.GPUS)
_CALL = rf"""(?<![^\s"'/\\])(?:{_COMPILERS})(?:\.exe)?["']?\s"""
_SCRIPT = r"""-P ("[^"]*_generated_[^"]*\.cmake"|\S*_generated_\S*\.cmake)"""
_WRITES_NO_CODE = re.compile(r"\s(-E|-M|-MM|-dlink|--device-link|--version)(\s|$)")


def find(record: Record, system: System) -> list[Line]:
    lines = []
    for command in custom_commands.find(record, re.compile(f"{_SCRIPT}|{_CALL}"), system):
        if script := re.search(_SCRIPT, command.text):
            path = os.path.join(command.folder, script[1].strip('"'))
            config = re.search(r"build_configuration:STRING=(\w*)", command.text)
            lines += findcuda.line_of(path, system.read(path) or "", config[1] if config else "")
        else:
            lines += _of_call(command)
    return [_named(line, record) for line in dict.fromkeys(lines)]


def _of_call(command: Command) -> list[Line]:
    arguments = re.split(_CALL, command.text, maxsplit=1)[1]
    if _WRITES_NO_CODE.search(f" {arguments}"):
        return []
    stated = re.search(r"(?<!\S)(?:-x|--x)[= ]*(\S+)", arguments)
    lines = []
    for word in arguments.split():
        source = word.strip("\"'")
        language = language_of(source)
        if language and stated:
            language = BY_OPTION.get(stated[1], "")
        if is_gpu_language(language):
            lines.append(Line("", source, language, arguments, is_custom_command=True))
    return lines


def _named(line: Line, record: Record) -> Line:
    """Where its library is not known, the outputs of one source count together."""
    if line.target in record.targets:
        return line
    return line._replace(target=os.path.basename(line.source))
