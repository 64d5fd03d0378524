"""Known projects' own options: whose each value in the cache is, and which to set."""

import re
from collections.abc import Collection, Iterator, Mapping
from urllib.parse import parse_qsl, urlencode

from ..base.notes import Note, setting, warning
from ..flags.goal import CpuGoal, GpuGoal
from ..output.projects import PROJECTS
from ..output.projects.entry import Entry, Options
from ..resolver.decide import as_errors
from ..resolver.plan import Plan
from .query import CacheEntry, Query, Variable
from .reply import Message, ProjectOptions, as_messages, status

# The cache does not say who wrote a value, so a record has one of these for each option.
_USERS = "user"
_UNKNOWN = "unknown"  # it was there before archresolve first configured the folder
_DEFAULT = "="  # before the value that the project, or archresolve, gave it

_GROUPS = re.compile("|".join(g for e in PROJECTS for g in (e.gpu_group, e.cpu_group) if g))
_SWITCHED_ON = ("1", "ON", "YES", "TRUE", "Y", "CUDA")


def owners(query: Query) -> dict[str, str]:
    """The options that are, or may be, the user's."""
    record = dict(parse_qsl(query.option_record, errors="surrogateescape"))
    found = {}
    for entry in _options(query):
        earlier = record.get(entry.name)
        was_edited = (
            earlier is not None
            and earlier.startswith(_DEFAULT)
            and earlier != _DEFAULT + entry.value
        )
        if entry.is_from_command_line or was_edited or (query.is_new_folder and not record):
            found[entry.name] = _USERS
        elif earlier in (_USERS, _UNKNOWN):
            found[entry.name] = earlier
        elif not record:
            found[entry.name] = _UNKNOWN
    return found


def early_record(query: Query) -> str:
    """With no values, so that a configure that fails halfway leaves none that is stale."""
    return _encode(owners(query))


def final_record(query: Query) -> str:
    users = dict(parse_qsl(query.option_record, errors="surrogateescape"))
    for name in query.options_set_earlier:
        if users.get(name) == _UNKNOWN:
            del users[name]
    return _encode(
        {entry.name: users.get(entry.name, _DEFAULT + entry.value) for entry in _options(query)}
    )


def will_use_cuda(query: Query) -> bool:
    """Whether a project that chooses its CPU code before enabling CUDA was told to use CUDA."""
    switches = {entry.cuda_switch for entry in PROJECTS if entry.cpu and entry.detects_cpu}
    return any(e.name in switches and e.value.upper() in _SWITCHED_ON for e in query.cache)


def for_each_project(
    query: Query,
    plan: Plan,
    cpu: CpuGoal | None,
    gpu: GpuGoal | None,
    env: Mapping[str, str],
    *,
    strict: bool,
) -> Iterator[ProjectOptions]:
    owned = owners(query)
    for entry in PROJECTS:
        gpu_is_users = _is_users(entry.gpu_group, owned, is_chosen=bool(gpu and gpu.is_chosen))
        gpu_is_users |= bool(env.get(entry.gpu_environment))
        cpu_is_users = _is_users(entry.cpu_group, owned, is_chosen=bool(cpu and cpu.is_chosen))
        group = f"{entry.gpu_group}|{entry.cpu_group}"
        withdrawn = [
            n for n in query.options_set_earlier if re.fullmatch(group, n) and n not in owned
        ]
        project = ProjectOptions(
            entry.name,
            withdrawn,
            entry.cuda_switch,
            gpu_is_users=gpu_is_users,
            cpu_is_users=cpu_is_users,
        )
        if plan.cuda and gpu and (gpu.cards or gpu.is_chosen) and not gpu_is_users:
            options, notes = entry.gpu(plan.cuda), _too_many(entry, gpu)
            said = as_messages(as_errors(notes) if strict else notes, under_pip=query.under_pip)
            messages = [*_status(entry, options), *said]
            project = project._replace(gpu_options=_variables(options), gpu_messages=messages)
        if entry.cpu and cpu and _overrides_cpu(entry, cpu) and not cpu_is_users:
            options = entry.cpu(plan.cpu)
            messages = _status(entry, options)
            project = project._replace(cpu_options=_variables(options), cpu_messages=messages)
        yield project


def _options(query: Query) -> Iterator[CacheEntry]:
    return (entry for entry in query.cache if _GROUPS.fullmatch(entry.name))


def _encode(record: Mapping[str, str]) -> str:
    # The first field tells a folder that has no such option from one that has no record.
    return urlencode({"format": "1", **record}, errors="surrogateescape")


def _is_users(group: str, owned: Mapping[str, str], *, is_chosen: bool) -> bool:
    whose: Collection[str] = [owner for name, owner in owned.items() if re.fullmatch(group, name)]
    return _USERS in whose or (_UNKNOWN in whose and not is_chosen)


def _overrides_cpu(entry: Entry, goal: CpuGoal) -> bool:
    """Its own detection stays for this machine, and its own baseline unless one is chosen."""
    if not entry.detects_cpu:
        return goal.is_chosen
    return not goal.is_native and not goal.keeps_baseline


def _too_many(entry: Entry, goal: GpuGoal) -> list[Note]:
    if not entry.takes_one_architecture or len(goal.targets.sms) < 2:
        return []
    message = (
        f"{entry.name} builds for one architecture, so of {goal.targets.names} it gets the oldest\n"
        "The others run its PTX, which the driver compiles at the first start."
    )
    fix = "build once for each card: " + setting("gpu", "NAME")
    return [warning("one-architecture", message, fix)]


def _variables(options: Options) -> list[Variable]:
    # CMake's own list has been offered already.
    return [Variable(*each) for each in options.items() if each[0] != "CMAKE_CUDA_ARCHITECTURES"]


def _status(entry: Entry, options: Options) -> list[Message]:
    listed = " ".join(f"{name}={value}" for name, value in options.items())
    return [status(f"{entry.name} gets {listed}")] if options else []
