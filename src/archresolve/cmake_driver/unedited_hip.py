"""An unedited project's gfx targets: the list that it sees early, and the edits at the end."""

from collections.abc import Sequence
from typing import NamedTuple

from .. import resolver
from ..base.build import Build
from ..base.notes import InputError, Note, ResolveError
from ..base.system import System
from ..flags import hip_options, hip_rules
from ..flags.hip_options import HipOptions
from ..flags.hip_rules import HipGoal, chose_hip, hip_goal
from ..flags.text import is_true
from ..hip.plan import HipPlan
from ..hip.targets import HipTargets
from ..output.projects import HIP_PROJECTS
from ..resolver import provisional
from ..resolver.request import Request
from ..settings.values import Rank
from .project import FIXED, HIP_ARCHITECTURES, Project, target_key
from .query import CMakeTarget, Query, Variable
from .reply import HipOption, Reply, Said


class _Resolved(NamedTuple):
    plan: HipPlan | None
    notes: Sequence[Note]


def _resolve(request: Request, build: Build, system: System) -> _Resolved:
    """A project with a list of its own may build all the same, so only a choice can fail."""
    try:
        facts = resolver.look(request, build, system, ["hip"])
        plan = resolver.decide(request._replace(strict=False), facts)
    except ResolveError as failure:
        if isinstance(failure, InputError) or (chose_hip(request) and build.gpu("hip").is_used):
            raise
        return _Resolved(None, [each._replace(severity="warning") for each in failure.notes])
    return _Resolved(plan.hip, plan.notes)


def before_enabling(query: Query, system: System) -> tuple[Reply, Sequence[Note]]:
    """CMake is about to look for the HIP compiler."""
    request = resolver.parse_request(query.settings(system.env), query.build(), system)
    return with_list(Reply(), request, query.build(), system), ()


def before_package(query: Query, system: System) -> tuple[Reply, Sequence[Note]]:
    """The list for hip::device. None where the package is to read what it would without us."""
    own = hip_options.of_list(query.hip_package_list)
    if own.unknown:
        return Reply(), ()
    # A project may want only hip::host, so this is not yet a use that can fail.
    build = query.build()
    hip = build.gpu("hip")._replace(is_used=own.is_native)
    if not hip.compiler and Variable("CXX_COMPILER_ID", "Clang") in query.expressions:
        hip = hip._replace(compiler=query.cxx[0])
    build = build._replace(gpus={**build.gpus, "hip": hip})
    request = resolver.parse_request(query.settings(system.env), build, system)
    plan = _resolve(request, build, system).plan
    if plan is None:
        return Reply(), ()
    goal = hip_goal(request, plan)
    if not (own or goal.cards or goal.is_chosen):
        return Reply(), ()
    new = hip_rules.rewrite(own, goal, plan.compiler, "GPU_TARGETS", is_project_wide=True)
    return Reply(hip_architectures=list(map(str, new.targets))), new.notes


def with_list(reply: Reply, request: Request, build: Build, system: System) -> Reply:
    plan = _resolve(request, build, system).plan
    if plan is None:
        return reply
    goal, chosen_by = hip_goal(request, plan), request.gpus["hip"].chosen_by
    is_known = bool(goal.cards) or goal.is_chosen
    return reply.with_hip(plan)._replace(
        hip_defines_early=is_known,
        hip_options=[HipOption(*entry) for entry in HIP_PROJECTS if is_known],
        hip_outranks_cache=chosen_by is None or chosen_by.rank < Rank.BUILD_VARIABLE,
        hip_is_for_torch=goal.is_chosen
        or (is_known and not system.env.chosen("PYTORCH_ROCM_ARCH")),
    )


def apply(
    project: Project, query: Query, request: Request, build: Build, system: System
) -> tuple[HipGoal | None, Said]:
    plan, notes = _resolve(request, build, system)
    if plan is None:
        listed = query.users_hip_list
        return None, Said([f"HIP {listed} (your list, left as it is)"] if listed else [], notes)
    goal = hip_goal(request, plan)
    edits = _Edits(project, query, plan, goal)
    edits.apply()
    if not edits.uses_ours:
        notes = [each for each in notes if each.code not in provisional.ABOUT_OUR_LIST]
    built = hip_rules.main_list(project.built_lines(project.compiled))
    why = "the project's nearest, " + plan.reason if goal.is_chosen else "the project's own choice"
    status = f"HIP {built} ({plan.reason if built.targets == goal.targets else why})"
    return goal, Said([status], [*notes, *edits.notes])


