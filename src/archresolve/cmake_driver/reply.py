"""What the resolver tells CMake, which reads each field as the variable `reply_FIELD`."""

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, NamedTuple

from ..base.notes import Note, printable, respell
from ..resolver.plan import Plan
from ..settings.table import SETTINGS
from .query import Text, Variable

if TYPE_CHECKING:
    from ..hip.plan import HipPlan


class Message(NamedTuple):
    mode: str  # as message() takes it
    text: str


class Said(NamedTuple):
    """What there is to say of one part of an unedited project."""

    status: Sequence[str] = ()
    notes: Sequence[Note] = ()
    uses_ours: bool = False  # whether the plan's notes on its list or flags hold of this build


class ProjectOptions(NamedTuple):
    """What to do at the project() of that name."""

    name: str
    withdrawn: Sequence[str] = ()  # options that an earlier configure set
    cuda_switch: str = ""
    gpu_options: Sequence[Variable] = ()
    gpu_messages: Sequence[Message] = ()
    gpu_is_users: bool = False
    cpu_options: Sequence[Variable] = ()
    cpu_messages: Sequence[Message] = ()
    cpu_is_users: bool = False


class HipOption(NamedTuple):
    project: str
    switch: str
    name: str


class Variant(NamedTuple):
    name: str
    flags: str
    features: str  # all that a CPU needs for it


class Reply(NamedTuple):
    messages: Sequence[Message] = ()
    edits: Sequence[Text] = ()
    inputs: Sequence[str] = ()  # a change to one of these files configures again
    environment: Sequence[str] = ()  # the settings that came from there
    strict: bool = False  # for the warnings that CMake itself gives

    cuda_found: bool = False
    cuda_architectures: Sequence[str] = ()
    cuda_sms: Sequence[int] = ()
    cuda_gencode: Sequence[str] = ()
    cuda_reason: str = ""
    cuda_compiler: str = ""
    cuda_root: str = ""  # set where the build has to be told of the toolkit
    cuda_host: str = ""
    cuda_goal: str = ""  # to be handed back for each target that the call reached
    cuda_is_off: bool = False  # by one of our settings
    cuda_offered: str = ""  # the list that an unedited project sees
    cuda_defines_early: bool = False  # if not, it only replaces `native` and CMake's default
    torch_list: str = ""

    hip_found: bool = False
    hip_architectures: Sequence[str] = ()
    hip_flags: Sequence[str] = ()
    hip_other_flags: Sequence[str] = ()  # those that name no target
    hip_reason: str = ""
    hip_compiler: str = ""
    hip_goal: str = ""
    hip_defines_early: bool = False  # if not, it only replaces `native`
    hip_outranks_cache: bool = False  # the user's own variable gives way to one of our settings
    hip_is_for_torch: bool = False
    hip_options: Sequence[HipOption] = ()  # each is to get our list

    cpu_level: str = ""
    cpu_spec: str = ""
    cpu_features: Sequence[str] = ()
    cpu_flags: Sequence[str] = ()
    cpu_reason: str = ""
    cpu_options: Sequence[str] = ()  # the flags as compile options
    replaces_native: bool = False
    changes_checks: bool = False  # the project's compile checks need other flags than `native`
    native_replacement: str = ""
    checked_for: str = ""
    users_flags: str = ""
    cached_flags: str = ""

    projects: Sequence[ProjectOptions] = ()
    option_record: str = ""
    audit_record: str = ""  # empty if there is nothing to audit

    variants: Sequence[Variant] = ()
    variants_in_baseline: Sequence[str] = ()  # the listed levels that the baseline has
    variant_flags: Sequence[str] = ()  # for the baseline too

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
        )
        if plan.hip:
            reply = reply.with_hip(plan.hip)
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
        )

    def with_hip(self, hip: "HipPlan") -> "Reply":
        return self._replace(
            hip_found=True,
            hip_architectures=hip.architectures,
            hip_flags=hip.flags,
            hip_other_flags=hip.other_flags,
            hip_reason=hip.reason,
            hip_compiler=hip.compiler.path.replace("\\", "/") if hip.compiler else "",
        )


def status(text: str) -> Message:
    return Message("STATUS", f"archresolve: {printable(text)}")


def as_messages(notes: Iterable[Note], *, under_pip: bool) -> list[Message]:
    """The errors come last, as one. A line that starts with a space is not reflowed by CMake."""
    messages, errors = [], []
    for note in notes:
        text = str(for_cmake_users(note, under_pip=under_pip))
        indented = " " + text.replace("\n", "\n ")
        if note.severity == "note":
            messages.append(status(text))
        elif note.severity == "warning":
            messages.append(Message("WARNING", indented))
        else:
            errors.append(indented)
    return [*messages, Message("FATAL_ERROR", "\n".join(errors))] if errors else messages


def for_cmake_users(note: Note, *, under_pip: bool) -> Note:
    """Whoever reads the fix is typing a cmake or pip command, which has none of our options."""
    form = "set {}={}" if under_pip else "pass -D{}={}"
    fix = respell(note.fix, lambda name, value: form.format(SETTINGS[name].variable, value))
    return note._replace(fix=fix)
