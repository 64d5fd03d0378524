"""Carrying out the GPU rules on a CMake project's texts.

A target's list may be spread over CUDA_ARCHITECTURES and several texts with flags. It is judged as
one list, and if it changes, the flags move into CUDA_ARCHITECTURES, which the device link gets too.
"""

from collections.abc import Collection, Sequence

from ..base.notes import Note, ResolveError
from ..cuda.plan import CudaPlan
from ..cuda.targets import CudaTargets
from ..cuda.toolkit import Toolkit
from ..flags import gpu_options, gpu_rules
from ..flags.goal import GpuGoal
from ..flags.gpu_options import GpuOptions, Output
from ..flags.gpu_rules import Place, Rewritten
from ..flags.text import is_true
from . import compile_options
from .link_graph import users_finder
from .project import ARCHITECTURES, FIXED, INTERFACE_OPTIONS, Key, Project, source_key, target_key
from .query import DIRECTORY, CMakeTarget

_LINK_TEXTS = ("LINK_OPTIONS", "LINK_FLAGS", "INTERFACE_LINK_OPTIONS")


class GpuEdits:
    """After apply(), the attributes say what became of the targets that are built by default."""

    def __init__(self, project: Project, goal: GpuGoal, toolkit: Toolkit) -> None:
        self._project, self._goal, self._toolkit = project.cautiously(), goal, toolkit
        self._views = [*project.in_each_config(), *self._project.in_each_config()]
        self._with_cuda: set[str] = set()
        self._done: set[Key] = set()
        self.notes: list[Note] = []
        self.uses_ours = False

    def apply(
        self, targets: Sequence[CMakeTarget], unchosen: Collection[str], *, may_derive: bool
    ) -> None:
        """``unchosen`` has the lists that no project wrote: ours, and CMake's default."""
        project = self._project
        for target in targets:
            if project.texts.get(target_key(target.name, ARCHITECTURES)) in unchosen:
                project.texts[target_key(target.name, ARCHITECTURES)] = ""
        lines = [line for line in project.built_lines(targets) if line.language == "CUDA"]
        self._with_cuda = {line.target for line in lines}
        lists = {gpu_options.read(line.target_flags) for line in lines}
        separable = {line.target for line in lines if gpu_options.is_separable(line.flags)}
        separable |= {t.name for t in targets if t.is_separable and t.name in self._with_cuda}
        place = Place(
            "",
            is_project_wide=len({(frozenset(each.targets), each.keyword) for each in lists}) == 1,
            may_be_derived=may_derive,
            # A device link gets only CMake's list, and the objects have to match that.
            takes_flags=not (separable or self._toolkit.is_clang),
        )
        # Those whose notes count come first, since a text that they share is rewritten once.
        targets = sorted(targets, key=lambda target: target.name not in self._with_cuda)
        results = {t.name: result for t in targets if (result := self._list_of(t, place))}
        self._match_device_links(results, separable)
        self.uses_ours = any(results[name].is_ours for name in results.keys() & self._with_cuda)
        changed = {name for name, result in results.items() if self._differs(name, result)}
        moves_flags = any(self._movable(project.targets[name]) for name in changed)
        moved = {name: self._movable(project.targets[name]) for name in results}
        for name, result in results.items():
            if name in changed or (moves_flags and moved[name]):
                self._write(name, result, moved[name])
            elif not project.texts.get(target_key(name, ARCHITECTURES)):
                project.texts[target_key(name, ARCHITECTURES)] = "OFF"  # its flags are its list

    def _list_of(self, target: CMakeTarget, place: Place) -> Rewritten | None:
        """What CUDA_ARCHITECTURES and the movable flags become. Other texts are edited in place."""
        project, key = self._project, target_key(target.name, ARCHITECTURES)
        flags = project.target_flags(target, "CUDA")
        output = Output(target.cuda_output) if target.cuda_output else gpu_options.output_of(flags)
        place = place._replace(output=output)
        if gpu_options.is_lto(flags) and gpu_options.read(flags):  # no list can spell that
            project.texts[key] = project.texts.get(key) or "OFF"
            return None
        sources = [source for source, language in project.sources(target) if language == "CUDA"]
        bare = self._edit_in_place(target, sources, place)
        listed, own = self._listed(target), project.architectures(target)
        if own is None and is_true(project.texts[key]):
            return None  # a word that only the project knows
        in_flags = [gpu_options.read(view.target_flags(target, "CUDA")) for view in self._views]
        if (
            own is not None
            and not own
            and all(in_flags)
            and self._adds_to_the_list(target, in_flags[0])
        ):
            listed = listed.joined(GpuOptions(self._goal.targets))
        elif not listed and all(in_flags):
            project.texts[key] = "OFF"
            return None
        elif not listed and own is None and (len(bare) < len(sources) or not sources):
            for source in bare:  # the others have lists of their own
                ours = self._flags_of(self._rewrite(GpuOptions(), target, place))
                project.add_options(source_key(target, source), ours)
            return None
        where = "the CUDA_ARCHITECTURES" if own else "the flags"
        return self._rewrite(listed, target, place._replace(name=f"{where} of {target.name}"))

    def _edit_in_place(
        self, target: CMakeTarget, sources: Sequence[str], place: Place
    ) -> list[str]:
        """Returns the sources that have no list of their own."""
        project, movable = self._project, self._movable(target)
        keys = [key for view in self._views for key in view.target_keys(target, "CUDA")]
        keys += (target_key(target.name, name) for name in _LINK_TEXTS)
        for key in keys:
            if key in project.texts and key not in movable:
                self._rewrite_text(key, target, place)
        bare = []
        for source in sources:
            keys = project.source_keys(target, source)
            flags = project.flags(keys, target, "CUDA")
            if not gpu_options.read(flags):
                bare.append(source)
            for key in keys if not gpu_options.is_lto(flags) else ():
                self._rewrite_text(key, target, place._replace(is_project_wide=False))
        return bare

    def _movable(self, target: CMakeTarget) -> list[Key]:
        """The texts whose targets are on the line in any case, and that no export carries."""
        project = self._project
        return [
            key
            for key in project.target_keys(target, "CUDA")
            if (own := gpu_options.read(project.texts[key]))
            and key.scope not in FIXED
            and key.name != INTERFACE_OPTIONS
            and (key.scope != DIRECTORY or key.name.endswith("_FLAGS") or len(project.configs) == 1)
            and all(
                own == gpu_options.read(view.flags([key], target, "CUDA")) for view in self._views
            )
        ]

    def _listed(self, target: CMakeTarget) -> GpuOptions:
        moved = gpu_options.read(self._project.flags(self._movable(target), target, "CUDA"))
        return moved.joined(self._project.architectures(target) or GpuOptions())

    def _adds_to_the_list(self, target: CMakeTarget, in_flags: GpuOptions) -> bool:
        """Whether flags such as a -gencode for 90a were written to go with CMake's list."""
        only_suffixed = not in_flags.keyword and all(each.suffix for each in in_flags.targets)
        return only_suffixed and self._project.directories[target.directory].seeds_a_default

    def _match_device_links(
        self, results: dict[str, Rewritten], separable: Collection[str]
    ) -> None:
        """nvlink needs each of a program's targets in every separable library that it links."""
        own = {
            name: results[name]
            for name in separable
            if name in results and not results[name].is_ours
        }
        users_of = users_finder(self._project.targets if own else {}, str)
        common: dict[str, CudaTargets] = {}
        for library, result in own.items():
            for user in users_of(library):
                so_far = common.get(user, result.targets)
                common[user] = CudaTargets(
                    t for t in so_far if t.capability.number in result.targets.sms
                )
        for user, targets in common.items():
            if targets and user in results and results[user].is_ours:
                results[user] = Rewritten(targets)

    def _differs(self, name: str, result: Rewritten) -> bool:
        listed = self._listed(self._project.targets[name])
        if listed.keyword.startswith("all") and not self._goal.is_chosen:
            return False
        return GpuOptions(result.targets) != listed or bool(result.from_ptx)

    def _write(self, name: str, result: Rewritten, moved: Sequence[Key]) -> None:
        project = self._project
        for key in moved:
            project.texts[key] = gpu_options.with_flags(project.texts[key], [])
        project.texts[target_key(name, ARCHITECTURES)] = str(result.targets)
        options = compile_options.for_cuda([str(each) for each in result.from_ptx])
        project.add_options(target_key(name, "COMPILE_OPTIONS"), options)

    def _rewrite_text(self, key: Key, target: CMakeTarget, place: Place) -> None:
        project, text = self._project, self._project.texts[key]
        own = gpu_options.read(text)
        if key in self._done or not own or key.scope in FIXED:
            return
        self._done.add(key)
        place = place._replace(name=f"the flags of {target.name}")
        is_list = key.name.endswith("_OPTIONS")
        seen = {gpu_options.read(view.flags([key], target, "CUDA")) for view in self._views}
        if own not in seen or not seen <= {own, GpuOptions()}:
            # Lists under several conditions cannot be put in one place.
            ours = self._flags_of(Rewritten(self._goal.targets), text)
            project.texts[key] = gpu_options.with_native_as(text, ours, is_list=is_list)
            return
        result = self._rewrite(own, target, place)
        stays = own.keyword.startswith("all") and not self._goal.is_chosen
        if not stays and (GpuOptions(result.targets) != own or result.from_ptx):
            project.texts[key] = gpu_options.with_flags(
                text, self._flags_of(result, text), is_list=is_list
            )

    def _rewrite(self, own: GpuOptions, target: CMakeTarget, place: Place) -> Rewritten:
        counts = target.name in self._with_cuda
        try:
            result = gpu_rules.rewrite(own, self._goal, self._toolkit, place)
        except ResolveError:
            if counts:
                raise
            return Rewritten(own.targets)
        if counts:
            known = {note.code for note in self.notes}  # the next target would say the same
            self.notes += (note for note in result.notes if note.code not in known)
        return result

    def _flags_of(self, result: Rewritten, within: str = "") -> list[str]:
        flags = CudaPlan(result.targets, "", self._toolkit).gencode_flags
        flags += map(str, result.from_ptx)
        return [flag.replace(",", "$<COMMA>") for flag in flags] if "$<" in within else flags
