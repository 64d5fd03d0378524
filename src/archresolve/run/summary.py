"""What `run` says when its command has ended."""

import dataclasses
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ..base.notes import Note, counted, note, setting, some
from ..flags import kinds
from ..flags.cpu import options as cpu_options
from ..flags.line import Line
from ..flags.protocol import Rules
from ..resolver.facts import CPU
from ..resolver.provisional import ABOUT_OUR_LIST
from .rewriter import Rewrite

_NOTHING = note(
    "nothing-compiled",
    "the command compiled and configured nothing that archresolve could see\n"
    "Objects from an earlier build are not rebuilt, and pip may have used a wheel.",
    "clean the build, or pass --no-cache-dir and --no-binary NAME to pip; for a tool that clears "
    "the environment or has a server, such as SCons or Bazel, use `archresolve --print`",
)
_NATIVE_KEPT = note(
    "native-kept",
    "this machine has no GPU, so the result may be for another, and -march=native is for this CPU",
    "for another machine, " + setting("cpu", "x86-64-v3") + " or its own level",
)
_ONLY_CONFIGURED = note(
    "not-recorded",
    "the command only configured, and its build files have no record of archresolve's flags",
    "build under the same `archresolve run` too",
)
_NOT_RECORDED = note(
    "not-recorded",
    "the build has no record of these changes, and objects from an earlier build were not rebuilt",
    "build under `archresolve run` every time, and clean the build when you change a setting",
)


class Compiled(NamedTuple):
    line: Line
    rewrites: Sequence[Rewrite]  # none for a line that CMake's audit has judged


class Files(NamedTuple):
    source: str
    output: str
    folder: str


@dataclasses.dataclass
class Seen:
    compiled: dict[Files, Compiled] = dataclasses.field(default_factory=dict)
    notes: list[Note] = dataclasses.field(default_factory=list)
    rejections: list[Note] = dataclasses.field(default_factory=list)
    has_configured: bool = False
    has_probed: bool = False
    has_called_nvcc: bool = False
    has_found_no_gpu: bool = False  # for a call that could use one
    has_torch_extension: bool = False

    def rewrites(self) -> Iterator[Rewrite]:
        for compiled in self.compiled.values():
            yield from compiled.rewrites

    def changes(self) -> Counter[str]:
        changes: Counter[str] = Counter()
        for rewrite in self.rewrites():
            changes.update(filter(None, [rewrite.edited.change, rewrite.other_change]))
        return changes

    def lines_by_rules(self) -> dict[Rules, list[Line]]:
        lines = defaultdict(list)
        for line, rewrites in self.compiled.values():
            for rewrite in rewrites:
                if rewrite.rules:
                    lines[rewrite.rules].append(line)
        return lines

    def uses_ours(self, part: str) -> bool:
        """Whether any line has got that part of the plan."""
        for rewrite in self.rewrites():
            if rewrite.rules and rewrite.rules.name == part and rewrite.edited.uses_ours:
                return True
        return False


def status_lines(seen: Seen, *, has_failed: bool) -> list[str]:
    if not seen.compiled:
        return []
    text = "compiled " + kinds.summary([compiled.line for compiled in seen.compiled.values()])
    if has_failed:
        text = f"until the command failed, it {text}"
    if toolchains := some(rewrite.toolchain for rewrite in seen.rewrites() if rewrite.toolchain):
        text += f", with {toolchains}"
    if changes := seen.changes():
        return [text, counted(changes, most=6)]
    return [text]


def notes(seen: Seen, *, has_failed: bool) -> list[Note]:
    found = list(seen.notes)
    for rewrite in seen.rewrites():
        for each in (*rewrite.notes, *rewrite.edited.notes):
            if rewrite.edited.uses_ours or each.code not in ABOUT_OUR_LIST:
                found.append(each)
    found += (_as_explanation(each, has_failed) for each in seen.rejections)
    for rules, lines in seen.lines_by_rules().items():
        found += (problem.note for problem in rules.judge_calls(lines))
        if rules.name == CPU and seen.has_found_no_gpu and _has_native(lines):
            found.append(_NATIVE_KEPT)
    if seen.changes():
        found.append(_NOT_RECORDED)
    if found or seen.compiled or seen.has_configured or has_failed:
        return found
    return [_ONLY_CONFIGURED if seen.has_probed else _NOTHING]


def _has_native(lines: Sequence[Line]) -> bool:
    return any(cpu_options.of_line(line).is_native for line in lines)


def _as_explanation(rejection: Note, has_failed: bool) -> Note:
    message = f"{rejection.message}\nThe line has no other target, so it was left to fail."
    if has_failed:
        fix = f"in the project's own option or build file, {rejection.fix}"
        return rejection._replace(severity="warning", message=message, fix=fix)
    # The command went on, so the line was a probe, and was meant to fail.
    fix = "none needed, if the project was only asking"
    return rejection._replace(severity="note", message=message, fix=fix)