class _Edits:
    def __init__(self, project: Project, query: Query, plan: HipPlan, goal: HipGoal) -> None:
        self._project, self._plan, self._goal = project.cautiously(), plan, goal
        self._defaults = {each.replace(",", ";") for each in query.default_hip_lists}
        self._given = {HipOptions(), *map(hip_options.of_list, query.given_hip_lists)}
        self.notes: list[Note] = []
        self.uses_ours = False

    def apply(self) -> None:
        project = self._project
        users = [
            (target, language)
            for target in project.compiled
            for language in dict.fromkeys(language for _, language in project.sources(target))
            if self._is_hip(target, language)
        ]
        own = [self._own(*user) for user in users]  # before a text that several share is changed
        # What we gave hip::device says nothing of how widely the project means its own list.
        has_hip_sources = any(language == "HIP" for _, language in users)
        telling = {
            listed
            for (_, language), listed in zip(users, own, strict=True)
            if language == "HIP" or not (has_hip_sources and listed in self._given)
        }
        is_project_wide = len(telling) == 1
        for (target, language), listed in zip(users, own, strict=True):
            self._edit(target, language, listed, is_project_wide=is_project_wide)

    def _is_hip(self, target: CMakeTarget, language: str) -> bool:
        flags = self._project.target_flags(target, language)
        is_by_flags = hip_options.says_hip(flags) or bool(hip_options.read(flags).targets)
        return language == "HIP" or (language == "CXX" and is_by_flags)

    def _property(self, target: CMakeTarget) -> str:
        return self._project.texts.get(target_key(target.name, HIP_ARCHITECTURES), "")

    def _own(self, target: CMakeTarget, language: str) -> HipOptions:
        """What the project itself asks for, in flags or in the target's property."""
        flags = self._project.target_flags(target, language)
        if language == "HIP" and self._property(target) not in self._defaults:
            flags += " " + hip_options.as_flag(self._property(target))
        return hip_options.read(flags)

    def _edit(
        self, target: CMakeTarget, language: str, own: HipOptions, *, is_project_wide: bool
    ) -> None:
        project = self._project
        if language == "HIP" and not (own or is_true(self._property(target))):
            return  # OFF, with flags that cannot be seen
        if own.unknown:
            return
        new = self._rewrite(own, target.name, is_project_wide=is_project_wide)
        # A text only loses targets, since others may share it. What is added goes on the target.
        for key in project.target_keys(target, language):
            listed = hip_options.read(project.texts[key])
            kept = HipTargets(each for each in listed.targets if each in new)
            if listed != HipOptions(kept) and key.scope not in FIXED:
                project.texts[key] = hip_options.with_only(project.texts[key], kept)
        in_flags = hip_options.read(project.target_flags(target, language)).targets
        rest = HipTargets(each for each in new if each not in in_flags)
        options = []
        if language == "HIP":
            project.texts[target_key(target.name, HIP_ARCHITECTURES)] = str(rest) or "OFF"
        else:
            options = rest.flags
        options += self._plan._replace(targets=new).other_flags
        guarded = [f"$<$<COMPILE_LANGUAGE:{language}>:{option}>" for option in options]
        if guarded:
            project.add_options(target_key(target.name, "COMPILE_OPTIONS"), guarded)

    def _rewrite(self, own: HipOptions, origin: str, *, is_project_wide: bool) -> HipTargets:
        origin = "the project" if is_project_wide else origin
        compiler = self._plan.compiler
        new = hip_rules.rewrite(own, self._goal, compiler, origin, is_project_wide=is_project_wide)
        self.notes += (each for each in new.notes if each not in self.notes)
        self.uses_ours |= new.is_ours or (own in self._given and own.targets == self._goal.targets)
        return new.targets
